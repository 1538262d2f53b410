properties:
  - { id: violated_1, kind: invariant, expression: 'NOT Spin' }
  - { id: safe_2, kind: invariant, expression: 'NOT HELD(Fill, T#121s)' }
  - { id: safe_3, kind: invariant, expression: 'NOT HELD(Spin, T#9m)' }
  - { id: violated_4, kind: invariant, expression: 'NOT HELD(Spin, T#7m)' }
  - { id: safe_5, kind: invariant, expression: 'N <= 3' }
  - { id: violated_6, kind: invariant, expression: 'NOT FALLING(Lock) OR S = 9' }
  - { id: safe_7, kind: invariant, expression: '(FALLING(Lock) AND S = 0) -> PREV(HELD(NOT Spin, T#29s))' }
