properties:
  - id: CutOut
    kind: absence
    expression: Heater AND (DoorOpen OR Temperature >= 250)
    description: The heater is off when the door is open or the oven is too hot.
