properties:
  - { id: safe_1, kind: invariant, expression: 'Trip -> Service' }
  - { id: violated_2, kind: invariant, expression: 'NOT Service' }
  - { id: violated_3, kind: invariant, expression: 'NOT Trip' }
  - { id: safe_4, kind: invariant, expression: 'Secs.CV <= 60' }
