extends "res://tests/addon/support/level.gd"
## Builders for levels that sounds go round. A place is given in plan, and then by its height.


class Shot:
	extends PingSound


func spot(x: float, z: float, y := 0.0) -> Variant:
	return Vector2(x, z) * PIXELS if flat else Vector3(x, y, z)


## A body that fills a rectangle of the plan, between two heights.
func put_block(area: Rect2, low := 0.0, high := 3.0, kind := "StaticBody", parent := level) -> Node:
	var middle: Variant = spot(area.get_center().x, area.get_center().y, (low + high) / 2.0)
	return put_solid(kind, middle, spot(area.size.x, area.size.y, high - low), parent)


## Its length in metres and its last corner in plan, with what passes; or nothing.
func way(from: Variant, to: Variant, sound: Ping = Shot.new()) -> Dictionary:
	var unit := PIXELS if flat else 1.0
	var found := {}
	var ears := put_ears(to)
	var note := func(_ping: Ping, locality: PingLocality) -> void:
		var origin := locality.origin
		found.length = locality.distance / unit
		found.origin = Vector2(origin.x, origin.y if flat else origin.z) / unit
		found.share = locality.attenuation
	ears.on(Ping, note)
	with(sound, {radius = 60.0 * unit, falloff = Ping.Falloff.CONSTANT})
	if flat:
		Pings.emit_at_2d(sound, from)
	else:
		Pings.emit_at(sound, from)
	step(1.0 / 60.0)
	ears.get_parent().free()
	return found


## Checks what passes between two places, both ways.
func check_passes(a: Variant, b: Variant, expected: float, what := "") -> void:
	var shares := [way(a, b).get("share", 0.0), way(b, a).get("share", 0.0)]
	check_near(shares, [expected, expected], 1e-6, "%s from %s to %s" % [what, a, b])


func is_in_sight(from: Variant, to: Variant) -> bool:
	return not way(from, to, with(Ping.new(), {occluded = true})).is_empty()
