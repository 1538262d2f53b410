properties:
  - id: Interlock
    kind: mutual_exclusion
    variables: [Fwd, Rev]
    description: The two contactors never close together.
  - id: StopWins
    kind: invariant
    expression: Stop -> NOT Running
    description: The stop button always stops the motor.
  - id: CanReverse
    kind: reachable
    expression: Rev
    description: The motor can run in reverse.
