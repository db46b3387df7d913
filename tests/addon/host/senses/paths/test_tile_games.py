"""A game on tiles, with its recording and the restart of its engine."""

from pings_py.testing import Recording

GAME = """extends "res://tests/addon/host/senses/paths/test_tile_maps.gd"
const EngineProcess := preload("res://tests/faults/engine_process.gd")

func _ready():
	before_each()
	var layer := put_house()
	var ears := put_ears(RIGHT * PIXELS)
	var gunner: Node2D = put("Node", LEFT * PIXELS)
	add(PingPythonComponent.new(), {file = "res://tests/addon/support/python/gunner.py"}, gunner)
	await physics_ticks(2)
	print("heard %.2f" % share_of(ears))
	gunner.get_child(0).free()
	for tile in ["+", "#", "-", "~"]:
		if tile == "#":
			EngineProcess.signal_it("KILL")
		elif tile == "-":
			Pings.start_recording(OS.get_cmdline_user_args()[0])
		paint(layer, tile, Vector2i(3, 3))
		await physics_ticks(2)
		Pings.emit(Shot.new(), gunner)
		print("heard %.2f" % share_of(ears))
	Pings.stop_recording()
	get_tree().quit()
"""


def test_the_tiles_outlive_a_crash_and_are_recorded(game, tmp_path):
    path = tmp_path / "tiles.pings"
    run = game.run_script(GAME, path, transport="process", expect=["the engine was restarted"])
    heard = [float(line[6:]) for line in run.lines if line.startswith("heard ")]
    assert heard == [0.45, 0.22, 0, 0, 0.59]
    assert Recording(path).replay().matches
