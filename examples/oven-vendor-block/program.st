PROGRAM oven
  VAR_INPUT
    Temperature : INT;
    DoorOpen : BOOL;
  END_VAR
  VAR_OUTPUT
    Heater : BOOL;
  END_VAR
  VAR
    Loop : PID_Pulse;
    WantsHeat : BOOL;
  END_VAR

  Loop(Setpoint := 180, Actual := Temperature, Pulse => WantsHeat);
  Heater := WantsHeat AND NOT DoorOpen AND Temperature < 250;
END_PROGRAM

CONFIGURATION Plant
  RESOURCE Cpu ON PLC
    TASK Cyclic(INTERVAL := T#10ms, PRIORITY := 0);
    PROGRAM Main WITH Cyclic : oven;
  END_RESOURCE
END_CONFIGURATION
