assume:
  - Raw >= 0 AND Raw <= 27648
properties:
  - id: NoOverflow
    kind: absence
    subtype: overflow
    description: Every result fits its variable.
  - id: AlarmSounds
    kind: invariant
    expression: Raw >= 26000 -> HighAlarm
    description: A nearly full tank raises the alarm.
