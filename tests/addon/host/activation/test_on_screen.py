"""What needs a renderer, on a virtual screen."""

import json

import pytest

HELPERS = """
func frames(count := 4):
	for _frame in count:
		await RenderingServer.frame_post_draw

func tell(what, value):
	print("told ", JSON.stringify([what, value]))

func painted() -> int:
	var image := get_viewport().get_texture().get_image()
	var count := 0
	for y in range(0, image.get_height(), 2):
		for x in range(0, image.get_width(), 2):
			count += int(image.get_pixel(x, y).s > 0.15)
	return count

var flat := OS.get_cmdline_user_args()[0] == "2d"

func place(node, x):
	node.position = Vector2(500 + 40 * x, 300) if flat else Vector3(x, 0, -12)
	add_child(node)
	return node

func _enter_tree():
	Pings.auto_step = false
	add_child(Camera3D.new())
"""

VISIBILITY = """extends Node
func _ready():
	var guard = place(Node2D.new() if flat else Node3D.new(), 500)
	var activator = PingActivator2D.new() if flat else PingActivator3D.new()
	guard.add_child(activator)
	Pings.show_activation_labels = true
	var hidden_at = guard.position
	var shown_at = Vector2(500, 300) if flat else Vector3(0, 0, -12)
	var states := []
	for dt in [0.1, 0.1, 0.1, 4.8, 0.3]:
		guard.position = shown_at if states.size() == 1 else hidden_at
		await frames()
		Pings.step(dt)
		states.append(activator.reason)
		if states.size() == 2:
			await frames()
			tell("label", [activator.get_child(0, true).text, painted()])
	tell("reasons", states)
	get_tree().quit()
"""

OVERLAY = """extends Node
func shout(source, radius):
	var ping := Ping.new()
	ping.radius = radius * (40 if flat else 1)
	Pings.emit(ping, source)

func _ready():
	var thief = place(Node2D.new() if flat else Node3D.new(), 0)
	var ears = place(PingListener2D.new() if flat else PingListener3D.new(), 3)
	ears.on(Ping, func(_ping, _locality): return Ping.Response.ACKNOWLEDGE)
	var seen := []
	for case in [[false, 1, 0.1], [true, 1, 0.1], [true, 0, 1], [true, 1000, 0.1], [false, 0, 0]]:
		Pings.show_overlay = case[0]
		for _ping in case[1]:
			shout(thief, 4.0 if case[1] == 1 else randf())
		Pings.step(case[2])
		await frames()
		var calls := Performance.get_monitor(Performance.RENDER_TOTAL_DRAW_CALLS_IN_FRAME)
		seen.append([painted(), calls, get_tree().root.get_child_count(true)])
	tell("seen", seen)
	Pings.show_overlay = true
	shout(thief, 1)
	Pings.step(0.1)
	get_tree().quit()
"""


def play(game, display, script, dimensions, transport):
    lines = game.run_script(
        script + HELPERS, dimensions, display=display, transport=transport
    ).lines
    return dict(json.loads(line[5:]) for line in lines if line.startswith("told "))


@pytest.mark.parametrize("dimensions", ["3d", "2d"])
def test_an_object_is_visible_at_once_and_invisible_after_five_seconds(
    game, display, dimensions, transport
):
    told = play(game, display, VISIBILITY, dimensions, transport)
    asleep, visible = 0, 2
    assert told["reasons"] == [asleep, visible, visible, visible, asleep]
    assert "visible" in told["label"][0]
    assert told["label"][1] > 20


@pytest.mark.parametrize("dimensions", ["3d", "2d"])
def test_the_overlay_draws_fades_batches_and_leaves_nothing(game, display, dimensions, transport):
    off, one, faded, thousand, off_again = play(game, display, OVERLAY, dimensions, transport)[
        "seen"
    ]
    assert (off[0], faded[0]) == (0, 0)
    assert min(one[0], thousand[0]) > 100
    assert thousand[1] <= one[1] + 2
    assert off_again == off
