PROGRAM preset_in_seconds
VAR_INPUT A : BOOL; END_VAR
VAR_OUTPUT Warn, Trip : BOOL; END_VAR
VAR T1, T2 : TON; Secs : DINT := 30; END_VAR
T1(IN := A, PT := T#1s * Secs);
T2(IN := A, PT := T#1s * Secs + T#10s);
Warn := T1.Q; Trip := T2.Q;
END_PROGRAM
