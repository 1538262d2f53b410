properties:
  - id: ScanEnds
    kind: termination
    description: Every scan ends.
  - id: OneValve
    kind: mutual_exclusion
    variables: [MV1, MV2]
    description: The two valves are never open together.
