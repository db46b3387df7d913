"""Real rays, under each physics engine."""

import json

import pytest

from tests.harness.game import PROJECT, ROOT
from tests.harness.suite_run import find_tests, run_suites

PHYSICS = """
[physics]

3d/physics_engine="{engine}"
3d/run_on_separate_thread={threaded}
2d/run_on_separate_thread={threaded}
"""

WALLS = """extends Node
var flat: bool
var heard := {}

func at(x, y = 0):
	return Vector2(x, y) * 10 if flat else Vector3(x, y, 0)

func add_body(x, y, transmission = null, layer = 1):
	var body = StaticBody2D.new() if flat else StaticBody3D.new()
	var shape = CollisionShape2D.new() if flat else CollisionShape3D.new()
	shape.shape = RectangleShape2D.new() if flat else BoxShape3D.new()
	shape.shape.size = Vector2(5, 5) if flat else Vector3.ONE * 0.5
	body.add_child(shape)
	body.position = at(x, y)
	body.collision_layer = layer
	if transmission != null:
		body.add_child(PingWall.new())
		body.get_child(1).transmission = transmission
	add_child(body)
	return body

func add_guard(label, x, y):
	var ears = PingListener2D.new() if flat else PingListener3D.new()
	add_body(x, y).add_child(ears)
	ears.on(Ping, func(_ping, locality): heard[label] = locality.attenuation)
	return ears

func ticks(count):
	for _tick in count:
		await get_tree().physics_frame

func _ready():
	for is_flat in [false, true]:
		flat = is_flat
		heard = {}
		add_guard("other layer", 5, 0)
		add_body(2, 0, null, 2)
		add_guard("curtain and door", -5, 0)
		add_body(-1, 0, 0.8)
		add_body(-3, 0, 0.25)
		var walled = add_guard("concrete", 0, 5)
		add_body(0, 2)
		var thief = add_body(0, 0)
		await ticks(3)
		var ping := Ping.new()
		ping.radius = 100 if flat else 10
		ping.occluded = true
		Pings.emit(ping, thief)
		await ticks(2)
		print("heard ", JSON.stringify([heard, Pings.explain(ping, walled).reason]))
	heard = {}
	for index in 200:
		add_guard(index, 100 + index, 100 + index % 2)
	Pings.set_ray_budget(50)
	var shout := Ping.new()
	shout.radius = 5000
	shout.occluded = true
	shout.wall_mask = 4
	for guard in get_children().slice(0, -200):
		guard.free()
	await ticks(2)
	Pings.emit_at_2d(shout, Vector2.ZERO)
	var served := []
	for _tick in 5:
		await ticks(1)
		served.append(heard.size())
	print("served ", served)
	get_tree().quit()
"""


@pytest.mark.parametrize("threaded", ["false", "true"])
@pytest.mark.parametrize("engine", ["Jolt Physics", "GodotPhysics3D"])
def test_walls_muffle_and_block_in_3d_and_2d_under_a_budget(new_game, engine, threaded, transport):
    game = new_game(PROJECT + PHYSICS.format(engine=engine, threaded=threaded), imported=True)
    lines = game.run_script(WALLS, transport=transport).lines
    expected = {"other layer": 0.5, "curtain and door": pytest.approx(0.5 * 0.8 * 0.25)}
    heard = [json.loads(line[6:]) for line in lines if line.startswith("heard ")]
    assert heard == [[expected, "wall"]] * 2
    assert "served [50, 100, 150, 200, 200]" in lines


def test_real_levels_give_the_same_answers_on_jolt(new_game, transport):
    project = PROJECT + PHYSICS.format(engine="Jolt Physics", threaded="false")
    game = new_game(project, imported=True)
    game.copy_tests()
    names = ("levels", "actors", "changes", "sweep", "shadows", "sense_walls")
    suites = [f"tests/addon/host/senses/test_{name}.gd" for name in names]
    tests = [
        f"res://{suite}::{test}"
        for suite in suites
        for test in find_tests((ROOT / suite).read_text())
    ]
    assert len(tests) > 20
    results = run_suites(game, tests, transport)
    assert {test: result["failures"] for test, result in results.items()} == {t: [] for t in tests}
