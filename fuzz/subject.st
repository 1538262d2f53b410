TYPE Mode : (Idle, Busy); END_TYPE
PROGRAM Main
VAR_INPUT a, b : BOOL; n : INT; r : REAL; d : TIME; m : Mode; END_VAR
VAR_OUTPUT p, q : BOOL; x : INT; w : WORD; END_VAR
VAR t : TON; k : INT := 3; list : ARRAY[1..3] OF SINT; END_VAR
VAR RETAIN kept : BOOL; END_VAR
t(IN := a, PT := T#50ms);
p := t.Q AND m = Busy;
//#ASSERT NOT p : quiet
q := r > 1.5 OR d > T#1s OR kept;
IF b THEN x := (x + k) MOD 7; list[2] := 1; w.3 := a; END_IF;
END_PROGRAM
