@tool
class_name NoisePing
extends PingSound
## Anything that a guard can hear, such as a footstep.

## Of the ring that shows how far it carries.
@export var color := Color.WHITE
