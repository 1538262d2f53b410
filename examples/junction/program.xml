<?xml version='1.0' encoding='utf-8'?>
<project xmlns:xhtml="http://www.w3.org/1999/xhtml" xmlns="http://www.plcopen.org/xml/tc6_0201">
  <fileHeader companyName="none" productName="junction" productVersion="1" creationDateTime="2000-01-01T00:00:00"/>
  <contentHeader name="junction">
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
      <pou name="junction" pouType="program">
        <interface>
          <inputVars>
            <variable name="Button">
              <type>
                <BOOL/>
              </type>
            </variable>
            <variable name="CarWaiting">
              <type>
                <BOOL/>
              </type>
            </variable>
          </inputVars>
          <outputVars>
            <variable name="MainAmber">
              <type>
                <BOOL/>
              </type>
            </variable>
            <variable name="MainGreen">
              <type>
                <BOOL/>
              </type>
            </variable>
            <variable name="MainRed">
              <type>
                <BOOL/>
              </type>
            </variable>
            <variable name="Request">
              <type>
                <BOOL/>
              </type>
            </variable>
            <variable name="SideAmber">
              <type>
                <BOOL/>
              </type>
            </variable>
            <variable name="SideGreen">
              <type>
                <BOOL/>
              </type>
            </variable>
            <variable name="SideRed">
              <type>
                <BOOL/>
              </type>
            </variable>
            <variable name="WalkGreen">
              <type>
                <BOOL/>
              </type>
            </variable>
          </outputVars>
          <localVars>
            <variable name="Done1">
              <type>
                <BOOL/>
              </type>
            </variable>
            <variable name="Done2">
              <type>
                <BOOL/>
              </type>
            </variable>
            <variable name="Done3">
              <type>
                <BOOL/>
              </type>
            </variable>
            <variable name="Done4">
              <type>
                <BOOL/>
              </type>
            </variable>
            <variable name="Done5">
              <type>
                <BOOL/>
              </type>
            </variable>
            <variable name="Done6">
              <type>
                <BOOL/>
              </type>
            </variable>
            <variable name="Phase1">
              <type>
                <BOOL/>
              </type>
            </variable>
            <variable name="Phase2">
              <type>
                <BOOL/>
              </type>
            </variable>
            <variable name="Phase3">
              <type>
                <BOOL/>
              </type>
            </variable>
            <variable name="Phase4">
              <type>
                <BOOL/>
              </type>
            </variable>
            <variable name="Phase5">
              <type>
                <BOOL/>
              </type>
            </variable>
            <variable name="Phase6">
              <type>
                <BOOL/>
              </type>
            </variable>
            <variable name="Started">
              <type>
                <BOOL/>
              </type>
            </variable>
            <variable name="Timer1">
              <type>
                <derived name="TON"/>
              </type>
            </variable>
            <variable name="Timer2">
              <type>
                <derived name="TON"/>
              </type>
            </variable>
            <variable name="Timer3">
              <type>
                <derived name="TON"/>
              </type>
            </variable>
            <variable name="Timer4">
              <type>
                <derived name="TON"/>
              </type>
            </variable>
            <variable name="Timer5">
              <type>
                <derived name="TON"/>
              </type>
            </variable>
            <variable name="Timer6">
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
              <variable>Phase1</variable>
            </contact>
            <inVariable localId="3" negated="false" height="30" width="130">
              <position x="240" y="65"/>
              <connectionPointOut>
                <relPosition x="130" y="15"/>
              </connectionPointOut>
              <expression>T#30s</expression>
            </inVariable>
            <block localId="4" typeName="TON" instanceName="Timer1" height="90" width="140">
              <position x="400" y="10"/>
              <inputVariables>
                <variable formalParameter="IN">
                  <connectionPointIn>
                    <relPosition x="0" y="30"/>
                    <connection refLocalId="2">
                      <position x="400" y="40"/>
                      <position x="101" y="40"/>
                    </connection>
                  </connectionPointIn>
                </variable>
                <variable formalParameter="PT">
                  <connectionPointIn>
                    <relPosition x="0" y="70"/>
                    <connection refLocalId="3">
                      <position x="400" y="80"/>
                      <position x="370" y="80"/>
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
            <coil localId="5" negated="false" height="15" width="21">
              <position x="760" y="32"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="4" formalParameter="Q">
                  <position x="760" y="40"/>
                  <position x="540" y="40"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>Done1</variable>
            </coil>
            <rightPowerRail localId="6" height="40" width="3">
              <position x="920" y="20"/>
              <connectionPointIn>
                <relPosition x="0" y="20"/>
                <connection refLocalId="5">
                  <position x="920" y="40"/>
                  <position x="781" y="40"/>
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
              <variable>Phase2</variable>
            </contact>
            <inVariable localId="9" negated="false" height="30" width="130">
              <position x="240" y="185"/>
              <connectionPointOut>
                <relPosition x="130" y="15"/>
              </connectionPointOut>
              <expression>T#4s</expression>
            </inVariable>
            <block localId="10" typeName="TON" instanceName="Timer2" height="90" width="140">
              <position x="400" y="130"/>
              <inputVariables>
                <variable formalParameter="IN">
                  <connectionPointIn>
                    <relPosition x="0" y="30"/>
                    <connection refLocalId="8">
                      <position x="400" y="160"/>
                      <position x="101" y="160"/>
                    </connection>
                  </connectionPointIn>
                </variable>
                <variable formalParameter="PT">
                  <connectionPointIn>
                    <relPosition x="0" y="70"/>
                    <connection refLocalId="9">
                      <position x="400" y="200"/>
                      <position x="370" y="200"/>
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
            <coil localId="11" negated="false" height="15" width="21">
              <position x="760" y="152"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="10" formalParameter="Q">
                  <position x="760" y="160"/>
                  <position x="540" y="160"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>Done2</variable>
            </coil>
            <rightPowerRail localId="12" height="40" width="3">
              <position x="920" y="140"/>
              <connectionPointIn>
                <relPosition x="0" y="20"/>
                <connection refLocalId="11">
                  <position x="920" y="160"/>
                  <position x="781" y="160"/>
                </connection>
              </connectionPointIn>
            </rightPowerRail>
            <leftPowerRail localId="13" height="40" width="3">
              <position x="20" y="260"/>
              <connectionPointOut formalParameter="">
                <relPosition x="3" y="20"/>
              </connectionPointOut>
            </leftPowerRail>
            <contact localId="14" negated="false" height="15" width="21">
              <position x="80" y="272"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="13">
                  <position x="80" y="280"/>
                  <position x="23" y="280"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>Phase3</variable>
            </contact>
            <inVariable localId="15" negated="false" height="30" width="130">
              <position x="240" y="305"/>
              <connectionPointOut>
                <relPosition x="130" y="15"/>
              </connectionPointOut>
              <expression>T#2s</expression>
            </inVariable>
            <block localId="16" typeName="TON" instanceName="Timer3" height="90" width="140">
              <position x="400" y="250"/>
              <inputVariables>
                <variable formalParameter="IN">
                  <connectionPointIn>
                    <relPosition x="0" y="30"/>
                    <connection refLocalId="14">
                      <position x="400" y="280"/>
                      <position x="101" y="280"/>
                    </connection>
                  </connectionPointIn>
                </variable>
                <variable formalParameter="PT">
                  <connectionPointIn>
                    <relPosition x="0" y="70"/>
                    <connection refLocalId="15">
                      <position x="400" y="320"/>
                      <position x="370" y="320"/>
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
            <coil localId="17" negated="false" height="15" width="21">
              <position x="760" y="272"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="16" formalParameter="Q">
                  <position x="760" y="280"/>
                  <position x="540" y="280"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>Done3</variable>
            </coil>
            <rightPowerRail localId="18" height="40" width="3">
              <position x="920" y="260"/>
              <connectionPointIn>
                <relPosition x="0" y="20"/>
                <connection refLocalId="17">
                  <position x="920" y="280"/>
                  <position x="781" y="280"/>
                </connection>
              </connectionPointIn>
            </rightPowerRail>
            <leftPowerRail localId="19" height="40" width="3">
              <position x="20" y="380"/>
              <connectionPointOut formalParameter="">
                <relPosition x="3" y="20"/>
              </connectionPointOut>
            </leftPowerRail>
            <contact localId="20" negated="false" height="15" width="21">
              <position x="80" y="392"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="19">
                  <position x="80" y="400"/>
                  <position x="23" y="400"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>Phase4</variable>
            </contact>
            <inVariable localId="21" negated="false" height="30" width="130">
              <position x="240" y="425"/>
              <connectionPointOut>
                <relPosition x="130" y="15"/>
              </connectionPointOut>
              <expression>T#30s</expression>
            </inVariable>
            <block localId="22" typeName="TON" instanceName="Timer4" height="90" width="140">
              <position x="400" y="370"/>
              <inputVariables>
                <variable formalParameter="IN">
                  <connectionPointIn>
                    <relPosition x="0" y="30"/>
                    <connection refLocalId="20">
                      <position x="400" y="400"/>
                      <position x="101" y="400"/>
                    </connection>
                  </connectionPointIn>
                </variable>
                <variable formalParameter="PT">
                  <connectionPointIn>
                    <relPosition x="0" y="70"/>
                    <connection refLocalId="21">
                      <position x="400" y="440"/>
                      <position x="370" y="440"/>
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
            <coil localId="23" negated="false" height="15" width="21">
              <position x="760" y="392"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="22" formalParameter="Q">
                  <position x="760" y="400"/>
                  <position x="540" y="400"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>Done4</variable>
            </coil>
            <rightPowerRail localId="24" height="40" width="3">
              <position x="920" y="380"/>
              <connectionPointIn>
                <relPosition x="0" y="20"/>
                <connection refLocalId="23">
                  <position x="920" y="400"/>
                  <position x="781" y="400"/>
                </connection>
              </connectionPointIn>
            </rightPowerRail>
            <leftPowerRail localId="25" height="40" width="3">
              <position x="20" y="500"/>
              <connectionPointOut formalParameter="">
                <relPosition x="3" y="20"/>
              </connectionPointOut>
            </leftPowerRail>
            <contact localId="26" negated="false" height="15" width="21">
              <position x="80" y="512"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="25">
                  <position x="80" y="520"/>
                  <position x="23" y="520"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>Phase5</variable>
            </contact>
            <inVariable localId="27" negated="false" height="30" width="130">
              <position x="240" y="545"/>
              <connectionPointOut>
                <relPosition x="130" y="15"/>
              </connectionPointOut>
              <expression>T#4s</expression>
            </inVariable>
            <block localId="28" typeName="TON" instanceName="Timer5" height="90" width="140">
              <position x="400" y="490"/>
              <inputVariables>
                <variable formalParameter="IN">
                  <connectionPointIn>
                    <relPosition x="0" y="30"/>
                    <connection refLocalId="26">
                      <position x="400" y="520"/>
                      <position x="101" y="520"/>
                    </connection>
                  </connectionPointIn>
                </variable>
                <variable formalParameter="PT">
                  <connectionPointIn>
                    <relPosition x="0" y="70"/>
                    <connection refLocalId="27">
                      <position x="400" y="560"/>
                      <position x="370" y="560"/>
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
            <coil localId="29" negated="false" height="15" width="21">
              <position x="760" y="512"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="28" formalParameter="Q">
                  <position x="760" y="520"/>
                  <position x="540" y="520"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>Done5</variable>
            </coil>
            <rightPowerRail localId="30" height="40" width="3">
              <position x="920" y="500"/>
              <connectionPointIn>
                <relPosition x="0" y="20"/>
                <connection refLocalId="29">
                  <position x="920" y="520"/>
                  <position x="781" y="520"/>
                </connection>
              </connectionPointIn>
            </rightPowerRail>
            <leftPowerRail localId="31" height="40" width="3">
              <position x="20" y="620"/>
              <connectionPointOut formalParameter="">
                <relPosition x="3" y="20"/>
              </connectionPointOut>
            </leftPowerRail>
            <contact localId="32" negated="false" height="15" width="21">
              <position x="80" y="632"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="31">
                  <position x="80" y="640"/>
                  <position x="23" y="640"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>Phase6</variable>
            </contact>
            <inVariable localId="33" negated="false" height="30" width="130">
              <position x="240" y="665"/>
              <connectionPointOut>
                <relPosition x="130" y="15"/>
              </connectionPointOut>
              <expression>T#2s</expression>
            </inVariable>
            <block localId="34" typeName="TON" instanceName="Timer6" height="90" width="140">
              <position x="400" y="610"/>
              <inputVariables>
                <variable formalParameter="IN">
                  <connectionPointIn>
                    <relPosition x="0" y="30"/>
                    <connection refLocalId="32">
                      <position x="400" y="640"/>
                      <position x="101" y="640"/>
                    </connection>
                  </connectionPointIn>
                </variable>
                <variable formalParameter="PT">
                  <connectionPointIn>
                    <relPosition x="0" y="70"/>
                    <connection refLocalId="33">
                      <position x="400" y="680"/>
                      <position x="370" y="680"/>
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
            <coil localId="35" negated="false" height="15" width="21">
              <position x="760" y="632"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="34" formalParameter="Q">
                  <position x="760" y="640"/>
                  <position x="540" y="640"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>Done6</variable>
            </coil>
            <rightPowerRail localId="36" height="40" width="3">
              <position x="920" y="620"/>
              <connectionPointIn>
                <relPosition x="0" y="20"/>
                <connection refLocalId="35">
                  <position x="920" y="640"/>
                  <position x="781" y="640"/>
                </connection>
              </connectionPointIn>
            </rightPowerRail>
            <leftPowerRail localId="37" height="40" width="3">
              <position x="20" y="740"/>
              <connectionPointOut formalParameter="">
                <relPosition x="3" y="20"/>
              </connectionPointOut>
            </leftPowerRail>
            <contact localId="38" negated="false" height="15" width="21">
              <position x="80" y="752"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="37">
                  <position x="80" y="760"/>
                  <position x="23" y="760"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>Done6</variable>
            </contact>
            <contact localId="39" negated="true" height="15" width="21">
              <position x="80" y="792"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="37">
                  <position x="80" y="800"/>
                  <position x="60" y="800"/>
                  <position x="60" y="760"/>
                  <position x="23" y="760"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>Started</variable>
            </contact>
            <contact localId="40" negated="false" height="15" width="21">
              <position x="80" y="832"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="37">
                  <position x="80" y="840"/>
                  <position x="60" y="840"/>
                  <position x="60" y="760"/>
                  <position x="23" y="760"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>Phase1</variable>
            </contact>
            <contact localId="41" negated="true" height="15" width="21">
              <position x="240" y="752"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="38">
                  <position x="240" y="760"/>
                  <position x="101" y="760"/>
                </connection>
                <connection refLocalId="39">
                  <position x="240" y="760"/>
                  <position x="220" y="760"/>
                  <position x="220" y="800"/>
                  <position x="101" y="800"/>
                </connection>
                <connection refLocalId="40">
                  <position x="240" y="760"/>
                  <position x="220" y="760"/>
                  <position x="220" y="840"/>
                  <position x="101" y="840"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>Done1</variable>
            </contact>
            <coil localId="42" negated="false" height="15" width="21">
              <position x="400" y="752"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="41">
                  <position x="400" y="760"/>
                  <position x="261" y="760"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>Phase1</variable>
            </coil>
            <rightPowerRail localId="43" height="40" width="3">
              <position x="560" y="740"/>
              <connectionPointIn>
                <relPosition x="0" y="20"/>
                <connection refLocalId="42">
                  <position x="560" y="760"/>
                  <position x="421" y="760"/>
                </connection>
              </connectionPointIn>
            </rightPowerRail>
            <leftPowerRail localId="44" height="40" width="3">
              <position x="20" y="900"/>
              <connectionPointOut formalParameter="">
                <relPosition x="3" y="20"/>
              </connectionPointOut>
            </leftPowerRail>
            <contact localId="45" negated="false" height="15" width="21">
              <position x="80" y="912"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="44">
                  <position x="80" y="920"/>
                  <position x="23" y="920"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>Done1</variable>
            </contact>
            <contact localId="46" negated="false" height="15" width="21">
              <position x="80" y="952"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="44">
                  <position x="80" y="960"/>
                  <position x="60" y="960"/>
                  <position x="60" y="920"/>
                  <position x="23" y="920"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>Phase2</variable>
            </contact>
            <contact localId="47" negated="true" height="15" width="21">
              <position x="240" y="912"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="45">
                  <position x="240" y="920"/>
                  <position x="101" y="920"/>
                </connection>
                <connection refLocalId="46">
                  <position x="240" y="920"/>
                  <position x="220" y="920"/>
                  <position x="220" y="960"/>
                  <position x="101" y="960"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>Done2</variable>
            </contact>
            <coil localId="48" negated="false" height="15" width="21">
              <position x="400" y="912"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="47">
                  <position x="400" y="920"/>
                  <position x="261" y="920"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>Phase2</variable>
            </coil>
            <rightPowerRail localId="49" height="40" width="3">
              <position x="560" y="900"/>
              <connectionPointIn>
                <relPosition x="0" y="20"/>
                <connection refLocalId="48">
                  <position x="560" y="920"/>
                  <position x="421" y="920"/>
                </connection>
              </connectionPointIn>
            </rightPowerRail>
            <leftPowerRail localId="50" height="40" width="3">
              <position x="20" y="1020"/>
              <connectionPointOut formalParameter="">
                <relPosition x="3" y="20"/>
              </connectionPointOut>
            </leftPowerRail>
            <contact localId="51" negated="false" height="15" width="21">
              <position x="80" y="1032"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="50">
                  <position x="80" y="1040"/>
                  <position x="23" y="1040"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>Done2</variable>
            </contact>
            <contact localId="52" negated="false" height="15" width="21">
              <position x="80" y="1072"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="50">
                  <position x="80" y="1080"/>
                  <position x="60" y="1080"/>
                  <position x="60" y="1040"/>
                  <position x="23" y="1040"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>Phase3</variable>
            </contact>
            <contact localId="53" negated="true" height="15" width="21">
              <position x="240" y="1032"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="51">
                  <position x="240" y="1040"/>
                  <position x="101" y="1040"/>
                </connection>
                <connection refLocalId="52">
                  <position x="240" y="1040"/>
                  <position x="220" y="1040"/>
                  <position x="220" y="1080"/>
                  <position x="101" y="1080"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>Done3</variable>
            </contact>
            <coil localId="54" negated="false" height="15" width="21">
              <position x="400" y="1032"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="53">
                  <position x="400" y="1040"/>
                  <position x="261" y="1040"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>Phase3</variable>
            </coil>
            <rightPowerRail localId="55" height="40" width="3">
              <position x="560" y="1020"/>
              <connectionPointIn>
                <relPosition x="0" y="20"/>
                <connection refLocalId="54">
                  <position x="560" y="1040"/>
                  <position x="421" y="1040"/>
                </connection>
              </connectionPointIn>
            </rightPowerRail>
            <leftPowerRail localId="56" height="40" width="3">
              <position x="20" y="1140"/>
              <connectionPointOut formalParameter="">
                <relPosition x="3" y="20"/>
              </connectionPointOut>
            </leftPowerRail>
            <contact localId="57" negated="false" height="15" width="21">
              <position x="80" y="1152"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="56">
                  <position x="80" y="1160"/>
                  <position x="23" y="1160"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>Done3</variable>
            </contact>
            <contact localId="58" negated="false" height="15" width="21">
              <position x="80" y="1192"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="56">
                  <position x="80" y="1200"/>
                  <position x="60" y="1200"/>
                  <position x="60" y="1160"/>
                  <position x="23" y="1160"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>Phase4</variable>
            </contact>
            <contact localId="59" negated="true" height="15" width="21">
              <position x="240" y="1152"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="57">
                  <position x="240" y="1160"/>
                  <position x="101" y="1160"/>
                </connection>
                <connection refLocalId="58">
                  <position x="240" y="1160"/>
                  <position x="220" y="1160"/>
                  <position x="220" y="1200"/>
                  <position x="101" y="1200"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>Done4</variable>
            </contact>
            <coil localId="60" negated="false" height="15" width="21">
              <position x="400" y="1152"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="59">
                  <position x="400" y="1160"/>
                  <position x="261" y="1160"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>Phase4</variable>
            </coil>
            <rightPowerRail localId="61" height="40" width="3">
              <position x="560" y="1140"/>
              <connectionPointIn>
                <relPosition x="0" y="20"/>
                <connection refLocalId="60">
                  <position x="560" y="1160"/>
                  <position x="421" y="1160"/>
                </connection>
              </connectionPointIn>
            </rightPowerRail>
            <leftPowerRail localId="62" height="40" width="3">
              <position x="20" y="1260"/>
              <connectionPointOut formalParameter="">
                <relPosition x="3" y="20"/>
              </connectionPointOut>
            </leftPowerRail>
            <contact localId="63" negated="false" height="15" width="21">
              <position x="80" y="1272"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="62">
                  <position x="80" y="1280"/>
                  <position x="23" y="1280"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>Done4</variable>
            </contact>
            <contact localId="64" negated="false" height="15" width="21">
              <position x="80" y="1312"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="62">
                  <position x="80" y="1320"/>
                  <position x="60" y="1320"/>
                  <position x="60" y="1280"/>
                  <position x="23" y="1280"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>Phase5</variable>
            </contact>
            <contact localId="65" negated="true" height="15" width="21">
              <position x="240" y="1272"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="63">
                  <position x="240" y="1280"/>
                  <position x="101" y="1280"/>
                </connection>
                <connection refLocalId="64">
                  <position x="240" y="1280"/>
                  <position x="220" y="1280"/>
                  <position x="220" y="1320"/>
                  <position x="101" y="1320"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>Done5</variable>
            </contact>
            <coil localId="66" negated="false" height="15" width="21">
              <position x="400" y="1272"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="65">
                  <position x="400" y="1280"/>
                  <position x="261" y="1280"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>Phase5</variable>
            </coil>
            <rightPowerRail localId="67" height="40" width="3">
              <position x="560" y="1260"/>
              <connectionPointIn>
                <relPosition x="0" y="20"/>
                <connection refLocalId="66">
                  <position x="560" y="1280"/>
                  <position x="421" y="1280"/>
                </connection>
              </connectionPointIn>
            </rightPowerRail>
            <leftPowerRail localId="68" height="40" width="3">
              <position x="20" y="1380"/>
              <connectionPointOut formalParameter="">
                <relPosition x="3" y="20"/>
              </connectionPointOut>
            </leftPowerRail>
            <contact localId="69" negated="false" height="15" width="21">
              <position x="80" y="1392"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="68">
                  <position x="80" y="1400"/>
                  <position x="23" y="1400"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>Done5</variable>
            </contact>
            <contact localId="70" negated="false" height="15" width="21">
              <position x="80" y="1432"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="68">
                  <position x="80" y="1440"/>
                  <position x="60" y="1440"/>
                  <position x="60" y="1400"/>
                  <position x="23" y="1400"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>Phase6</variable>
            </contact>
            <contact localId="71" negated="true" height="15" width="21">
              <position x="240" y="1392"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="69">
                  <position x="240" y="1400"/>
                  <position x="101" y="1400"/>
                </connection>
                <connection refLocalId="70">
                  <position x="240" y="1400"/>
                  <position x="220" y="1400"/>
                  <position x="220" y="1440"/>
                  <position x="101" y="1440"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>Done6</variable>
            </contact>
            <coil localId="72" negated="false" height="15" width="21">
              <position x="400" y="1392"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="71">
                  <position x="400" y="1400"/>
                  <position x="261" y="1400"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>Phase6</variable>
            </coil>
            <rightPowerRail localId="73" height="40" width="3">
              <position x="560" y="1380"/>
              <connectionPointIn>
                <relPosition x="0" y="20"/>
                <connection refLocalId="72">
                  <position x="560" y="1400"/>
                  <position x="421" y="1400"/>
                </connection>
              </connectionPointIn>
            </rightPowerRail>
            <leftPowerRail localId="74" height="40" width="3">
              <position x="20" y="1500"/>
              <connectionPointOut formalParameter="">
                <relPosition x="3" y="20"/>
              </connectionPointOut>
            </leftPowerRail>
            <contact localId="75" negated="true" height="15" width="21">
              <position x="80" y="1512"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="74">
                  <position x="80" y="1520"/>
                  <position x="23" y="1520"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>Started</variable>
            </contact>
            <coil localId="76" negated="false" height="15" width="21" storage="set">
              <position x="240" y="1512"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="75">
                  <position x="240" y="1520"/>
                  <position x="101" y="1520"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>Started</variable>
            </coil>
            <rightPowerRail localId="77" height="40" width="3">
              <position x="400" y="1500"/>
              <connectionPointIn>
                <relPosition x="0" y="20"/>
                <connection refLocalId="76">
                  <position x="400" y="1520"/>
                  <position x="261" y="1520"/>
                </connection>
              </connectionPointIn>
            </rightPowerRail>
            <leftPowerRail localId="78" height="40" width="3">
              <position x="20" y="1580"/>
              <connectionPointOut formalParameter="">
                <relPosition x="3" y="20"/>
              </connectionPointOut>
            </leftPowerRail>
            <contact localId="79" negated="false" height="15" width="21">
              <position x="80" y="1592"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="78">
                  <position x="80" y="1600"/>
                  <position x="23" y="1600"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>Button</variable>
            </contact>
            <contact localId="80" negated="false" height="15" width="21">
              <position x="80" y="1632"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="78">
                  <position x="80" y="1640"/>
                  <position x="60" y="1640"/>
                  <position x="60" y="1600"/>
                  <position x="23" y="1600"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>Request</variable>
            </contact>
            <contact localId="81" negated="true" height="15" width="21">
              <position x="240" y="1592"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="79">
                  <position x="240" y="1600"/>
                  <position x="101" y="1600"/>
                </connection>
                <connection refLocalId="80">
                  <position x="240" y="1600"/>
                  <position x="220" y="1600"/>
                  <position x="220" y="1640"/>
                  <position x="101" y="1640"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>Done6</variable>
            </contact>
            <coil localId="82" negated="false" height="15" width="21">
              <position x="400" y="1592"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="81">
                  <position x="400" y="1600"/>
                  <position x="261" y="1600"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>Request</variable>
            </coil>
            <rightPowerRail localId="83" height="40" width="3">
              <position x="560" y="1580"/>
              <connectionPointIn>
                <relPosition x="0" y="20"/>
                <connection refLocalId="82">
                  <position x="560" y="1600"/>
                  <position x="421" y="1600"/>
                </connection>
              </connectionPointIn>
            </rightPowerRail>
            <leftPowerRail localId="84" height="40" width="3">
              <position x="20" y="1700"/>
              <connectionPointOut formalParameter="">
                <relPosition x="3" y="20"/>
              </connectionPointOut>
            </leftPowerRail>
            <contact localId="85" negated="false" height="15" width="21">
              <position x="80" y="1712"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="84">
                  <position x="80" y="1720"/>
                  <position x="23" y="1720"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>Phase1</variable>
            </contact>
            <contact localId="86" negated="false" height="15" width="21">
              <position x="80" y="1752"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="84">
                  <position x="80" y="1760"/>
                  <position x="60" y="1760"/>
                  <position x="60" y="1720"/>
                  <position x="23" y="1720"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>Phase6</variable>
            </contact>
            <contact localId="87" negated="false" height="15" width="21">
              <position x="240" y="1752"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="86">
                  <position x="240" y="1760"/>
                  <position x="101" y="1760"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>CarWaiting</variable>
            </contact>
            <coil localId="88" negated="false" height="15" width="21">
              <position x="400" y="1712"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="85">
                  <position x="400" y="1720"/>
                  <position x="101" y="1720"/>
                </connection>
                <connection refLocalId="87">
                  <position x="400" y="1720"/>
                  <position x="380" y="1720"/>
                  <position x="380" y="1760"/>
                  <position x="261" y="1760"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>MainGreen</variable>
            </coil>
            <rightPowerRail localId="89" height="40" width="3">
              <position x="560" y="1700"/>
              <connectionPointIn>
                <relPosition x="0" y="20"/>
                <connection refLocalId="88">
                  <position x="560" y="1720"/>
                  <position x="421" y="1720"/>
                </connection>
              </connectionPointIn>
            </rightPowerRail>
            <leftPowerRail localId="90" height="40" width="3">
              <position x="20" y="1820"/>
              <connectionPointOut formalParameter="">
                <relPosition x="3" y="20"/>
              </connectionPointOut>
            </leftPowerRail>
            <contact localId="91" negated="false" height="15" width="21">
              <position x="80" y="1832"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="90">
                  <position x="80" y="1840"/>
                  <position x="23" y="1840"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>Phase2</variable>
            </contact>
            <coil localId="92" negated="false" height="15" width="21">
              <position x="240" y="1832"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="91">
                  <position x="240" y="1840"/>
                  <position x="101" y="1840"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>MainAmber</variable>
            </coil>
            <rightPowerRail localId="93" height="40" width="3">
              <position x="400" y="1820"/>
              <connectionPointIn>
                <relPosition x="0" y="20"/>
                <connection refLocalId="92">
                  <position x="400" y="1840"/>
                  <position x="261" y="1840"/>
                </connection>
              </connectionPointIn>
            </rightPowerRail>
            <leftPowerRail localId="94" height="40" width="3">
              <position x="20" y="1900"/>
              <connectionPointOut formalParameter="">
                <relPosition x="3" y="20"/>
              </connectionPointOut>
            </leftPowerRail>
            <contact localId="95" negated="true" height="15" width="21">
              <position x="80" y="1912"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="94">
                  <position x="80" y="1920"/>
                  <position x="23" y="1920"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>MainGreen</variable>
            </contact>
            <contact localId="96" negated="true" height="15" width="21">
              <position x="240" y="1912"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="95">
                  <position x="240" y="1920"/>
                  <position x="101" y="1920"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>MainAmber</variable>
            </contact>
            <coil localId="97" negated="false" height="15" width="21">
              <position x="400" y="1912"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="96">
                  <position x="400" y="1920"/>
                  <position x="261" y="1920"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>MainRed</variable>
            </coil>
            <rightPowerRail localId="98" height="40" width="3">
              <position x="560" y="1900"/>
              <connectionPointIn>
                <relPosition x="0" y="20"/>
                <connection refLocalId="97">
                  <position x="560" y="1920"/>
                  <position x="421" y="1920"/>
                </connection>
              </connectionPointIn>
            </rightPowerRail>
            <leftPowerRail localId="99" height="40" width="3">
              <position x="20" y="1980"/>
              <connectionPointOut formalParameter="">
                <relPosition x="3" y="20"/>
              </connectionPointOut>
            </leftPowerRail>
            <contact localId="100" negated="false" height="15" width="21">
              <position x="80" y="1992"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="99">
                  <position x="80" y="2000"/>
                  <position x="23" y="2000"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>Phase4</variable>
            </contact>
            <coil localId="101" negated="false" height="15" width="21">
              <position x="240" y="1992"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="100">
                  <position x="240" y="2000"/>
                  <position x="101" y="2000"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>SideGreen</variable>
            </coil>
            <rightPowerRail localId="102" height="40" width="3">
              <position x="400" y="1980"/>
              <connectionPointIn>
                <relPosition x="0" y="20"/>
                <connection refLocalId="101">
                  <position x="400" y="2000"/>
                  <position x="261" y="2000"/>
                </connection>
              </connectionPointIn>
            </rightPowerRail>
            <leftPowerRail localId="103" height="40" width="3">
              <position x="20" y="2060"/>
              <connectionPointOut formalParameter="">
                <relPosition x="3" y="20"/>
              </connectionPointOut>
            </leftPowerRail>
            <contact localId="104" negated="false" height="15" width="21">
              <position x="80" y="2072"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="103">
                  <position x="80" y="2080"/>
                  <position x="23" y="2080"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>Phase5</variable>
            </contact>
            <coil localId="105" negated="false" height="15" width="21">
              <position x="240" y="2072"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="104">
                  <position x="240" y="2080"/>
                  <position x="101" y="2080"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>SideAmber</variable>
            </coil>
            <rightPowerRail localId="106" height="40" width="3">
              <position x="400" y="2060"/>
              <connectionPointIn>
                <relPosition x="0" y="20"/>
                <connection refLocalId="105">
                  <position x="400" y="2080"/>
                  <position x="261" y="2080"/>
                </connection>
              </connectionPointIn>
            </rightPowerRail>
            <leftPowerRail localId="107" height="40" width="3">
              <position x="20" y="2140"/>
              <connectionPointOut formalParameter="">
                <relPosition x="3" y="20"/>
              </connectionPointOut>
            </leftPowerRail>
            <contact localId="108" negated="true" height="15" width="21">
              <position x="80" y="2152"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="107">
                  <position x="80" y="2160"/>
                  <position x="23" y="2160"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>SideGreen</variable>
            </contact>
            <contact localId="109" negated="true" height="15" width="21">
              <position x="240" y="2152"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="108">
                  <position x="240" y="2160"/>
                  <position x="101" y="2160"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>SideAmber</variable>
            </contact>
            <coil localId="110" negated="false" height="15" width="21">
              <position x="400" y="2152"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="109">
                  <position x="400" y="2160"/>
                  <position x="261" y="2160"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>SideRed</variable>
            </coil>
            <rightPowerRail localId="111" height="40" width="3">
              <position x="560" y="2140"/>
              <connectionPointIn>
                <relPosition x="0" y="20"/>
                <connection refLocalId="110">
                  <position x="560" y="2160"/>
                  <position x="421" y="2160"/>
                </connection>
              </connectionPointIn>
            </rightPowerRail>
            <leftPowerRail localId="112" height="40" width="3">
              <position x="20" y="2220"/>
              <connectionPointOut formalParameter="">
                <relPosition x="3" y="20"/>
              </connectionPointOut>
            </leftPowerRail>
            <contact localId="113" negated="false" height="15" width="21">
              <position x="80" y="2232"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="112">
                  <position x="80" y="2240"/>
                  <position x="23" y="2240"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>Phase6</variable>
            </contact>
            <contact localId="114" negated="false" height="15" width="21">
              <position x="240" y="2232"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="113">
                  <position x="240" y="2240"/>
                  <position x="101" y="2240"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>Request</variable>
            </contact>
            <coil localId="115" negated="false" height="15" width="21">
              <position x="400" y="2232"/>
              <connectionPointIn>
                <relPosition x="0" y="8"/>
                <connection refLocalId="114">
                  <position x="400" y="2240"/>
                  <position x="261" y="2240"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="21" y="8"/>
              </connectionPointOut>
              <variable>WalkGreen</variable>
            </coil>
            <rightPowerRail localId="116" height="40" width="3">
              <position x="560" y="2220"/>
              <connectionPointIn>
                <relPosition x="0" y="20"/>
                <connection refLocalId="115">
                  <position x="560" y="2240"/>
                  <position x="421" y="2240"/>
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
            <pouInstance name="instance0" typeName="junction"/>
          </task>
        </resource>
      </configuration>
    </configurations>
  </instances>
</project>
