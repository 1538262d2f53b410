PROGRAM pump_rotation
VAR_INPUT Demand : BOOL; END_VAR
VAR_OUTPUT Pump : ARRAY[0..3] OF BOOL; END_VAR
VAR Lead, i : INT; T : TON; Gap : ARRAY[0..3] OF TOF; END_VAR
T(IN := Demand AND NOT T.Q, PT := T#1h);
IF T.Q THEN Lead := (Lead + 1) MOD 4; END_IF;
FOR i := 0 TO 3 DO Gap[i](IN := Demand AND Lead = i, PT := T#20s);
Pump[i] := Gap[i].Q; END_FOR;
END_PROGRAM
