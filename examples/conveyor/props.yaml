properties:
  - id: HornFirst
    kind: precedence
    first: Horn
    then: Belt
    reset: PullCord
    description: The belt moves only after the horn.
  - id: FullWarning
    kind: invariant
    expression: Belt -> HELD(Run, T#3s)
    description: The warning lasts at least three seconds.
  - id: BeltStarts
    kind: response
    trigger: Start
    response: Belt
    within: T#4s
    latched: true
    unless: PullCord
    description: A press of Start moves the belt within four seconds.
