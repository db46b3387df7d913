@tool
extends PingSound

@export var loudness := 1.0
