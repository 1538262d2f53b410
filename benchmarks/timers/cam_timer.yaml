properties:
  - { id: safe_1, kind: invariant, expression: 'NOT (V1 AND V2)' }
  - { id: violated_2, kind: invariant, expression: 'NOT (Horn AND V1)' }
  - { id: violated_3, kind: invariant, expression: 'NOT (Horn AND V2)' }
  - { id: safe_4, kind: invariant, expression: 'NOT HELD(Of1.Q AND NOT V2, T#31s)' }
  - { id: safe_5, kind: invariant, expression: 'NOT HELD(V2, T#241s)' }
  - { id: violated_6, kind: invariant, expression: 'NOT (Of1.Q AND V1)' }
