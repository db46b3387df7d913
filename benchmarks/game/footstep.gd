@tool
extends Ping

@export var loudness := 1.0
