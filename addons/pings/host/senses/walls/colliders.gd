@tool
extends RefCounted
## The colliders that a batch of rays has met, and rays that pass those that are no walls.

const _Actor := preload("actor.gd")
const _Caster := preload("caster.gd")
const _Collider := preload("collider.gd")
const _Surfaces := preload("surfaces.gd")

var by_rid: Dictionary[RID, _Collider] = {}

var _caster: _Caster
var _transmissions: Dictionary[int, float]


func _init(caster: _Caster, transmissions: Dictionary[int, float]) -> void:
	_caster = caster
	_transmissions = transmissions


## The first hit, from inside too, on what is a wall to both. Adds the rest to [param skipped].
func first_wall(
	from: Vector3, to: Vector3, skipped: Array[RID], one: _Actor, other: _Actor
) -> Dictionary:
	var hit := _caster.hit(from, to, skipped, true)
	while hit:
		var found: _Collider = by_rid.get(hit.rid)
		if not found:
			found = _Collider.new(hit, _transmissions)
			by_rid[hit.rid] = found
		if found.transmission < 1.0 and not one.owns(found) and not other.owns(found):
			break
		skipped.append(hit.rid)
		hit = _caster.hit(from, to, skipped, true)
	return hit


## Finds the open side of an actor's end, once.
func look_round(actor: _Actor) -> void:
	if not actor.has_looked:
		actor.has_looked = true
		actor.open_side = _Surfaces.open_side(actor.place, _caster, _first_surface.bind(actor))


# It looks past smoke and the actor's own prop, at the floor that those stand on.
func _first_surface(from: Vector3, to: Vector3, actor: _Actor) -> Dictionary:
	var hit := first_wall(from, to, actor.passable, actor, actor)
	var passed: Array[RID] = []
	while hit:
		var met := by_rid[hit.rid]
		if hit.normal:
			if _caster.is_floor(hit.normal) or not actor.may_rest_on(met):
				break
			actor.touched.append(hit.rid)
		elif met.transmission == 0.0 and not actor.may_be_inside(met):
			break
		passed.append(hit.rid)
		hit = first_wall(from, to, actor.passable + passed, actor, actor)
		if hit.is_empty() or _caster.is_floor(-hit.normal):
			return {normal = Vector3.ZERO}
	return hit
