extends "res://tests/harness/suite.gd"
## A suite that steps by hand, with builders for small scenes.

const Blast := preload("blast.gd")
const Footstep := preload("footstep.gd")
const Stomp := preload("stomp.gd")

const FAR := Vector3(1000, 0, 0)

## The names of those who got a pulse, in order.
var heard := []


func before_each() -> void:
	Pings.auto_step = false


## Steps, and returns who got a pulse since the last call.
func step(dt := 0.1) -> Array:
	Pings.step(dt)
	return take_heard()


func take_heard() -> Array:
	var names := heard
	heard = []
	return names


## Emits a blast at the origin, and steps.
func blast(source: Object = null) -> Array:
	Pings.emit_at(Blast.new(), Vector3.ZERO, source)
	return step()


## A blast that pulses on every step.
func endless() -> Ping:
	return with(Blast.new(), {duration = INF})


func with(object: Object, properties: Dictionary) -> Variant:
	for property in properties:
		assert(property in object, "no property %s" % property)
		object.set(property, properties[property])
	return object


func add(node: Node, properties := {}, parent: Node = self) -> Variant:
	parent.add_child(with(node, properties))
	return node


func add_spot(at := Vector3.ZERO, parent: Node = self) -> Node3D:
	return add(Node3D.new(), {position = at}, parent)


## A handler that notes its name.
func note(label: String, response := Ping.Response.NONE) -> Callable:
	return func(_ping, _locality):
		heard.append(label)
		return response


## A listener with one handler for every ping, which notes the listener's name.
func add_ears(
	label: String, at := Vector3.ZERO, parent: Node = self, response := Ping.Response.NONE
) -> PingListener3D:
	var ears: PingListener3D = add(PingListener3D.new(), {name = label, position = at}, parent)
	ears.on(Ping, note(label, response))
	return ears


func add_hud(label: String, response := Ping.Response.NONE) -> PingGlobalListener:
	var hud: PingGlobalListener = add(PingGlobalListener.new(), {name = label})
	hud.on(Ping, note(label, response))
	return hud


## A responder with no code, which notes its name for every ping.
func add_responder(label: String, parent: Node, properties := {}) -> PingResponder:
	var responder := PingResponder.new()
	responder.name = label
	responder.ping_types = [Ping]
	responder.pinged.connect(note(label))
	return add(responder, properties, parent)


## What the engine holds for nodes, which freeing them must give back.
func counts() -> Dictionary:
	var stats := Pings.get_stats()
	var held := {}
	for key in ["live_pings", "anchors", "listeners", "responders", "handlers", "forwards"]:
		held[key] = stats[key]
	return held


## The counts once this node and those above it have their anchors.
func baseline() -> Dictionary:
	Pings.broadcast(Ping.new(), self)
	step()
	return counts()


## Writes a resource to a file and reads it back.
func reloaded(resource: Resource, extension: String) -> Resource:
	var path := "user://%d-%d.%s" % [OS.get_process_id(), Time.get_ticks_usec(), extension]
	check_eq(ResourceSaver.save(resource, path), OK)
	return load(path)


## Saves a node and all below it as a scene, frees it, and loads the scene.
func saved_scene(root: Node) -> PackedScene:
	for node in root.find_children("*", "", true, false):
		node.owner = node.owner if node.owner else root
	var scene := PackedScene.new()
	scene.pack(root)
	root.free()
	return reloaded(scene, "tscn")


func on_a_thread(work: Callable) -> Variant:
	var thread := Thread.new()
	thread.start(work)
	return thread.wait_to_finish()
