properties:
  - { id: violated_1, kind: invariant, expression: 'NOT Ready' }
  - { id: safe_2, kind: invariant, expression: 'NOT (Ready AND Alarm)' }
  - { id: safe_3, kind: invariant, expression: 'Ready -> HELD(Go, T#120s)' }
  - { id: violated_4, kind: invariant, expression: 'NOT (m6.Fault AND m1.Fault)' }
  - { id: safe_5, kind: invariant, expression: 'NOT HELD(m3.Out AND NOT F3, T#6s)' }
  - { id: violated_6, kind: invariant, expression: 'NOT HELD(m3.Out AND NOT F3, T#5200ms)' }
  - { id: safe_7, kind: invariant, expression: 'm2.Out -> HELD(m1.Out, T#20s)' }
