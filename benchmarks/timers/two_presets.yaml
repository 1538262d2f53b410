parameters: [Pw, Pt]
assume: ['Pw >= T#20s AND Pw < Pt AND Pt <= T#10m']
properties:
  - { id: safe_1, kind: invariant, expression: 'Trip -> Warn' }
  - { id: safe_2, kind: invariant, expression: 'Warn -> HELD(A, T#20s)' }
  - { id: violated_3, kind: invariant, expression: 'Warn -> HELD(A, T#21s)' }
  - { id: violated_4, kind: invariant, expression: 'NOT Trip' }
  - { id: safe_5, kind: response, trigger: A, response: Trip, within: T#10m }
