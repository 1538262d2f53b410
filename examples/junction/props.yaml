properties:
  - id: OneGreen
    kind: mutual_exclusion
    variables: [MainGreen, SideGreen, WalkGreen]
    description: Only one green shows at a time.
  - id: OneRed
    kind: invariant
    expression: MainRed OR SideRed
    description: One road always has red.
