PROGRAM running_hours
VAR_INPUT Run, Rst : BOOL; END_VAR
VAR_OUTPUT Due, Late : BOOL; END_VAR
VAR Acc : TIME; Cnt : DINT; END_VAR
IF Rst THEN Acc := T#0s; Cnt := 0; ELSIF Run AND NOT Late THEN Acc := Acc + T#10ms; Cnt := Cnt + 1; END_IF;
Due := Acc >= T#50m; Late := Cnt >= 360000;
END_PROGRAM
