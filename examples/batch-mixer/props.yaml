assume:
  - NOT (Full AND Empty)
properties:
  - id: StillWhenIdle
    kind: absence
    expression: Idle.X AND Agitator
    description: The agitator stands still between batches.
  - id: OneValve
    kind: mutual_exclusion
    variables: [Inlet, Outlet]
    description: The vessel never fills and drains at once.
