properties:
  - id: NoGasInLockout
    kind: absence
    expression: Gas AND Lockout
    description: No gas flows in lockout.
  - id: AirFirst
    kind: invariant
    expression: Gas -> Fan AND AirFlow
    description: Gas needs proven air.
