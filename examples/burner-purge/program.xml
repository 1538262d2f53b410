<?xml version='1.0' encoding='utf-8'?>
<project xmlns:xhtml="http://www.w3.org/1999/xhtml" xmlns="http://www.plcopen.org/xml/tc6_0201">
  <fileHeader companyName="none" productName="burner" productVersion="1" creationDateTime="2000-01-01T00:00:00"/>
  <contentHeader name="burner">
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
      <pou name="burner" pouType="program">
        <interface>
          <inputVars>
            <variable name="AirFlow">
              <type>
                <BOOL/>
              </type>
            </variable>
            <variable name="Flame">
              <type>
                <BOOL/>
              </type>
            </variable>
            <variable name="Start">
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
            <variable name="Fan">
              <type>
                <BOOL/>
              </type>
            </variable>
            <variable name="Gas">
              <type>
                <BOOL/>
              </type>
            </variable>
            <variable name="Igniter">
              <type>
                <BOOL/>
              </type>
            </variable>
            <variable name="Lockout">
              <type>
                <BOOL/>
              </type>
            </variable>
          </outputVars>
          <localVars>
            <variable name="Purged">
              <type>
                <BOOL/>
              </type>
            </variable>
            <variable name="PurgeTimer">
              <type>
                <derived name="TON"/>
              </type>
            </variable>
            <variable name="TrialTimer">
              <type>
                <derived name="TON"/>
              </type>
            </variable>
          </localVars>
        </interface>
        <body>
          <LD>
            <leftPowerRail localId="1" height="40" width="3">
              <position x="20" y="20"/>
              <connectionPointOut formalParameter="">
                <relPosition x="3" y="20"/>
              </connectionPointOut>
            </leftPowerRail>
            <contact localId="2" negated="false" height="15" width="21">
              <position x="80" y="32"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="1">
                  <position x="80" y="40"/>
                  <position x="23" y="40"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>Start</variable>
            </contact>
            <contact localId="3" negated="false" height="15" width="21">
              <position x="80" y="72"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="1">
                  <position x="80" y="80"/>
                  <position x="60" y="80"/>
                  <position x="60" y="40"/>
                  <position x="23" y="40"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>Fan</variable>
            </contact>
            <contact localId="4" negated="true" height="15" width="21">
              <position x="240" y="32"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="2">
                  <position x="240" y="40"/>
                  <position x="101" y="40"/>
                </connection>
                <connection refLocalId="3">
                  <position x="240" y="40"/>
                  <position x="220" y="40"/>
                  <position x="220" y="80"/>
                  <position x="101" y="80"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>Stop</variable>
            </contact>
            <coil localId="5" negated="false" height="15" width="21">
              <position x="400" y="32"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="4">
                  <position x="400" y="40"/>
                  <position x="261" y="40"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>Fan</variable>
            </coil>
            <rightPowerRail localId="6" height="40" width="3">
              <position x="560" y="20"/>
              <connectionPointIn>
                <relPosition x="0" y="20"/>
                <connection refLocalId="5">
                  <position x="560" y="40"/>
                  <position x="421" y="40"/>
                </connection>
              </connectionPointIn>
            </rightPowerRail>
            <leftPowerRail localId="7" height="40" width="3">
              <position x="20" y="140"/>
              <connectionPointOut formalParameter="">
                <relPosition x="3" y="20"/>
              </connectionPointOut>
            </leftPowerRail>
            <contact localId="8" negated="false" height="15" width="21">
              <position x="80" y="152"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="7">
                  <position x="80" y="160"/>
                  <position x="23" y="160"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>Fan</variable>
            </contact>
            <contact localId="9" negated="false" height="15" width="21">
              <position x="240" y="152"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="8">
                  <position x="240" y="160"/>
                  <position x="101" y="160"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>AirFlow</variable>
            </contact>
            <inVariable localId="10" negated="false" height="30" width="130">
              <position x="400" y="185"/>
              <connectionPointOut>
                <relPosition x="130" y="15"/>
              </connectionPointOut>
              <expression>T#1h</expression>
            </inVariable>
            <block localId="11" typeName="TON" instanceName="PurgeTimer" height="90" width="140">
              <position x="560" y="130"/>
              <inputVariables>
                <variable formalParameter="IN">
                  <connectionPointIn>
                    <relPosition x="0" y="30"/>
                    <connection refLocalId="9">
                      <position x="560" y="160"/>
                      <position x="261" y="160"/>
                    </connection>
                  </connectionPointIn>
                </variable>
                <variable formalParameter="PT">
                  <connectionPointIn>
                    <relPosition x="0" y="70"/>
                    <connection refLocalId="10">
                      <position x="560" y="200"/>
                      <position x="530" y="200"/>
                    </connection>
                  </connectionPointIn>
                </variable>
              </inputVariables>
              <inOutVariables/>
              <outputVariables>
                <variable formalParameter="Q">
                  <connectionPointOut>
                    <relPosition x="140" y="30"/>
                  </connectionPointOut>
                </variable>
                <variable formalParameter="ET">
                  <connectionPointOut>
                    <relPosition x="140" y="70"/>
                  </connectionPointOut>
                </variable>
              </outputVariables>
            </block>
            <coil localId="12" negated="false" height="15" width="21">
              <position x="920" y="152"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="11" formalParameter="Q">
                  <position x="920" y="160"/>
                  <position x="700" y="160"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>Purged</variable>
            </coil>
            <rightPowerRail localId="13" height="40" width="3">
              <position x="1080" y="140"/>
              <connectionPointIn>
                <relPosition x="0" y="20"/>
                <connection refLocalId="12">
                  <position x="1080" y="160"/>
                  <position x="941" y="160"/>
                </connection>
              </connectionPointIn>
            </rightPowerRail>
            <leftPowerRail localId="14" height="40" width="3">
              <position x="20" y="260"/>
              <connectionPointOut formalParameter="">
                <relPosition x="3" y="20"/>
              </connectionPointOut>
            </leftPowerRail>
            <contact localId="15" negated="false" height="15" width="21">
              <position x="80" y="272"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="14">
                  <position x="80" y="280"/>
                  <position x="23" y="280"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>Purged</variable>
            </contact>
            <contact localId="16" negated="true" height="15" width="21">
              <position x="240" y="272"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="15">
                  <position x="240" y="280"/>
                  <position x="101" y="280"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>Flame</variable>
            </contact>
            <inVariable localId="17" negated="false" height="30" width="130">
              <position x="400" y="305"/>
              <connectionPointOut>
                <relPosition x="130" y="15"/>
              </connectionPointOut>
              <expression>T#5s</expression>
            </inVariable>
            <block localId="18" typeName="TON" instanceName="TrialTimer" height="90" width="140">
              <position x="560" y="250"/>
              <inputVariables>
                <variable formalParameter="IN">
                  <connectionPointIn>
                    <relPosition x="0" y="30"/>
                    <connection refLocalId="16">
                      <position x="560" y="280"/>
                      <position x="261" y="280"/>
                    </connection>
                  </connectionPointIn>
                </variable>
                <variable formalParameter="PT">
                  <connectionPointIn>
                    <relPosition x="0" y="70"/>
                    <connection refLocalId="17">
                      <position x="560" y="320"/>
                      <position x="530" y="320"/>
                    </connection>
                  </connectionPointIn>
                </variable>
              </inputVariables>
              <inOutVariables/>
              <outputVariables>
                <variable formalParameter="Q">
                  <connectionPointOut>
                    <relPosition x="140" y="30"/>
                  </connectionPointOut>
                </variable>
                <variable formalParameter="ET">
                  <connectionPointOut>
                    <relPosition x="140" y="70"/>
                  </connectionPointOut>
                </variable>
              </outputVariables>
            </block>
            <coil localId="19" negated="false" height="15" width="21" storage="set">
              <position x="920" y="272"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="18" formalParameter="Q">
                  <position x="920" y="280"/>
                  <position x="700" y="280"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>Lockout</variable>
            </coil>
            <rightPowerRail localId="20" height="40" width="3">
              <position x="1080" y="260"/>
              <connectionPointIn>
                <relPosition x="0" y="20"/>
                <connection refLocalId="19">
                  <position x="1080" y="280"/>
                  <position x="941" y="280"/>
                </connection>
              </connectionPointIn>
            </rightPowerRail>
            <leftPowerRail localId="21" height="40" width="3">
              <position x="20" y="380"/>
              <connectionPointOut formalParameter="">
                <relPosition x="3" y="20"/>
              </connectionPointOut>
            </leftPowerRail>
            <contact localId="22" negated="false" height="15" width="21">
              <position x="80" y="392"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="21">
                  <position x="80" y="400"/>
                  <position x="23" y="400"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>Stop</variable>
            </contact>
            <coil localId="23" negated="false" height="15" width="21" storage="reset">
              <position x="240" y="392"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="22">
                  <position x="240" y="400"/>
                  <position x="101" y="400"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>Lockout</variable>
            </coil>
            <rightPowerRail localId="24" height="40" width="3">
              <position x="400" y="380"/>
              <connectionPointIn>
                <relPosition x="0" y="20"/>
                <connection refLocalId="23">
                  <position x="400" y="400"/>
                  <position x="261" y="400"/>
                </connection>
              </connectionPointIn>
            </rightPowerRail>
            <leftPowerRail localId="25" height="40" width="3">
              <position x="20" y="460"/>
              <connectionPointOut formalParameter="">
                <relPosition x="3" y="20"/>
              </connectionPointOut>
            </leftPowerRail>
            <contact localId="26" negated="false" height="15" width="21">
              <position x="80" y="472"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="25">
                  <position x="80" y="480"/>
                  <position x="23" y="480"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>Purged</variable>
            </contact>
            <contact localId="27" negated="true" height="15" width="21">
              <position x="240" y="472"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="26">
                  <position x="240" y="480"/>
                  <position x="101" y="480"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>Flame</variable>
            </contact>
            <contact localId="28" negated="true" height="15" width="21">
              <position x="400" y="472"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="27">
                  <position x="400" y="480"/>
                  <position x="261" y="480"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>Lockout</variable>
            </contact>
            <coil localId="29" negated="false" height="15" width="21">
              <position x="560" y="472"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="28">
                  <position x="560" y="480"/>
                  <position x="421" y="480"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>Igniter</variable>
            </coil>
            <rightPowerRail localId="30" height="40" width="3">
              <position x="720" y="460"/>
              <connectionPointIn>
                <relPosition x="0" y="20"/>
                <connection refLocalId="29">
                  <position x="720" y="480"/>
                  <position x="581" y="480"/>
                </connection>
              </connectionPointIn>
            </rightPowerRail>
            <leftPowerRail localId="31" height="40" width="3">
              <position x="20" y="540"/>
              <connectionPointOut formalParameter="">
                <relPosition x="3" y="20"/>
              </connectionPointOut>
            </leftPowerRail>
            <contact localId="32" negated="false" height="15" width="21">
              <position x="80" y="552"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="31">
                  <position x="80" y="560"/>
                  <position x="23" y="560"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>Igniter</variable>
            </contact>
            <contact localId="33" negated="false" height="15" width="21">
              <position x="80" y="592"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="31">
                  <position x="80" y="600"/>
                  <position x="60" y="600"/>
                  <position x="60" y="560"/>
                  <position x="23" y="560"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>Flame</variable>
            </contact>
            <contact localId="34" negated="false" height="15" width="21">
              <position x="240" y="552"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="32">
                  <position x="240" y="560"/>
                  <position x="101" y="560"/>
                </connection>
                <connection refLocalId="33">
                  <position x="240" y="560"/>
                  <position x="220" y="560"/>
                  <position x="220" y="600"/>
                  <position x="101" y="600"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>Purged</variable>
            </contact>
            <coil localId="35" negated="false" height="15" width="21">
              <position x="400" y="552"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="34">
                  <position x="400" y="560"/>
                  <position x="261" y="560"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>Gas</variable>
            </coil>
            <rightPowerRail localId="36" height="40" width="3">
              <position x="560" y="540"/>
              <connectionPointIn>
                <relPosition x="0" y="20"/>
                <connection refLocalId="35">
                  <position x="560" y="560"/>
                  <position x="421" y="560"/>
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
            <pouInstance name="instance0" typeName="burner"/>
          </task>
        </resource>
      </configuration>
    </configurations>
  </instances>
</project>
