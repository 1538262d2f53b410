PROGRAM airlock
  VAR_INPUT
    CallInner, CallOuter : BOOL;
    InnerShut, OuterShut : BOOL;
  END_VAR
  VAR_OUTPUT
    UnlockInner, UnlockOuter : BOOL;
  END_VAR

  LD   CallInner
  AND  OuterShut
  ANDN UnlockOuter
  ST   UnlockInner

  LD   CallOuter
  AND  InnerShut
  ANDN UnlockInner
  ST   UnlockOuter
END_PROGRAM

CONFIGURATION Plant
  RESOURCE Cpu ON PLC
    TASK Cyclic(INTERVAL := T#10ms, PRIORITY := 0);
    PROGRAM Main WITH Cyclic : airlock;
  END_RESOURCE
END_CONFIGURATION
