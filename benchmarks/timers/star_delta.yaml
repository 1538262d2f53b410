properties:
  - { id: safe_1, kind: invariant, expression: 'NOT (Star AND Delta)' }
  - { id: safe_2, kind: invariant, expression: 'Delta -> HELD(Main, T#5s)' }
  - { id: violated_3, kind: invariant, expression: 'Delta -> HELD(Main, T#6s)' }
  - { id: safe_4, kind: response, trigger: Main, response: Delta, within: T#61s }
  - { id: violated_5, kind: response, trigger: Main, response: Delta, within: T#59s }
