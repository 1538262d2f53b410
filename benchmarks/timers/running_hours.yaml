properties:
  - { id: violated_1, kind: invariant, expression: 'NOT Due' }
  - { id: violated_2, kind: invariant, expression: 'NOT Late' }
  - { id: safe_3, kind: invariant, expression: 'Late -> Due' }
  - { id: safe_4, kind: invariant, expression: 'Cnt <= 360000' }
