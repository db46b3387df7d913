extends Node2D
## Draws the zones of its parent, a PingEyes2D, as far as the walls.

const DEGREES_A_RAY := 3.0
const CALM := Color(1.0, 0.95, 0.65)

@export var mind: PingMind


func _process(_delta: float) -> void:
	queue_redraw()


func _draw() -> void:
	var tint := CALM.lerp(StoryPing.BAD, mind.awareness)
	for zone: PingViewZone in get_parent().zones:
		var rays := ceili(zone.angle / DEGREES_A_RAY / (1.0 if zone.gain == 1.0 else 3.0))
		var ends := [Vector2.ZERO, Vector2.ZERO, Vector2.ZERO]
		var tints := [Color(tint, 0.4 * zone.gain), tint, tint]
		for ray in rays + 1:
			var angle := deg_to_rad(zone.angle) * (float(ray) / rays - 0.5)
			var end := _reach(Vector2.from_angle(angle) * zone.range)
			var alpha := zone.gain * lerpf(0.4, 0.08, end.length() / zone.range)
			ends = [ends[0], ends[2], end]
			tints = [tints[0], tints[2], Color(tint, alpha)]
			draw_primitive(ends, tints, [])


func _reach(end: Vector2) -> Vector2:
	var query := PhysicsRayQueryParameters2D.create(global_position, to_global(end), 1)
	var hit := get_world_2d().direct_space_state.intersect_ray(query)
	return to_local(hit.position) if hit else end
