<?xml version='1.0' encoding='utf-8'?>
<project xmlns:xhtml="http://www.w3.org/1999/xhtml" xmlns="http://www.plcopen.org/xml/tc6_0201">
  <fileHeader companyName="none" productName="tank_valves" productVersion="1" creationDateTime="2000-01-01T00:00:00"/>
  <contentHeader name="tank_valves">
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
      <pou name="level_control" pouType="functionBlock">
        <interface>
          <inputVars>
            <variable name="IN1">
              <type>
                <INT/>
              </type>
            </variable>
            <variable name="IN_TLB1">
              <type>
                <INT/>
              </type>
            </variable>
            <variable name="IN_TLB2">
              <type>
                <INT/>
              </type>
            </variable>
          </inputVars>
          <outputVars>
            <variable name="OUT_MV1">
              <type>
                <BOOL/>
              </type>
            </variable>
            <variable name="OUT_MV2">
              <type>
                <BOOL/>
              </type>
            </variable>
          </outputVars>
          <localVars>
            <variable name="real_value">
              <type>
                <INT/>
              </type>
            </variable>
            <variable name="i">
              <type>
                <INT/>
              </type>
            </variable>
          </localVars>
        </interface>
        <body>
          <ST>
            <xhtml:p><![CDATA[real_value := IN1 - 5;
IF real_value <= IN_TLB2 THEN
  OUT_MV1 := TRUE;
  OUT_MV2 := FALSE;
END_IF;
IF real_value >= IN_TLB1 THEN
  OUT_MV1 := FALSE;
  OUT_MV2 := TRUE;
END_IF;
i := 0;
IF real_value = 25 THEN
  WHILE i < 15 DO
    OUT_MV1 := TRUE;
    OUT_MV2 := FALSE;
  END_WHILE;
END_IF;]]></xhtml:p>
          </ST>
        </body>
      </pou>
      <pou name="close_valves" pouType="functionBlock">
        <interface>
          <outputVars>
            <variable name="OUT_MV1">
              <type>
                <BOOL/>
              </type>
            </variable>
            <variable name="OUT_MV2">
              <type>
                <BOOL/>
              </type>
            </variable>
          </outputVars>
        </interface>
        <body>
          <ST>
            <xhtml:p><![CDATA[OUT_MV1 := FALSE;
OUT_MV2 := FALSE;]]></xhtml:p>
          </ST>
        </body>
      </pou>
      <pou name="tank_valves" pouType="program">
        <interface>
          <inputVars>
            <variable name="START">
              <type>
                <BOOL/>
              </type>
            </variable>
            <variable name="STOP">
              <type>
                <BOOL/>
              </type>
            </variable>
            <variable name="TLB1">
              <type>
                <INT/>
              </type>
            </variable>
            <variable name="TLB2">
              <type>
                <INT/>
              </type>
            </variable>
            <variable name="VALUE">
              <type>
                <INT/>
              </type>
            </variable>
          </inputVars>
          <outputVars>
            <variable name="CYCLE_ON">
              <type>
                <BOOL/>
              </type>
            </variable>
            <variable name="MV1">
              <type>
                <BOOL/>
              </type>
            </variable>
            <variable name="MV2">
              <type>
                <BOOL/>
              </type>
            </variable>
          </outputVars>
          <localVars>
            <variable name="level_control0">
              <type>
                <derived name="level_control"/>
              </type>
            </variable>
            <variable name="close_valves0">
              <type>
                <derived name="close_valves"/>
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
              <variable>START</variable>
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
              <variable>CYCLE_ON</variable>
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
              <variable>STOP</variable>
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
              <variable>CYCLE_ON</variable>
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
              <variable>CYCLE_ON</variable>
            </contact>
            <inVariable localId="9" negated="false" height="30" width="130">
              <position x="240" y="185"/>
              <connectionPointOut>
                <relPosition x="130" y="15"/>
              </connectionPointOut>
              <expression>VALUE</expression>
            </inVariable>
            <inVariable localId="10" negated="false" height="30" width="130">
              <position x="240" y="225"/>
              <connectionPointOut>
                <relPosition x="130" y="15"/>
              </connectionPointOut>
              <expression>TLB1</expression>
            </inVariable>
            <inVariable localId="11" negated="false" height="30" width="130">
              <position x="240" y="265"/>
              <connectionPointOut>
                <relPosition x="130" y="15"/>
              </connectionPointOut>
              <expression>TLB2</expression>
            </inVariable>
            <block localId="12" typeName="level_control" instanceName="level_control0" height="170" width="140">
              <position x="400" y="130"/>
              <inputVariables>
                <variable formalParameter="EN">
                  <connectionPointIn>
                    <relPosition x="0" y="30"/>
                    <connection refLocalId="8">
                      <position x="400" y="160"/>
                      <position x="101" y="160"/>
                    </connection>
                  </connectionPointIn>
                </variable>
                <variable formalParameter="IN1">
                  <connectionPointIn>
                    <relPosition x="0" y="70"/>
                    <connection refLocalId="9">
                      <position x="400" y="200"/>
                      <position x="370" y="200"/>
                    </connection>
                  </connectionPointIn>
                </variable>
                <variable formalParameter="IN_TLB1">
                  <connectionPointIn>
                    <relPosition x="0" y="110"/>
                    <connection refLocalId="10">
                      <position x="400" y="240"/>
                      <position x="370" y="240"/>
                    </connection>
                  </connectionPointIn>
                </variable>
                <variable formalParameter="IN_TLB2">
                  <connectionPointIn>
                    <relPosition x="0" y="150"/>
                    <connection refLocalId="11">
                      <position x="400" y="280"/>
                      <position x="370" y="280"/>
                    </connection>
                  </connectionPointIn>
                </variable>
              </inputVariables>
              <inOutVariables/>
              <outputVariables>
                <variable formalParameter="ENO">
                  <connectionPointOut>
                    <relPosition x="140" y="30"/>
                  </connectionPointOut>
                </variable>
                <variable formalParameter="OUT_MV1">
                  <connectionPointOut>
                    <relPosition x="140" y="70"/>
                  </connectionPointOut>
                </variable>
                <variable formalParameter="OUT_MV2">
                  <connectionPointOut>
                    <relPosition x="140" y="110"/>
                  </connectionPointOut>
                </variable>
              </outputVariables>
            </block>
            <outVariable localId="13" negated="false" height="30" width="130">
              <position x="580" y="185"/>
              <connectionPointIn>
                <relPosition x="0" y="15"/>
                <connection refLocalId="12" formalParameter="OUT_MV1">
                  <position x="580" y="200"/>
                  <position x="540" y="200"/>
                </connection>
              </connectionPointIn>
              <expression>MV1</expression>
            </outVariable>
            <outVariable localId="14" negated="false" height="30" width="130">
              <position x="580" y="225"/>
              <connectionPointIn>
                <relPosition x="0" y="15"/>
                <connection refLocalId="12" formalParameter="OUT_MV2">
                  <position x="580" y="240"/>
                  <position x="540" y="240"/>
                </connection>
              </connectionPointIn>
              <expression>MV2</expression>
            </outVariable>
            <rightPowerRail localId="15" height="40" width="3">
              <position x="760" y="140"/>
              <connectionPointIn>
                <relPosition x="0" y="20"/>
                <connection refLocalId="12" formalParameter="ENO">
                  <position x="760" y="160"/>
                  <position x="540" y="160"/>
                </connection>
              </connectionPointIn>
            </rightPowerRail>
            <leftPowerRail localId="16" height="40" width="3">
              <position x="20" y="340"/>
              <connectionPointOut formalParameter="">
                <relPosition x="3" y="20"/>
              </connectionPointOut>
            </leftPowerRail>
            <contact localId="17" negated="true" height="15" width="21">
              <position x="80" y="352"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="16">
                  <position x="80" y="360"/>
                  <position x="23" y="360"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>CYCLE_ON</variable>
            </contact>
            <block localId="18" typeName="close_valves" instanceName="close_valves0" height="130" width="140">
              <position x="400" y="330"/>
              <inputVariables>
                <variable formalParameter="EN">
                  <connectionPointIn>
                    <relPosition x="0" y="30"/>
                    <connection refLocalId="17">
                      <position x="400" y="360"/>
                      <position x="101" y="360"/>
                    </connection>
                  </connectionPointIn>
                </variable>
              </inputVariables>
              <inOutVariables/>
              <outputVariables>
                <variable formalParameter="ENO">
                  <connectionPointOut>
                    <relPosition x="140" y="30"/>
                  </connectionPointOut>
                </variable>
                <variable formalParameter="OUT_MV1">
                  <connectionPointOut>
                    <relPosition x="140" y="70"/>
                  </connectionPointOut>
                </variable>
                <variable formalParameter="OUT_MV2">
                  <connectionPointOut>
                    <relPosition x="140" y="110"/>
                  </connectionPointOut>
                </variable>
              </outputVariables>
            </block>
            <outVariable localId="19" negated="false" height="30" width="130">
              <position x="580" y="385"/>
              <connectionPointIn>
                <relPosition x="0" y="15"/>
                <connection refLocalId="18" formalParameter="OUT_MV1">
                  <position x="580" y="400"/>
                  <position x="540" y="400"/>
                </connection>
              </connectionPointIn>
              <expression>MV1</expression>
            </outVariable>
            <outVariable localId="20" negated="false" height="30" width="130">
              <position x="580" y="425"/>
              <connectionPointIn>
                <relPosition x="0" y="15"/>
                <connection refLocalId="18" formalParameter="OUT_MV2">
                  <position x="580" y="440"/>
                  <position x="540" y="440"/>
                </connection>
              </connectionPointIn>
              <expression>MV2</expression>
            </outVariable>
            <rightPowerRail localId="21" height="40" width="3">
              <position x="760" y="340"/>
              <connectionPointIn>
                <relPosition x="0" y="20"/>
                <connection refLocalId="18" formalParameter="ENO">
                  <position x="760" y="360"/>
                  <position x="540" y="360"/>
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
            <pouInstance name="instance0" typeName="tank_valves"/>
          </task>
        </resource>
      </configuration>
    </configurations>
  </instances>
</project>
