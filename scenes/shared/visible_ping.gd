@tool
class_name VisiblePing
extends Ping
## A ping whose pulses the demos draw as rings on the ground.

@export var color := Color.WHITE
