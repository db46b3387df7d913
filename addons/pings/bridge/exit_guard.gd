@tool
extends RefCounted
## Closes the transports that are still open once the main loop and all its nodes are gone.
##
## A static variable or a reference cycle can keep one until Godot takes the scripts apart, and a
## script's thread that is still running then crashes the game.

const _ExitGuard := preload("exit_guard.gd")

const _META := &"_pings_exit_guard"

var _transports: Array[WeakRef] = []


## Safe from any thread, and before the main loop exists.
static func add(transport: RefCounted) -> void:
	_add.call_deferred(weakref(transport))


static func _add(transport: WeakRef) -> void:
	var loop := Engine.get_main_loop()
	if loop == null:
		return
	if not loop.has_meta(_META):
		loop.set_meta(_META, _ExitGuard.new())
	var guard: _ExitGuard = loop.get_meta(_META)
	guard._transports = guard._transports.filter(_is_alive)
	guard._transports.append(transport)


static func _is_alive(transport: WeakRef) -> bool:
	return transport.get_ref() != null


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		for transport in _transports:
			if transport.get_ref():
				transport.get_ref().close()
