PROGRAM Main
VAR_INPUT Asked, Extra, Weight : INT; Key : DINT; END_VAR
VAR AtLeastOne, Parts, Load : INT; Count : DINT; END_VAR
IF Asked >= 1 THEN AtLeastOne := Asked; ELSE AtLeastOne := 1; END_IF;
Parts := REAL_TO_INT(MAX(INT_TO_REAL(AtLeastOne), 0.5));
Load := (Parts + Extra) * Weight;
IF Load < 5 * Weight AND Key = 7 * Count + 12345 THEN Count := Count + 1; END_IF;
END_PROGRAM
