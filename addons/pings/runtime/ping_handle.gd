@tool
class_name PingHandle
extends RefCounted
## What [code]on[/code] and [code]forward_to[/code] return, so that they can be undone.
##
## You needn't keep it: they last until their listener or responder is freed.

var _undo: Callable


## Undoes it. Doing so twice is harmless.
func remove() -> void:
	if _undo.is_valid():
		_undo.call()
