@tool
extends Ping

@export var contents: Variant
