@tool
extends RefCounted
## The addon's version. It only talks to a [code]pings_py[/code] of exactly the same one.

const VERSION := "0.6.0"


## Returns why an engine of that version can't be used, or an empty string if it can.
static func mismatch(engine_version: String) -> String:
	if engine_version == VERSION:
		return ""
	return "it has godot-pings %s, but this addon is %s" % [engine_version, VERSION]
