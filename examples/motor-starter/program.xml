<?xml version='1.0' encoding='utf-8'?>
<project xmlns:xhtml="http://www.w3.org/1999/xhtml" xmlns="http://www.plcopen.org/xml/tc6_0201">
  <fileHeader companyName="none" productName="reversing_starter" productVersion="1" creationDateTime="2000-01-01T00:00:00"/>
  <contentHeader name="reversing_starter">
    <coordinateInfo>
      <fbd>
        <scaling x="0" y="0"/>
      </fbd>
      <ld>
        <scaling x="0" y="0"/>
      </ld>
      <sfc>
        <scaling x="0" y="0"/>
      </sfc>
    </coordinateInfo>
  </contentHeader>
  <types>
    <dataTypes/>
    <pous>
      <pou name="reversing_starter" pouType="program">
        <interface>
          <inputVars>
            <variable name="Overload">
              <type>
                <BOOL/>
              </type>
            </variable>
            <variable name="StartFwd">
              <type>
                <BOOL/>
              </type>
            </variable>
            <variable name="StartRev">
              <type>
                <BOOL/>
              </type>
            </variable>
            <variable name="Stop">
              <type>
                <BOOL/>
              </type>
            </variable>
          </inputVars>
          <outputVars>
            <variable name="Fwd">
              <type>
                <BOOL/>
              </type>
            </variable>
            <variable name="Rev">
              <type>
                <BOOL/>
              </type>
            </variable>
            <variable name="Running">
              <type>
                <BOOL/>
              </type>
            </variable>
          </outputVars>
          <localVars>
            <variable name="Healthy">
              <type>
                <BOOL/>
              </type>
            </variable>
          </localVars>
        </interface>
        <body>
          <LD>
            <comment localId="1" height="24" width="398">
              <position x="40" y="16"/>
              <content>
                <xhtml:p>The starter is healthy unless it is stopped or tripped</xhtml:p>
              </content>
            </comment>
            <leftPowerRail localId="2" height="40" width="3">
              <position x="20" y="70"/>
              <connectionPointOut formalParameter="">
                <relPosition x="3" y="20"/>
              </connectionPointOut>
            </leftPowerRail>
            <contact localId="3" negated="true" height="15" width="21">
              <position x="80" y="82"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="2">
                  <position x="80" y="90"/>
                  <position x="23" y="90"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>Stop</variable>
            </contact>
            <contact localId="4" negated="true" height="15" width="21">
              <position x="200" y="82"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="3">
                  <position x="200" y="90"/>
                  <position x="101" y="90"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>Overload</variable>
            </contact>
            <coil localId="5" negated="false" height="15" width="21">
              <position x="320" y="82"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="4">
                  <position x="320" y="90"/>
                  <position x="221" y="90"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>Healthy</variable>
            </coil>
            <rightPowerRail localId="6" height="40" width="3">
              <position x="440" y="70"/>
              <connectionPointIn>
                <relPosition x="0" y="20"/>
                <connection refLocalId="5">
                  <position x="440" y="90"/>
                  <position x="341" y="90"/>
                </connection>
              </connectionPointIn>
            </rightPowerRail>
            <comment localId="7" height="24" width="391">
              <position x="40" y="146"/>
              <content>
                <xhtml:p>Forward: start, seal in, and stay off while Rev is on</xhtml:p>
              </content>
            </comment>
            <leftPowerRail localId="8" height="40" width="3">
              <position x="20" y="200"/>
              <connectionPointOut formalParameter="">
                <relPosition x="3" y="20"/>
              </connectionPointOut>
            </leftPowerRail>
            <contact localId="9" negated="false" height="15" width="21">
              <position x="80" y="212"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="8">
                  <position x="80" y="220"/>
                  <position x="23" y="220"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>StartFwd</variable>
            </contact>
            <contact localId="10" negated="false" height="15" width="21">
              <position x="80" y="252"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="8">
                  <position x="80" y="260"/>
                  <position x="60" y="260"/>
                  <position x="60" y="220"/>
                  <position x="23" y="220"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>Fwd</variable>
            </contact>
            <contact localId="11" negated="false" height="15" width="21">
              <position x="200" y="212"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="9">
                  <position x="200" y="220"/>
                  <position x="101" y="220"/>
                </connection>
                <connection refLocalId="10">
                  <position x="200" y="220"/>
                  <position x="180" y="220"/>
                  <position x="180" y="260"/>
                  <position x="101" y="260"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>Healthy</variable>
            </contact>
            <contact localId="12" negated="true" height="15" width="21">
              <position x="320" y="212"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="11">
                  <position x="320" y="220"/>
                  <position x="221" y="220"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>Rev</variable>
            </contact>
            <coil localId="13" negated="false" height="15" width="21">
              <position x="440" y="212"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="12">
                  <position x="440" y="220"/>
                  <position x="341" y="220"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>Fwd</variable>
            </coil>
            <rightPowerRail localId="14" height="40" width="3">
              <position x="560" y="200"/>
              <connectionPointIn>
                <relPosition x="0" y="20"/>
                <connection refLocalId="13">
                  <position x="560" y="220"/>
                  <position x="461" y="220"/>
                </connection>
              </connectionPointIn>
            </rightPowerRail>
            <comment localId="15" height="24" width="202">
              <position x="40" y="316"/>
              <content>
                <xhtml:p>Reverse: start and seal in</xhtml:p>
              </content>
            </comment>
            <leftPowerRail localId="16" height="40" width="3">
              <position x="20" y="370"/>
              <connectionPointOut formalParameter="">
                <relPosition x="3" y="20"/>
              </connectionPointOut>
            </leftPowerRail>
            <contact localId="17" negated="false" height="15" width="21">
              <position x="80" y="382"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="16">
                  <position x="80" y="390"/>
                  <position x="23" y="390"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>StartRev</variable>
            </contact>
            <contact localId="18" negated="false" height="15" width="21">
              <position x="80" y="422"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="16">
                  <position x="80" y="430"/>
                  <position x="60" y="430"/>
                  <position x="60" y="390"/>
                  <position x="23" y="390"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>Rev</variable>
            </contact>
            <contact localId="19" negated="false" height="15" width="21">
              <position x="200" y="382"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="17">
                  <position x="200" y="390"/>
                  <position x="101" y="390"/>
                </connection>
                <connection refLocalId="18">
                  <position x="200" y="390"/>
                  <position x="180" y="390"/>
                  <position x="180" y="430"/>
                  <position x="101" y="430"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>Healthy</variable>
            </contact>
            <coil localId="20" negated="false" height="15" width="21">
              <position x="320" y="382"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="19">
                  <position x="320" y="390"/>
                  <position x="221" y="390"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>Rev</variable>
            </coil>
            <rightPowerRail localId="21" height="40" width="3">
              <position x="440" y="370"/>
              <connectionPointIn>
                <relPosition x="0" y="20"/>
                <connection refLocalId="20">
                  <position x="440" y="390"/>
                  <position x="341" y="390"/>
                </connection>
              </connectionPointIn>
            </rightPowerRail>
            <comment localId="22" height="24" width="200">
              <position x="40" y="486"/>
              <content>
                <xhtml:p>Running lamp</xhtml:p>
              </content>
            </comment>
            <leftPowerRail localId="23" height="40" width="3">
              <position x="20" y="540"/>
              <connectionPointOut formalParameter="">
                <relPosition x="3" y="20"/>
              </connectionPointOut>
            </leftPowerRail>
            <contact localId="24" negated="false" height="15" width="21">
              <position x="80" y="552"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="23">
                  <position x="80" y="560"/>
                  <position x="23" y="560"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>Fwd</variable>
            </contact>
            <contact localId="25" negated="false" height="15" width="21">
              <position x="80" y="592"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="23">
                  <position x="80" y="600"/>
                  <position x="60" y="600"/>
                  <position x="60" y="560"/>
                  <position x="23" y="560"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>Rev</variable>
            </contact>
            <coil localId="26" negated="false" height="15" width="21">
              <position x="200" y="552"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="24">
                  <position x="200" y="560"/>
                  <position x="101" y="560"/>
                </connection>
                <connection refLocalId="25">
                  <position x="200" y="560"/>
                  <position x="180" y="560"/>
                  <position x="180" y="600"/>
                  <position x="101" y="600"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>Running</variable>
            </coil>
            <rightPowerRail localId="27" height="40" width="3">
              <position x="320" y="540"/>
              <connectionPointIn>
                <relPosition x="0" y="20"/>
                <connection refLocalId="26">
                  <position x="320" y="560"/>
                  <position x="221" y="560"/>
                </connection>
              </connectionPointIn>
            </rightPowerRail>
          </LD>
        </body>
      </pou>
    </pous>
  </types>
  <instances>
    <configurations>
      <configuration name="config0">
        <resource name="res0">
          <task name="task0" priority="0" interval="T#10ms">
            <pouInstance name="instance0" typeName="reversing_starter"/>
          </task>
        </resource>
      </configuration>
    </configurations>
  </instances>
</project>
