properties:
  - { id: violated_1, kind: invariant, expression: 'NOT Pump[3]' }
  - { id: safe_2, kind: invariant, expression: 'NOT (Pump[0] AND Pump[2])' }
  - { id: violated_3, kind: invariant, expression: 'NOT (Pump[0] AND Pump[3])' }
  - { id: safe_4, kind: invariant, expression: 'NOT HELD(Pump[0] AND Pump[1], T#21s)' }
