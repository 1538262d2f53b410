properties:
  - id: BothHands
    kind: invariant
    expression: Ram -> LeftHand AND RightHand
    description: The ram moves only with both hands on the buttons.
  - id: NoTieDown
    kind: absence
    expression: Ram AND PREV(HELD(LeftHand AND NOT RightHand, T#1s))
    description: A button that is held down alone does not arm the press.
  - id: CanPress
    kind: reachable
    expression: Ram
    description: The press can be worked.
