"""Recorded in real Godot, and read in Python."""

from pathlib import Path

import pytest

from pings_py.testing import Recording
from tests.harness.game import PROJECT, Game
from tests.harness.shared import once
from tests.recordings.support import command

QUESTS = """extends Node
func _ready():
	var ears := PingGlobalListener.new()
	add_child(ears)
	ears.on(Shout, func(_ping, _locality): Pings.broadcast(Lockdown.new(), self))
"""

BREAK_IN = """extends Node2D
func _ready():
	name = "Thief"
	Pings.auto_step = false
	var ears := PingListener2D.new()
	ears.name = "Guard"
	ears.radius = 10
	ears.position = Vector2(30, 40)
	add_child(ears)
	ears.on(Crash, _shout.bind(ears), {min_attenuation = 0.25})
	Pings.start_recording(OS.get_cmdline_user_args()[0])
	var crash := Crash.new()
	crash.radius = 90
	Pings.emit(crash, self)
	Pings.preview(crash)
	for _step in 3:
		Pings.step(0.25)
	Pings.stop_recording()
	get_tree().quit()

func _shout(_ping, _locality, ears):
	Pings.emit(Shout.new(), ears)
	return Ping.Response.ACKNOWLEDGE
"""


def test_a_long_play_in_the_yard_replays_exactly(long_play):
    file, story = long_play.file, long_play.story
    replay = Recording(file).replay()
    assert (replay.mismatch, replay.notices) == ("", [])
    assert replay.seconds > long_play.seconds - 0.1
    assert replay.deliveries > 2 * long_play.seconds

    # Apart from the recording, the game has printed each line of the story that reached its feed.
    calls = Recording(file, end=30).deliveries()
    told = [call.ping.payload["text"] for call in calls if call.listener == "Feed/Listener"]
    start = story.index(told[0])
    assert len(told) > 15
    assert story[start : start + len(told)] == told


def test_a_quieter_yard_is_worked_out_on_the_recorded_movements(long_play):
    recording = Recording(long_play.file)
    rows = recording.timeline.listeners
    ears = dict(zip(rows.id.tolist(), rows.radius.tolist(), strict=True))

    def is_too_faint(call):
        reach = 3 + ears[call.listener_id]
        return call.distance > reach or 1 - call.distance / reach < call.threshold

    types = ("NoisePing", "GunPing", "SmashPing")
    noises = [call for call in recording.deliveries() if call.ping.type in types]
    expected = [(call.ping.number, call.listener) for call in noises if is_too_faint(call)]
    assert len(expected) > 5
    lost = recording.replay({"NoisePing.radius": 3}).lost
    assert [(each.ping, each.listener) for each in lost] == expected


@pytest.fixture
def quest_game(new_game, godot, pytestconfig):
    def build():
        game = new_game(PROJECT + '\n[autoload]\n\nQuests="*res://quests.gd"\n')
        game.write("quests.gd", QUESTS)
        for name in ("Crash", "Shout", "Lockdown"):
            game.write(f"{name.lower()}.gd", f"class_name {name}\nextends Ping\n")
        game.import_files()
        return str(game.path)

    return Game(godot, Path(once(pytestconfig, "quest game", build)))


def test_a_causes_b_causes_c_and_the_guard_knows_why(quest_game, transport, capsys, tmp_path):
    file = tmp_path / "break-in.pings"
    quest_game.run_script(BREAK_IN, file, transport=transport)

    recording = Recording(file)
    crash, shout, _ = recording.pings()
    assert [(each.type, each.source, each.cause, each.is_2d) for each in recording.pings()] == [
        ("Crash", "Thief", None, True),
        ("Shout", "Guard", crash.number, True),
        ("Lockdown", "Quests", shout.number, False),
    ]
    _, [_, line], _ = command(capsys, "history", file, "--listener", "Guard")
    assert line.split()[2:7] == ["Crash", "Thief", "50.00", "0.50", "0.25"]
    assert line.endswith("ACKNOWLEDGE")
    assert "at a distance of 50.0 px" in recording.explain(crash, "Guard").text
    assert recording.replay().matches
