PROGRAM washer
VAR_INPUT Go, Full, Empty, Door : BOOL; END_VAR
VAR_OUTPUT Fill, Drain, Spin, Lock : BOOL; END_VAR
VAR S, N : INT; T : TON; Pt : TIME; Last : INT; END_VAR
CASE S OF 1: Pt := T#2m; 2: Pt := T#20m; 3: Pt := T#90s; 4: Pt := T#8m; 5: Pt := T#30s; ELSE Pt := T#1s; END_CASE;
T(IN := S = Last, PT := Pt);
Last := S;
CASE S OF
0: IF Go AND Door THEN S := 1; N := 0; END_IF;
1: IF Full THEN S := 2; ELSIF T.Q THEN S := 9; END_IF;
2: IF T.Q THEN S := 3; END_IF;
3: IF Empty THEN N := N + 1; IF N < 3 THEN S := 1; ELSE S := 4; END_IF; ELSIF T.Q THEN S := 9; END_IF;
4: IF T.Q THEN S := 5; END_IF;
5: IF T.Q THEN S := 0; END_IF;
END_CASE;
Fill := S = 1; Drain := S = 3 OR S = 4; Spin := S = 4; Lock := S > 0 AND S <> 9;
END_PROGRAM
