extends Ping

@export var content: Variant
