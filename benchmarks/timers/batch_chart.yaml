properties:
  - { id: safe_1, kind: invariant, expression: 'Heat -> Mix' }
  - { id: safe_2, kind: invariant, expression: 'Dose -> Heat' }
  - { id: violated_3, kind: invariant, expression: 'NOT Dump' }
  - { id: safe_4, kind: invariant, expression: 'NOT (Dump AND Mix)' }
  - { id: safe_5, kind: response, trigger: Heat, response: Dump, latched: true, within: T#21m }
  - { id: violated_6, kind: response, trigger: Heat, response: Dump, latched: true, within: T#20m }
