@tool
extends RefCounted
## The body of each made script's [code]_init[/code]. Here a project's warnings don't apply to it.

const _PingFields := preload("../tables/ping_fields.gd")


static func give_to(ping: Ping) -> void:
	var defaults: Dictionary = ping.get_script().get_meta(&"defaults").duplicate(true)
	for field: String in defaults:
		_PingFields.assign(ping, field, defaults[field])
