PROGRAM star_delta
VAR_INPUT Start, Stop : BOOL; Sp : TIME; END_VAR
VAR_OUTPUT Star, Delta, Main : BOOL; END_VAR
VAR T1, T2 : TON; Pt : TIME := T#5s; END_VAR
IF NOT Main THEN Pt := LIMIT(T#5s, Sp, T#60s);
END_IF;
Main := (Start OR Main) AND NOT Stop;
T1(IN := Main, PT := Pt);
T2(IN := T1.Q, PT := T#100ms);
Star := Main AND NOT T1.Q; Delta := T2.Q;
END_PROGRAM
