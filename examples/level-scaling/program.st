PROGRAM tank_level
  VAR_INPUT
    Raw : INT; (* 0 to 27648 from the analogue card *)
  END_VAR
  VAR_OUTPUT
    Percent : INT;
    HighAlarm : BOOL;
  END_VAR
  VAR
    Scaled : INT;
  END_VAR

  Scaled := Raw * 100;
  Percent := Scaled / 27648;

  IF Percent >= 90 THEN
    HighAlarm := TRUE;
  ELSIF Percent < 85 THEN
    HighAlarm := FALSE;
  END_IF;
END_PROGRAM

CONFIGURATION Plant
  RESOURCE Cpu ON PLC
    TASK Cyclic(INTERVAL := T#10ms, PRIORITY := 0);
    PROGRAM Main WITH Cyclic : tank_level;
  END_RESOURCE
END_CONFIGURATION
