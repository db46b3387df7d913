extends Resource
## A rival's ping.

@export var radius := 1.0
@export var loudness := 1.0

var position := Vector3.ZERO
