PROGRAM service_meter
VAR_INPUT Run, Ack : BOOL; END_VAR
VAR_OUTPUT Service, Trip : BOOL; END_VAR
VAR Tick : TON; Secs, Mins : CTU; END_VAR
Tick(IN := Run AND NOT Tick.Q, PT := T#1s);
Secs(CU := Tick.Q, R := Secs.Q OR Ack, PV := 60);
Mins(CU := Secs.Q, R := Ack, PV := 30);
Service := Mins.CV >= 20; Trip := Mins.Q;
END_PROGRAM
