parameters: [Secs]
assume: ['Secs >= 20 AND Secs <= 600']
properties:
  - { id: safe_1, kind: invariant, expression: 'Trip -> Warn' }
  - { id: safe_2, kind: invariant, expression: 'Trip -> HELD(Warn, T#9s)' }
  - { id: violated_3, kind: invariant, expression: 'Trip -> HELD(A, T#100s)' }
  - { id: violated_4, kind: invariant, expression: 'NOT HELD(Trip,T#1s)' }
