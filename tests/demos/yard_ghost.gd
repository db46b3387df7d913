extends "res://scenes/yard/yard_autoplay.gd"
## Steals the strongbox by the side door, and touches no lamp, door or bottle.

# Each has the second at which to set out, and the places to creep through.
const WAY_IN := [
	[12.0, [Vector2(12.6, 5), Vector2(11.2, 4.2), Vector2(11.2, 2.2), Vector2(12, 0.4)]],
	[16.3, [Vector2(10.4, -2.6), Vector2(7.6, -4), Vector2(7.4, -8.6), Vector2(6.2, -7.8)]],
	[22.6, [Vector2(4.4, -7.8), Vector2(3.6, -8.9), Vector2(-0.8, -9)]],
	[31.7, [Vector2(-1.2, -7.8), Vector2(-3.1, -7.6), Vector2(-3.8, -4.4)]],
	[37.4, [Vector2(-7.6, -4.4), Vector2(-8.6, -6), Vector2(-11, -6.2)]],
]
const WAY_OUT := [
	[41.7, [Vector2(-8.4, -6.4)]],
	[45.0, [Vector2(-6.5, -8.2), Vector2(-3, -8)]],
	[49.0, [Vector2(-1.2, -7.8), Vector2(-0.8, -9)]],
	[56.7, [Vector2(3.6, -8.9), Vector2(4.4, -7.8), Vector2(6.2, -7.8), Vector2(9.2, -8.9)]],
	[62.0, [Vector2(12.4, -8.1), Vector2(14.2, -6.5)]],
]


func play() -> void:
	await _begin("A ghost's run.")
	await _creep(WAY_IN)
	await tap(&"use")
	await _creep(WAY_OUT)


func _creep(legs: Array) -> void:
	for leg: Array in legs:
		await _wait_until(leg[0])
		await _go(Array(leg[1], TYPE_VECTOR2, &"", null), &"sneak")
