@tool
class_name PingExplanation
extends RefCounted
## Why a listener did or didn't get a pulse. Print it to read it.

## Whether any of the listener's handlers was called.
var delivered := false
## [code]"delivered"[/code], or what decided, such as [code]"range"[/code].
var reason := ""
## The same as a sentence.
var text := ""
## By how much a measured gate passed (above 0) or failed (below 0), in that gate's unit; or NAN.
var margin := NAN


func _to_string() -> String:
	return text
