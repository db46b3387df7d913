extends "res://addons/pings/bridge/transport.gd"
## Stands between the autoload and its transport until [method remove].

signal exchanging

var count := 0

var _inner: RefCounted = Pings._host.wire.transport


func _init() -> void:
	Pings._host.wire.transport = self


func remove() -> void:
	Pings._host.wire.transport = _inner


func exchange(request: PackedByteArray) -> PackedByteArray:
	count += 1
	exchanging.emit()
	return _inner.exchange(request)
