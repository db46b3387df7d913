@tool
extends RefCounted
## The pings that were emitted on other threads, and wait for a step to take them in.

## Each with the instance id of the node whose place it takes, or zero. Only the methods change it.
var waiting: Dictionary[Ping, int] = {}

var _lock := Mutex.new()


## Returns whether fewer than [param most] were waiting; only then is [param make_ready] called.
func add(ping: Ping, node_id: int, most: int, make_ready: Callable) -> bool:
	_lock.lock()
	var has_room := waiting.size() < most
	if has_room:
		make_ready.call()
		waiting[ping] = node_id
	_lock.unlock()
	return has_room


func erase(ping: Ping) -> void:
	_lock.lock()
	waiting.erase(ping)
	_lock.unlock()


func all() -> Array:
	_lock.lock()
	var pings := waiting.keys()
	_lock.unlock()
	return pings


func take() -> Dictionary[Ping, int]:
	_lock.lock()
	var taken := waiting
	waiting = {}
	_lock.unlock()
	return taken
