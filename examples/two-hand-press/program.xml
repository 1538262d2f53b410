<?xml version='1.0' encoding='utf-8'?>
<project xmlns:xhtml="http://www.w3.org/1999/xhtml" xmlns="http://www.plcopen.org/xml/tc6_0201">
  <fileHeader companyName="none" productName="two_hand_press" productVersion="1" creationDateTime="2000-01-01T00:00:00"/>
  <contentHeader name="two_hand_press">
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
      <pou name="two_hand_press" pouType="program">
        <interface>
          <inputVars>
            <variable name="LeftHand">
              <type>
                <BOOL/>
              </type>
            </variable>
            <variable name="RightHand">
              <type>
                <BOOL/>
              </type>
            </variable>
          </inputVars>
          <outputVars>
            <variable name="Ram">
              <type>
                <BOOL/>
              </type>
            </variable>
            <variable name="TiedDown">
              <type>
                <BOOL/>
              </type>
            </variable>
          </outputVars>
          <localVars>
            <variable name="OneHand">
              <type>
                <derived name="TON"/>
              </type>
            </variable>
            <variable name="Late">
              <type>
                <derived name="SR"/>
              </type>
            </variable>
          </localVars>
        </interface>
        <body>
          <FBD>
            <inVariable localId="1" negated="false" height="30" width="90">
              <position x="20" y="55"/>
              <connectionPointOut>
                <relPosition x="90" y="15"/>
              </connectionPointOut>
              <expression>LeftHand</expression>
            </inVariable>
            <inVariable localId="2" negated="false" height="30" width="90">
              <position x="20" y="95"/>
              <connectionPointOut>
                <relPosition x="90" y="15"/>
              </connectionPointOut>
              <expression>RightHand</expression>
            </inVariable>
            <block localId="3" typeName="XOR" height="90" width="80">
              <position x="160" y="40"/>
              <inputVariables>
                <variable formalParameter="IN1">
                  <connectionPointIn>
                    <relPosition x="0" y="30"/>
                    <connection refLocalId="1">
                      <position x="160" y="70"/>
                      <position x="110" y="70"/>
                    </connection>
                  </connectionPointIn>
                </variable>
                <variable formalParameter="IN2">
                  <connectionPointIn>
                    <relPosition x="0" y="70"/>
                    <connection refLocalId="2">
                      <position x="160" y="110"/>
                      <position x="110" y="110"/>
                    </connection>
                  </connectionPointIn>
                </variable>
              </inputVariables>
              <inOutVariables/>
              <outputVariables>
                <variable formalParameter="OUT">
                  <connectionPointOut>
                    <relPosition x="80" y="30"/>
                  </connectionPointOut>
                </variable>
              </outputVariables>
            </block>
            <inVariable localId="4" negated="false" height="30" width="90">
              <position x="270" y="95"/>
              <connectionPointOut>
                <relPosition x="90" y="15"/>
              </connectionPointOut>
              <expression>T#500ms</expression>
            </inVariable>
            <block localId="5" typeName="TON" instanceName="OneHand" height="90" width="80">
              <position x="400" y="40"/>
              <inputVariables>
                <variable formalParameter="IN">
                  <connectionPointIn>
                    <relPosition x="0" y="30"/>
                    <connection refLocalId="3" formalParameter="OUT">
                      <position x="400" y="70"/>
                      <position x="240" y="70"/>
                    </connection>
                  </connectionPointIn>
                </variable>
                <variable formalParameter="PT">
                  <connectionPointIn>
                    <relPosition x="0" y="70"/>
                    <connection refLocalId="4">
                      <position x="400" y="110"/>
                      <position x="360" y="110"/>
                    </connection>
                  </connectionPointIn>
                </variable>
              </inputVariables>
              <inOutVariables/>
              <outputVariables>
                <variable formalParameter="Q">
                  <connectionPointOut>
                    <relPosition x="80" y="30"/>
                  </connectionPointOut>
                </variable>
                <variable formalParameter="ET">
                  <connectionPointOut>
                    <relPosition x="80" y="70"/>
                  </connectionPointOut>
                </variable>
              </outputVariables>
            </block>
            <inVariable localId="6" negated="false" height="30" width="90">
              <position x="270" y="175"/>
              <connectionPointOut>
                <relPosition x="90" y="15"/>
              </connectionPointOut>
              <expression>LeftHand</expression>
            </inVariable>
            <inVariable localId="7" negated="false" height="30" width="90">
              <position x="270" y="215"/>
              <connectionPointOut>
                <relPosition x="90" y="15"/>
              </connectionPointOut>
              <expression>RightHand</expression>
            </inVariable>
            <block localId="8" typeName="OR" height="90" width="80">
              <position x="400" y="160"/>
              <inputVariables>
                <variable formalParameter="IN1">
                  <connectionPointIn>
                    <relPosition x="0" y="30"/>
                    <connection refLocalId="6">
                      <position x="400" y="190"/>
                      <position x="360" y="190"/>
                    </connection>
                  </connectionPointIn>
                </variable>
                <variable formalParameter="IN2">
                  <connectionPointIn>
                    <relPosition x="0" y="70"/>
                    <connection refLocalId="7">
                      <position x="400" y="230"/>
                      <position x="360" y="230"/>
                    </connection>
                  </connectionPointIn>
                </variable>
              </inputVariables>
              <inOutVariables/>
              <outputVariables>
                <variable formalParameter="OUT">
                  <connectionPointOut>
                    <relPosition x="80" y="30"/>
                  </connectionPointOut>
                </variable>
              </outputVariables>
            </block>
            <block localId="9" typeName="SR" instanceName="Late" height="90" width="80">
              <position x="540" y="40"/>
              <inputVariables>
                <variable formalParameter="S1">
                  <connectionPointIn>
                    <relPosition x="0" y="30"/>
                    <connection refLocalId="5" formalParameter="Q">
                      <position x="540" y="70"/>
                      <position x="480" y="70"/>
                    </connection>
                  </connectionPointIn>
                </variable>
                <variable formalParameter="R" negated="true">
                  <connectionPointIn>
                    <relPosition x="0" y="70"/>
                    <connection refLocalId="8" formalParameter="OUT">
                      <position x="540" y="110"/>
                      <position x="520" y="110"/>
                      <position x="520" y="190"/>
                      <position x="480" y="190"/>
                    </connection>
                  </connectionPointIn>
                </variable>
              </inputVariables>
              <inOutVariables/>
              <outputVariables>
                <variable formalParameter="Q1">
                  <connectionPointOut>
                    <relPosition x="80" y="30"/>
                  </connectionPointOut>
                </variable>
              </outputVariables>
            </block>
            <outVariable localId="10" negated="false" height="30" width="90">
              <position x="660" y="55"/>
              <connectionPointIn>
                <relPosition x="0" y="15"/>
                <connection refLocalId="9" formalParameter="Q1">
                  <position x="660" y="70"/>
                  <position x="620" y="70"/>
                </connection>
              </connectionPointIn>
              <expression>TiedDown</expression>
            </outVariable>
            <inVariable localId="11" negated="false" height="30" width="90">
              <position x="20" y="315"/>
              <connectionPointOut>
                <relPosition x="90" y="15"/>
              </connectionPointOut>
              <expression>LeftHand</expression>
            </inVariable>
            <inVariable localId="12" negated="false" height="30" width="90">
              <position x="20" y="355"/>
              <connectionPointOut>
                <relPosition x="90" y="15"/>
              </connectionPointOut>
              <expression>RightHand</expression>
            </inVariable>
            <inVariable localId="13" negated="false" height="30" width="90">
              <position x="20" y="395"/>
              <connectionPointOut>
                <relPosition x="90" y="15"/>
              </connectionPointOut>
              <expression>TiedDown</expression>
            </inVariable>
            <block localId="14" typeName="AND" height="130" width="80">
              <position x="160" y="300"/>
              <inputVariables>
                <variable formalParameter="IN1">
                  <connectionPointIn>
                    <relPosition x="0" y="30"/>
                    <connection refLocalId="11">
                      <position x="160" y="330"/>
                      <position x="110" y="330"/>
                    </connection>
                  </connectionPointIn>
                </variable>
                <variable formalParameter="IN2">
                  <connectionPointIn>
                    <relPosition x="0" y="70"/>
                    <connection refLocalId="12">
                      <position x="160" y="370"/>
                      <position x="110" y="370"/>
                    </connection>
                  </connectionPointIn>
                </variable>
                <variable formalParameter="IN3" negated="true">
                  <connectionPointIn>
                    <relPosition x="0" y="110"/>
                    <connection refLocalId="13">
                      <position x="160" y="410"/>
                      <position x="110" y="410"/>
                    </connection>
                  </connectionPointIn>
                </variable>
              </inputVariables>
              <inOutVariables/>
              <outputVariables>
                <variable formalParameter="OUT">
                  <connectionPointOut>
                    <relPosition x="80" y="30"/>
                  </connectionPointOut>
                </variable>
              </outputVariables>
            </block>
            <outVariable localId="15" negated="false" height="30" width="90">
              <position x="280" y="315"/>
              <connectionPointIn>
                <relPosition x="0" y="15"/>
                <connection refLocalId="14" formalParameter="OUT">
                  <position x="280" y="330"/>
                  <position x="240" y="330"/>
                </connection>
              </connectionPointIn>
              <expression>Ram</expression>
            </outVariable>
          </FBD>
        </body>
      </pou>
    </pous>
  </types>
  <instances>
    <configurations>
      <configuration name="config0">
        <resource name="res0">
          <task name="task0" priority="0" interval="T#10ms">
            <pouInstance name="instance0" typeName="two_hand_press"/>
          </task>
        </resource>
      </configuration>
    </configurations>
  </instances>
</project>
