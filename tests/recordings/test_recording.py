"""What is recorded replays exactly, and recording changes nothing in the game."""

import subprocess
import sys

import pytest

from pings_py import BoxOccluder, Response, World
from pings_py.testing import Recording
from tests.harness.game import ROOT
from tests.recordings.support import (
    Alarm,
    Footstep,
    Noise,
    frames_of,
    guard,
    record_a_walk,
    recorded,
    run,
    write_frames,
)
from tests.scenarios.random_games import FEATURES, random_game
from tests.scenarios.runner import Runner, play


def python(script, *arguments):
    command = [sys.executable, "-c", script, *arguments]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)


@pytest.mark.parametrize("seed", range(16))
def test_a_random_game_replays_from_any_point(tmp_path, seed):
    throttles = {"budgets", "delivery_limit"} if seed % 2 else set()
    game = random_game(seed, {*FEATURES, "chance"} - throttles, steps=30)
    first = len(game["ops"]) * (seed % 4) // 5
    runner = Runner(game | {"ops": game["ops"][first:]})
    runner.perform(game["ops"][:first])
    unrecorded = len(runner.log)
    with recorded(tmp_path / "game", runner.world):
        log = runner.play()
    assert log == play(game)

    recording = Recording(tmp_path / "game")
    replay = recording.replay()
    assert (replay.mismatch, replay.notices) == ("", [])
    heard = [(each[3], each[5], each[6]) for each in log[unrecorded:] if each[0] == "heard"]
    calls = [(each.listener, each.distance, each.attenuation) for each in recording.deliveries()]
    # A send's deliveries come after those of the table in the middle of which it was made.
    assert sorted(calls) == sorted(heard)
    assert replay.deliveries == len(heard)
    # This changes nothing, but sends the whole game through the stand-in for its host.
    unchanged = recording.replay({"Ping.wall_mask": 1})
    assert (unchanged.gained, unchanged.lost, unchanged.unknown) == ([], [], [])


def test_a_recording_that_starts_late_knows_who_has_acknowledged(tmp_path):
    world = World()
    guard(world, "Done", 1, Response.ACKNOWLEDGE)
    guard(world, "Eager", 2)
    world.emit(Alarm(duration=1))
    run(world, 2)
    with recorded(tmp_path / "late", world):
        run(world, 4)

    recording = Recording(tmp_path / "late")
    assert [(x.time, x.listener) for x in recording.deliveries()] == [(0.75, "Eager"), (1, "Eager")]
    assert recording.explain(1, "Done").reason == "acknowledged"
    assert recording.span == (0.5, 1.5)


@pytest.mark.parametrize("history", [False, True])
def test_answers_are_recorded_and_history_is_left_as_it_was(tmp_path, history):
    with recorded(tmp_path / "game", World(history=history)) as world:
        ears = guard(world, "Guard", 1, Response.CONSUME)
        ping = world.emit(Noise())
        run(world)

    assert [each.response for each in Recording(tmp_path / "game").deliveries()] == ["CONSUME"]
    assert world.explain(ping, ears).reason == ("delivered" if history else "no_history")


def test_questions_and_a_previews_rays_stay_out(tmp_path):
    walls = BoxOccluder()
    walls.add((2, -1, -1), (3, 1, 1), 0.5)
    with recorded(tmp_path / "game", World(occluder=walls)) as world:
        ears = guard(world, "Guard", 4)
        assert world.preview(Noise(occluded=True))
        ping = world.emit(Noise(occluded=True))
        run(world)
        world.explain(ping, ears)
        world.get_stats()

    names = [entry[0] for frame in frames_of(tmp_path / "game") for entry in frame]
    assert names[names.index("Emit") :] == ["Emit", "Step", "RayHits", "End"]
    assert names.count("RayHits") == 1
    assert [each.attenuation for each in Recording(tmp_path / "game").deliveries()] == [0.25]


def test_a_delivery_that_the_engine_would_not_make_is_a_mismatch(tmp_path):
    record_a_walk(tmp_path / "walk")
    frames = frames_of(tmp_path / "walk")
    rows = frames[3][-1][2]["rows"]
    rows["attenuation"] = rows["attenuation"] + 1e-12

    recording = Recording(write_frames(tmp_path / "forged", frames))
    replay = recording.replay()
    assert not replay.matches
    assert replay.mismatch.startswith("Step 3, at 0.750 s, doesn't match")
    assert "rows.attenuation" in replay.mismatch
    assert recording.notices == [replay.mismatch]


def test_a_game_that_is_killed_leaves_every_step_with_its_answers(tmp_path):
    script = """
import os, sys
from tests.recordings.support import *
from pings_py import Response
world = World()
world.start_recording(sys.argv[1])
guard(world, "Guard", 1, Response.SOFT_ACKNOWLEDGE)
world.emit(Alarm(duration=100))
run(world, 7)
os._exit(9)
"""
    assert python(script, tmp_path / "crash").returncode == 9
    recording = Recording(tmp_path / "crash")
    replay = recording.replay()
    assert (replay.matches, replay.steps) == (True, 7)
    assert "cut short" in replay.notices[0]
    assert [each.response for each in recording.deliveries()] == ["SOFT_ACKNOWLEDGE"] * 7


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on the size of files")
def test_a_full_disk_ends_the_recording_and_not_the_game(tmp_path):
    script = """
import resource, sys
from tests.recordings.support import *
world, heard = World(history=False), []
ears = guard(world, "Guard", 1, then=heard.append)
resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000))
world.start_recording(sys.argv[1])
ping = world.emit(Alarm(duration=100))
run(world, 200)
print(len(heard), world.explain(ping, ears).reason)
world.stop_recording()
"""
    result = python(script, tmp_path / "full")
    assert (result.returncode, result.stdout) == (0, "200 no_history\n"), result.stderr
    assert result.stderr.count(f"recording to {tmp_path / 'full'} has stopped: File too") == 1
    replay = Recording(tmp_path / "full").replay()
    assert replay.matches
    assert 0 < replay.steps < 200


def test_a_file_that_cannot_be_made_is_an_error_and_nothing_changes(tmp_path):
    world = World(history=False)
    with pytest.raises(FileNotFoundError):
        world.start_recording(tmp_path / "no such folder" / "game")
    assert world.explain(world.emit(Noise()), guard(world, "Guard", 1)).reason == "no_history"


def test_a_game_that_only_sends_still_reaches_the_disk(tmp_path):
    with recorded(tmp_path / "paused") as world:
        ears = guard(world, "Menu", 0)
        for _ in range(400):
            world.send(Footstep(), ears)
        assert Recording(tmp_path / "paused").replay().deliveries > 200
    assert Recording(tmp_path / "paused").replay().deliveries == 400
