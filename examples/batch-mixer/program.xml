<?xml version='1.0' encoding='utf-8'?>
<project xmlns:xhtml="http://www.w3.org/1999/xhtml" xmlns="http://www.plcopen.org/xml/tc6_0201">
  <fileHeader companyName="none" productName="batch_mixer" productVersion="1" creationDateTime="2000-01-01T00:00:00"/>
  <contentHeader name="batch_mixer">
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
      <pou name="batch_mixer" pouType="program">
        <interface>
          <inputVars>
            <variable name="Empty">
              <type>
                <BOOL/>
              </type>
            </variable>
            <variable name="Full">
              <type>
                <BOOL/>
              </type>
            </variable>
            <variable name="LidShut">
              <type>
                <BOOL/>
              </type>
            </variable>
            <variable name="Start">
              <type>
                <BOOL/>
              </type>
            </variable>
          </inputVars>
          <outputVars>
            <variable name="Agitator">
              <type>
                <BOOL/>
              </type>
            </variable>
            <variable name="Inlet">
              <type>
                <BOOL/>
              </type>
            </variable>
            <variable name="Outlet">
              <type>
                <BOOL/>
              </type>
            </variable>
          </outputVars>
        </interface>
        <body>
          <SFC>
            <step localId="1" name="Idle" initialStep="true" height="30" width="100">
              <position x="70" y="40"/>
              <connectionPointOut formalParameter="">
                <relPosition x="50" y="30"/>
              </connectionPointOut>
            </step>
            <transition localId="2" height="2" width="20">
              <position x="110" y="100"/>
              <connectionPointIn>
                <relPosition x="10" y="0"/>
                <connection refLocalId="1">
                  <position x="120" y="100"/>
                  <position x="120" y="70"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="10" y="2"/>
              </connectionPointOut>
              <condition>
                <inline name="">
                  <ST>
                    <xhtml:p>Start AND LidShut</xhtml:p>
                  </ST>
                </inline>
              </condition>
            </transition>
            <step localId="3" name="Fill" initialStep="false" height="30" width="100">
              <position x="70" y="130"/>
              <connectionPointIn>
                <relPosition x="50" y="0"/>
                <connection refLocalId="2">
                  <position x="120" y="130"/>
                  <position x="120" y="102"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut formalParameter="">
                <relPosition x="50" y="30"/>
              </connectionPointOut>
              <connectionPointOutAction formalParameter="">
                <relPosition x="100" y="15"/>
              </connectionPointOutAction>
            </step>
            <actionBlock localId="4" height="60" width="160">
              <position x="230" y="130"/>
              <connectionPointIn>
                <relPosition x="0" y="15"/>
                <connection refLocalId="3">
                  <position x="230" y="145"/>
                  <position x="170" y="145"/>
                </connection>
              </connectionPointIn>
              <action localId="0" qualifier="N">
                <relPosition x="0" y="0"/>
                <reference name="Inlet"/>
              </action>
              <action localId="0" qualifier="R">
                <relPosition x="0" y="0"/>
                <reference name="Agitator"/>
              </action>
            </actionBlock>
            <transition localId="5" height="2" width="20">
              <position x="110" y="210"/>
              <connectionPointIn>
                <relPosition x="10" y="0"/>
                <connection refLocalId="3">
                  <position x="120" y="210"/>
                  <position x="120" y="160"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="10" y="2"/>
              </connectionPointOut>
              <condition>
                <inline name="">
                  <ST>
                    <xhtml:p>Full</xhtml:p>
                  </ST>
                </inline>
              </condition>
            </transition>
            <step localId="6" name="Mix" initialStep="false" height="30" width="100">
              <position x="70" y="240"/>
              <connectionPointIn>
                <relPosition x="50" y="0"/>
                <connection refLocalId="5">
                  <position x="120" y="240"/>
                  <position x="120" y="212"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut formalParameter="">
                <relPosition x="50" y="30"/>
              </connectionPointOut>
              <connectionPointOutAction formalParameter="">
                <relPosition x="100" y="15"/>
              </connectionPointOutAction>
            </step>
            <actionBlock localId="7" height="30" width="160">
              <position x="230" y="240"/>
              <connectionPointIn>
                <relPosition x="0" y="15"/>
                <connection refLocalId="6">
                  <position x="230" y="255"/>
                  <position x="170" y="255"/>
                </connection>
              </connectionPointIn>
              <action localId="0" qualifier="S">
                <relPosition x="0" y="0"/>
                <reference name="Agitator"/>
              </action>
            </actionBlock>
            <transition localId="8" height="2" width="20">
              <position x="110" y="300"/>
              <connectionPointIn>
                <relPosition x="10" y="0"/>
                <connection refLocalId="6">
                  <position x="120" y="300"/>
                  <position x="120" y="270"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="10" y="2"/>
              </connectionPointOut>
              <condition>
                <inline name="">
                  <ST>
                    <xhtml:p>Mix.T &gt;= T#20s</xhtml:p>
                  </ST>
                </inline>
              </condition>
            </transition>
            <step localId="9" name="Drain" initialStep="false" height="30" width="100">
              <position x="70" y="330"/>
              <connectionPointIn>
                <relPosition x="50" y="0"/>
                <connection refLocalId="8">
                  <position x="120" y="330"/>
                  <position x="120" y="302"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut formalParameter="">
                <relPosition x="50" y="30"/>
              </connectionPointOut>
              <connectionPointOutAction formalParameter="">
                <relPosition x="100" y="15"/>
              </connectionPointOutAction>
            </step>
            <actionBlock localId="10" height="30" width="160">
              <position x="230" y="330"/>
              <connectionPointIn>
                <relPosition x="0" y="15"/>
                <connection refLocalId="9">
                  <position x="230" y="345"/>
                  <position x="170" y="345"/>
                </connection>
              </connectionPointIn>
              <action localId="0" qualifier="N">
                <relPosition x="0" y="0"/>
                <reference name="Outlet"/>
              </action>
            </actionBlock>
            <transition localId="11" height="2" width="20">
              <position x="110" y="390"/>
              <connectionPointIn>
                <relPosition x="10" y="0"/>
                <connection refLocalId="9">
                  <position x="120" y="390"/>
                  <position x="120" y="360"/>
                </connection>
              </connectionPointIn>
              <connectionPointOut>
                <relPosition x="10" y="2"/>
              </connectionPointOut>
              <condition>
                <inline name="">
                  <ST>
                    <xhtml:p>Empty</xhtml:p>
                  </ST>
                </inline>
              </condition>
            </transition>
            <jumpStep localId="12" targetName="Idle" height="13" width="12">
              <position x="114" y="420"/>
              <connectionPointIn>
                <relPosition x="6" y="0"/>
                <connection refLocalId="11">
                  <position x="120" y="420"/>
                  <position x="120" y="392"/>
                </connection>
              </connectionPointIn>
            </jumpStep>
          </SFC>
        </body>
      </pou>
    </pous>
  </types>
  <instances>
    <configurations>
      <configuration name="config0">
        <resource name="res0">
          <task name="task0" priority="0" interval="T#10ms">
            <pouInstance name="instance0" typeName="batch_mixer"/>
          </task>
        </resource>
      </configuration>
    </configurations>
  </instances>
</project>
