PROGRAM cam_timer
VAR_INPUT A, B : BOOL; END_VAR
VAR_OUTPUT V1, V2, V3, Horn : BOOL; END_VAR
VAR T : TON; Pu : TP; Of1 : TOF; END_VAR
T(IN := A AND NOT T.Q, PT := T#10m);
V1 := T.ET > T#0s AND T.ET < T#3m; V2 := T.ET >= T#3m AND T.ET < T#7m; V3 := T.ET >= T#7m;
Pu(IN := V3 AND B, PT := T#200s);
Of1(IN := V2, PT := T#30s);
Horn := Pu.Q;
END_PROGRAM
