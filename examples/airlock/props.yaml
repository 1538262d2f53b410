properties:
  - id: OneDoor
    kind: mutual_exclusion
    variables: [UnlockInner, UnlockOuter]
    description: Only one door is unlocked at a time.
  - id: CanLeave
    kind: reachable
    expression: UnlockOuter
    description: The outer door can be unlocked.
