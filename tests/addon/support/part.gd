extends PingComponent
## Notes each callback in a list that it shares with the test.

var calls := []
var on_update := Callable()


func _update_slot(slot: int, _delta: float) -> void:
	calls.append("%s %d" % [name, slot])
	if on_update:
		on_update.call()


func _pre_physics_process(_delta: float) -> void:
	calls.append("%s early" % name)


func _activation_changed(active: bool) -> void:
	calls.append("%s %s" % [name, "wakes" if active else "sleeps"])


func _ai_changed(active: bool) -> void:
	calls.append("%s AI %s" % [name, "on" if active else "off"])
