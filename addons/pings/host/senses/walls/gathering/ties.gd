extends RefCounted
## The columns of Actors and Ties in pings_py/formats/colliders: whose bodies are whose.

const _Actor := preload("../actor.gd")
const _Collider := preload("../collider.gd")
const _Places := preload("../../../tables/places.gd")
const _Tables := preload("../../../tables/tables.gd")
const _Wire := preload("../../../../bridge/wire.gd")

## By the rows of their bodies, which are in tree order.
var colliders: Array[_Collider] = []

# For each node with any: its first body, the end of its own, and the end of those below it.
var _runs: Dictionary[Node, Vector3i] = {}
var _actors: Array[Dictionary] = []
var _ties: Array[Dictionary] = []


func note(node: Node, first: int, own: int, end: int) -> void:
	if end > first:
		_runs[node] = Vector3i(first, own, end)


func to_fields(tables: _Tables) -> Dictionary:
	var ends: Dictionary[Node, Dictionary] = {}
	var columns := {anchor = "Anchors", listener = "Listeners", light = "Lights"}
	for column: String in columns:
		for entry in tables.registries[columns[column]].registered():
			var object: Object = (
				tables.anchors.object_of(entry.id) if column == "anchor" else entry.node
			)
			if object is Node and object.is_inside_tree():
				ends.get_or_add(object, {anchor = 0, listener = 0, light = 0})[column] = entry.id
	for node in ends:
		var place := _Places.position_of(node) if _Places.has_place(node) else Vector3.ZERO
		if _add_ties(_Actor.new(1, node), place):
			_actors.append(ends[node].merged({position = place}))
	return {actors = _Wire.to_columns(_actors), ties = _Wire.to_columns(_ties)} if _ties else {}


# Returns whether it has any.
func _add_ties(actor: _Actor, place: Vector3) -> bool:
	var run := {}
	for body in _bodies_near(actor):
		var tie := actor.tie_to(colliders[body])
		if tie == _Actor.Tie.NONE:
			continue
		var is_own := tie == _Actor.Tie.OWN
		var is_base := actor.may_rest_on(colliders[body], place)
		if run and [run.first + run.count, run.is_own, run.is_base] == [body, is_own, is_base]:
			run.count += 1
		else:
			run = {actor = _actors.size(), first = body, count = 1}
			run.merge({is_own = is_own, is_base = is_base})
			_ties.append(run)
	return not run.is_empty()


# In order, all to which it may have a tie. To try every body would take too long in a large level.
func _bodies_near(actor: _Actor) -> Array:
	var bodies := {}
	var runs: Array = actor.scopes().map(func(top: Node) -> Vector3i: return _run_of(top))
	var above := actor.node
	while above:
		runs.append(_run_of(above).min(Vector3i.ONE * _run_of(above).y))
		above = above.get_parent()
	for run: Vector3i in runs:
		for body in range(run.x, run.z):
			bodies[body] = true
	bodies.sort()
	return bodies.keys()


func _run_of(node: Node) -> Vector3i:
	return _runs.get(node, Vector3i.ZERO)
