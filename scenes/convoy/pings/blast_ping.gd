@tool
class_name BlastPing
extends VisiblePing
## An explosion.

## At its centre; attenuation scales it.
@export var damage := 80
