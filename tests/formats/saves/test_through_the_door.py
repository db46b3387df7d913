"""Loads, resets and revised traces are commands, so recordings and crash recovery have them."""

from pings_py.testing import Recording

SCRIPT = """extends Node
const Process := preload("res://tests/faults/engine_process.gd")
var heard := []

func _ready():
	Pings.auto_step = false
	var ears := PingListener3D.new()
	ears.radius = 1
	add_child(ears)
	ears.on(Ping, func(_ping, _locality): heard.append(Pings.time), {by_chance = true})
	var memory := PingMemory.new()
	memory.gain = 0
	ears.add_child(memory)
	for is_killed in [false, Pings.transport == "process"]:
		heard.clear()
		Pings.reset()
		var ping := Ping.new()
		ping.duration = 9
		Pings.emit_at(ping, Vector3(0.9, 0, 0))
		Pings.step(0.125)
		memory.get_trace(null).awareness = 1
		if is_killed:
			Pings._host.restoring.connect(Process.signal_it.bind("KILL"), CONNECT_ONE_SHOT)
		Pings.load_state(Pings.save_state())
		for step in 20:
			Pings.step(0.125)
		print("awareness %.2f, heard " % memory.get_trace(null).awareness, heard)
	get_tree().quit()
"""


def test_a_reset_game_plays_alike_though_the_engine_dies_halfway_through_a_load(game):
    run = game.run_script(SCRIPT, transport="process", expect=["the engine was restarted"])
    first, second = (line for line in run.lines if line.startswith("awareness"))
    assert first == second
    assert first.startswith("awareness 0.50, heard [")
    assert 3 < first.count(",") < 18


def test_a_recording_replays_through_them(game, tmp_path):
    file = tmp_path / "run.pings"
    game.run_script(SCRIPT, transport="embedded", env={"PINGS_RECORD": str(file)})
    recording = Recording(file)
    replay = recording.replay()
    assert (replay.matches, replay.steps) == (True, 42)
    assert len(recording.pings()) >= 2
