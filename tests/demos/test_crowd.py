import math
import re
import runpy

import pytest

from tests.demos.story import mentioning
from tests.harness.game import ROOT

BRAIN = runpy.run_path(str(ROOT / "scenes/crowd/brain.py"))


def test_a_few_hundred_of_5000_are_awake_and_their_recording_is_small(demos, transport, tmp_path):
    recording = tmp_path / "crowd.pings"
    options = {"transport": transport, "env": {"PINGS_RECORD": recording}, "timeout": 180}
    run = demos.run_scene("res://scenes/crowd/crowd.tscn", "--autoplay", **options)
    counts = [list(map(int, re.findall(r"\d+", line))) for line in mentioning(run.lines, "asleep")]
    assert [sum(each) for each in counts] == [5000] * 3
    # One guard stands on each 2.6 m squared. The observer reaches 16 m, and the shot 18.
    assert counts[0][2] == pytest.approx(math.pi * 16**2 / 2.6**2, rel=0.1)
    shot = pytest.approx(math.pi * 18**2 / 2.6**2, rel=0.1)
    assert [each[3] for each in counts] == [0, shot, 0]
    assert recording.stat().st_size < 1_500_000


@pytest.fixture
def guard(world):
    guard = world.add_activator((100, 0, 0))
    world.add_listener(parent=guard).attach(BRAIN["Brain"]())
    return guard


def run(world, seconds):
    for _ in range(round(seconds * 10)):
        world.step(0.1)


def test_the_brain_strolls_only_while_someone_is_near(world, guard):
    run(world, 2)
    assert guard.position == (100, 0, 0)
    world.add_observer((90, 0, 0))
    run(world, 2)
    assert math.dist(guard.position, (100, 0, 0)) == pytest.approx(1, abs=0.01)


def test_the_brain_runs_to_a_shot_comes_back_and_sleeps(world, guard):
    world.emit(BRAIN["CrowdShot"](position=(110, 0, 0)))
    run(world, 3)
    assert guard.position == pytest.approx((107, 0, 0))
    run(world, 5.5)
    assert not guard.active
    assert math.dist(guard.position, (100, 0, 0)) == pytest.approx(1, abs=0.01)
