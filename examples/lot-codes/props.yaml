properties:
  - id: NeverReserved
    kind: invariant
    expression: Code <> 615934122
    description: The reserved code is never issued.
