PROGRAM two_presets
VAR_INPUT A : BOOL; END_VAR
VAR_OUTPUT Warn, Trip : BOOL; END_VAR
VAR T1, T2 : TON; Pw, Pt : TIME; END_VAR
T1(IN := A, PT := Pw);
T2(IN := A, PT := Pt);
Warn := T1.Q; Trip := T2.Q;
END_PROGRAM
