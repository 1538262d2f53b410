FUNCTION_BLOCK Deb
VAR_INPUT I : BOOL; D : TIME; END_VAR
VAR_OUTPUT Q : BOOL; END_VAR
VAR a : TON; b : TOF; END_VAR
a(IN := I, PT := D);
b(IN := a.Q, PT := D);
Q := b.Q;
END_FUNCTION_BLOCK

FUNCTION_BLOCK Motor
VAR_INPUT Cmd, Fb, Rst : BOOL; END_VAR
VAR_OUTPUT Out, Fault, Up : BOOL; END_VAR
VAR d : Deb; sup, warm : TON; cool : TOF; END_VAR
d(I := Fb, D := T#500ms);
sup(IN := Out AND NOT d.Q, PT := T#5s);
IF sup.Q THEN Fault := TRUE; ELSIF Rst THEN Fault := FALSE; END_IF;
Out := Cmd AND NOT Fault AND (Out OR NOT cool.Q);
cool(IN := Out, PT := T#2m);
warm(IN := Out AND d.Q, PT := T#20s);
Up := warm.Q;
END_FUNCTION_BLOCK

PROGRAM motor_cascade
VAR_INPUT Go, Rst, F1, F2, F3, F4, F5, F6 : BOOL; END_VAR
VAR_OUTPUT Ready, Alarm : BOOL; END_VAR
VAR m1, m2, m3, m4, m5, m6 : Motor; END_VAR
m1(Cmd := Go, Fb := F1, Rst := Rst);
m2(Cmd := m1.Up, Fb := F2, Rst := Rst);
m3(Cmd := m2.Up, Fb := F3, Rst := Rst);
m4(Cmd := m3.Up, Fb := F4, Rst := Rst);
m5(Cmd := m4.Up, Fb := F5, Rst := Rst);
m6(Cmd := m5.Up, Fb := F6, Rst := Rst);
Ready := m6.Up; Alarm := m1.Fault OR m2.Fault OR m3.Fault OR m4.Fault OR m5.Fault OR m6.Fault;
END_PROGRAM
