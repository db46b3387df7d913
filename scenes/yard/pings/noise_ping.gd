@tool
class_name NoisePing
extends VisiblePing
## Anything that a guard can hear.

## What a guard would call it, such as "footsteps".
@export var description := "a noise"
