assume:
  - Asked >= 0 AND Asked <= 10
  - Extra >= 0 AND Extra <= 1
  - Weight >= 0 AND Weight <= 100
properties:
  - { id: Few, kind: invariant, expression: Count < 3 }
