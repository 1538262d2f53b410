<?xml version='1.0' encoding='utf-8'?>
<project xmlns:xhtml="http://www.w3.org/1999/xhtml" xmlns="http://www.plcopen.org/xml/tc6_0201">
  <fileHeader companyName="none" productName="pump_station" productVersion="1" creationDateTime="2000-01-01T00:00:00"/>
  <contentHeader name="pump_station">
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
      <pou name="pump_station" pouType="program">
        <interface>
          <inputVars>
            <variable name="Tripped">
              <type>
                <BOOL/>
              </type>
            </variable>
            <variable name="WellFull">
              <type>
                <BOOL/>
              </type>
            </variable>
          </inputVars>
          <outputVars>
            <variable name="Duty">
              <type>
                <BOOL/>
              </type>
            </variable>
            <variable name="PumpA">
              <type>
                <BOOL/>
              </type>
            </variable>
            <variable name="PumpB">
              <type>
                <BOOL/>
              </type>
            </variable>
          </outputVars>
          <localVars>
            <variable name="Swap">
              <type>
                <BOOL/>
              </type>
            </variable>
            <variable name="WasFull">
              <type>
                <BOOL/>
              </type>
            </variable>
          </localVars>
        </interface>
        <body>
          <LD>
            <comment localId="1" height="24" width="258">
              <position x="40" y="16"/>
              <content>
                <xhtml:p>One pulse each time the well fills</xhtml:p>
              </content>
            </comment>
            <leftPowerRail localId="2" height="40" width="3">
              <position x="20" y="70"/>
              <connectionPointOut formalParameter="">
                <relPosition x="3" y="20"/>
              </connectionPointOut>
            </leftPowerRail>
            <contact localId="3" negated="false" height="15" width="21">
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
              <variable>WellFull</variable>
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
              <variable>WasFull</variable>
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
              <variable>Swap</variable>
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
            <leftPowerRail localId="7" height="40" width="3">
              <position x="20" y="150"/>
              <connectionPointOut formalParameter="">
                <relPosition x="3" y="20"/>
              </connectionPointOut>
            </leftPowerRail>
            <contact localId="8" negated="false" height="15" width="21">
              <position x="80" y="162"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="7">
                  <position x="80" y="170"/>
                  <position x="23" y="170"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>WellFull</variable>
            </contact>
            <coil localId="9" negated="false" height="15" width="21">
              <position x="200" y="162"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="8">
                  <position x="200" y="170"/>
                  <position x="101" y="170"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>WasFull</variable>
            </coil>
            <rightPowerRail localId="10" height="40" width="3">
              <position x="320" y="150"/>
              <connectionPointIn>
                <relPosition x="0" y="20"/>
                <connection refLocalId="9">
                  <position x="320" y="170"/>
                  <position x="221" y="170"/>
                </connection>
              </connectionPointIn>
            </rightPowerRail>
            <comment localId="11" height="24" width="293">
              <position x="40" y="226"/>
              <content>
                <xhtml:p>Each pulse hands duty to the other pump</xhtml:p>
              </content>
            </comment>
            <leftPowerRail localId="12" height="40" width="3">
              <position x="20" y="280"/>
              <connectionPointOut formalParameter="">
                <relPosition x="3" y="20"/>
              </connectionPointOut>
            </leftPowerRail>
            <contact localId="13" negated="false" height="15" width="21">
              <position x="80" y="292"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="12">
                  <position x="80" y="300"/>
                  <position x="23" y="300"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>Swap</variable>
            </contact>
            <contact localId="14" negated="true" height="15" width="21">
              <position x="200" y="292"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="13">
                  <position x="200" y="300"/>
                  <position x="101" y="300"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>Duty</variable>
            </contact>
            <contact localId="15" negated="true" height="15" width="21">
              <position x="80" y="332"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="12">
                  <position x="80" y="340"/>
                  <position x="60" y="340"/>
                  <position x="60" y="300"/>
                  <position x="23" y="300"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>Swap</variable>
            </contact>
            <contact localId="16" negated="false" height="15" width="21">
              <position x="200" y="332"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="15">
                  <position x="200" y="340"/>
                  <position x="101" y="340"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>Duty</variable>
            </contact>
            <coil localId="17" negated="false" height="15" width="21">
              <position x="320" y="292"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="14">
                  <position x="320" y="300"/>
                  <position x="221" y="300"/>
                </connection>
                <connection refLocalId="16">
                  <position x="320" y="300"/>
                  <position x="300" y="300"/>
                  <position x="300" y="340"/>
                  <position x="221" y="340"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>Duty</variable>
            </coil>
            <rightPowerRail localId="18" height="40" width="3">
              <position x="440" y="280"/>
              <connectionPointIn>
                <relPosition x="0" y="20"/>
                <connection refLocalId="17">
                  <position x="440" y="300"/>
                  <position x="341" y="300"/>
                </connection>
              </connectionPointIn>
            </rightPowerRail>
            <comment localId="19" height="24" width="230">
              <position x="40" y="396"/>
              <content>
                <xhtml:p>The duty pump empties the well</xhtml:p>
              </content>
            </comment>
            <leftPowerRail localId="20" height="40" width="3">
              <position x="20" y="450"/>
              <connectionPointOut formalParameter="">
                <relPosition x="3" y="20"/>
              </connectionPointOut>
            </leftPowerRail>
            <contact localId="21" negated="false" height="15" width="21">
              <position x="80" y="462"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="20">
                  <position x="80" y="470"/>
                  <position x="23" y="470"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>WellFull</variable>
            </contact>
            <contact localId="22" negated="true" height="15" width="21">
              <position x="200" y="462"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="21">
                  <position x="200" y="470"/>
                  <position x="101" y="470"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>Duty</variable>
            </contact>
            <contact localId="23" negated="true" height="15" width="21">
              <position x="320" y="462"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="22">
                  <position x="320" y="470"/>
                  <position x="221" y="470"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>Tripped</variable>
            </contact>
            <coil localId="24" negated="false" height="15" width="21">
              <position x="440" y="462"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="23">
                  <position x="440" y="470"/>
                  <position x="341" y="470"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>PumpA</variable>
            </coil>
            <rightPowerRail localId="25" height="40" width="3">
              <position x="560" y="450"/>
              <connectionPointIn>
                <relPosition x="0" y="20"/>
                <connection refLocalId="24">
                  <position x="560" y="470"/>
                  <position x="461" y="470"/>
                </connection>
              </connectionPointIn>
            </rightPowerRail>
            <leftPowerRail localId="26" height="40" width="3">
              <position x="20" y="530"/>
              <connectionPointOut formalParameter="">
                <relPosition x="3" y="20"/>
              </connectionPointOut>
            </leftPowerRail>
            <contact localId="27" negated="false" height="15" width="21">
              <position x="80" y="542"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="26">
                  <position x="80" y="550"/>
                  <position x="23" y="550"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>WellFull</variable>
            </contact>
            <contact localId="28" negated="false" height="15" width="21">
              <position x="200" y="542"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="27">
                  <position x="200" y="550"/>
                  <position x="101" y="550"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>Duty</variable>
            </contact>
            <contact localId="29" negated="true" height="15" width="21">
              <position x="320" y="542"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="28">
                  <position x="320" y="550"/>
                  <position x="221" y="550"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>Tripped</variable>
            </contact>
            <coil localId="30" negated="false" height="15" width="21">
              <position x="440" y="542"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="29">
                  <position x="440" y="550"/>
                  <position x="341" y="550"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>PumpB</variable>
            </coil>
            <rightPowerRail localId="31" height="40" width="3">
              <position x="560" y="530"/>
              <connectionPointIn>
                <relPosition x="0" y="20"/>
                <connection refLocalId="30">
                  <position x="560" y="550"/>
                  <position x="461" y="550"/>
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
            <pouInstance name="instance0" typeName="pump_station"/>
          </task>
        </resource>
      </configuration>
    </configurations>
  </instances>
</project>
