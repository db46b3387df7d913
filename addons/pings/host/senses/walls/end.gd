@tool
extends RefCounted
## One end of a ray, and what is round it.

const _Actor := preload("actor.gd")
const _Collider := preload("collider.gd")

var actor: _Actor
var place: Vector3
## Where that goes once it has been moved off any surface.
var open_side: Vector3
## Whether it is a portal, whose loss stands for the door round it.
var is_at_portal: bool
## Whether no collider at all is near it.
var is_clear := true
## Bodies round it that are no walls to it, which later rays needn't find again.
var passable: Array[RID] = []
## Whether any of those is a wall to others.
var has_own_body := false
## Bodies of its own that it is on.
var touched: Array[RID] = []
## The body round a lamp. A ray that meets it within [member fixture_reach] of the lamp has arrived.
var fixture: RID
var fixture_reach := 0.0


func _init(its_actor: _Actor, at: Vector3, is_portal: bool) -> void:
	actor = its_actor
	place = at
	open_side = at
	is_at_portal = is_portal


func is_like(its_actor: _Actor, at: Vector3, is_portal: bool) -> bool:
	return actor == its_actor and place == at and is_at_portal == is_portal


func is_walled_by(collider: _Collider) -> bool:
	return collider.transmission < 1.0 and actor.tie_to(collider) != _Actor.Tie.OWN


## Whether a wall is this end's own where it encloses it.
func may_be_inside(wall: _Collider) -> bool:
	return not wall.is_area if is_at_portal else actor.may_be_inside(wall)


## The same for a wall that it is on.
func may_rest_on(wall: _Collider) -> bool:
	return not wall.is_area if is_at_portal else actor.may_rest_on(wall, place)
