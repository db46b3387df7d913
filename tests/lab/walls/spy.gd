extends "res://addons/pings/host/senses/rays.gd"
## Casts as ever, and writes down each question with the colliders of the time and Godot's answer.

const Gathering := preload("res://addons/pings/host/senses/walls/gathering/gathering.gd")

var label := ""


static func install(its_label: String) -> void:
	var senses: RefCounted = Pings._host.senses
	if "label" not in senses.rays:
		var spy := new()
		spy.lamp_of = senses.rays.lamp_of
		Pings._host.tables.body_named.connect(spy.forget_actors.unbind(1))
		Pings.get_tree().node_added.connect(spy.builders.note)
		senses.rays = spy
	senses.rays.label = its_label


func cast(
	rays: Dictionary, source_of: Callable, listener_of: Callable, may_wait := true
) -> Dictionary:
	var is_built := not builders.must_wait()
	var hits := super(rays, source_of, listener_of, may_wait)
	if is_built and hits.cast:
		var gathering := Gathering.new(Pings._host.tables, Pings._host.senses)
		var path_of := func(node: Node) -> String: return str(node.get_path())
		var path := OS.get_environment("PINGS_SPY")
		var is_begun := FileAccess.file_exists(path)
		var file := FileAccess.open(path, FileAccess.READ_WRITE if is_begun else FileAccess.WRITE)
		file.seek_end()
		file.store_var([label, gathering.of_level(rays.space[0], path_of), rays, hits])
	return hits


## Casts rays of each sense between random points of a box.
static func shoot(world: Resource, box: AABB, count: int, longest := INF, mask := 1) -> void:
	var dice := RandomNumberGenerator.new()
	dice.seed = 1
	var anywhere := func() -> Vector3:
		return box.position + box.size * Vector3(dice.randf(), dice.randf(), dice.randf())
	var rays := {start = PackedVector3Array(), end = PackedVector3Array()}
	rays.merge({space = PackedInt64Array(), mask = PackedInt64Array(), sense = PackedInt32Array()})
	for ray in count:
		rays.start.append(anywhere.call())
		rays.end.append(rays.start[ray].move_toward(anywhere.call(), longest))
		rays.space.append(world.get_instance_id())
		rays.mask.append(mask)
		rays.sense.append(ray % 3)
	var nobody := func(_id: int) -> Object: return null
	Pings._host.senses.rays.cast(rays, nobody, nobody)
