properties:
  - id: OnePump
    kind: mutual_exclusion
    variables: [PumpA, PumpB]
    description: One pump runs at a time.
  - id: StandbyRuns
    kind: reachable
    expression: PumpB
    description: The standby pump gets its turn.
  - id: DutyStuck
    kind: invariant
    expression: "!Duty"
    description: Duty never moves. A working station must refute this.
