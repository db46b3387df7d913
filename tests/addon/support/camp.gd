extends "stage.gd"
## A stage with builders for objects that sleep.

const Part := preload("part.gd")
const Condition := PingComponent.Condition
const Reason := PingActivator3D.WakeReason

var calls := []


## A node with an activator, which is its child "Activator".
func add_sleeper(at := Vector3.ZERO, properties := {}) -> Node3D:
	var guard: Node3D = add(Node3D.new(), {name = "Guard", position = at})
	add(PingActivator3D.new(), properties.merged({name = "Activator"}), guard)
	return guard


func add_part(label: String, parent: Node, properties := {}) -> Part:
	return add(Part.new(), properties.merged({name = label, calls = calls}), parent)


func add_observer(at := Vector3.ZERO, radius := 10.0) -> PingObserver3D:
	return add(PingObserver3D.new(), {position = at, radius = radius})


## Steps, and returns the callbacks since the last call.
func tick(dt := 0.1) -> Array:
	Pings.step(dt)
	return take_calls()


func take_calls() -> Array:
	var made := calls.duplicate()
	calls.clear()
	return made
