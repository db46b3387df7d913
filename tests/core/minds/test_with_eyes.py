"""Minds that are fed by real sight."""

import json
import re

import pytest

from pings_py import BoxOccluder, Falloff, Mind, Sense, Sight, ViewZone, World
from pings_py.testing import assert_stays, seconds_until
from tests.core.minds.support import STAGES
from tests.harness.game import ROOT

POINTS = [(0, 0.2, 0), (0, 1.0, 0), (0, 1.7, 0)]


def yard(guards=1, interval=0.1):
    """A low wall hides one of the thief's three points, so a guard needs 1.5 s to be sure."""
    walls = BoxOccluder()
    walls.add((-50, 0, -7.6), (50, 0.5, -7.5))
    world, minds = World(occluder=walls, history=False), []
    for place in range(guards):
        body = world.add_anchor((place / 10, 0, 0))
        zones = [ViewZone(angle=90, range=20, falloff=Falloff.CONSTANT)]
        minds.append(mind := Mind([Sense(Sight, rate=1)], STAGES))
        world.add_eyes((place / 10, 1.6, 0), zones=zones, parent=body).attach(mind)
        world.add_listener(parent=body).attach(mind)
    return world, minds, world.add_visible((0, 0, -8), POINTS, interval=interval, name="thief")


def test_the_manuals_guard_does_as_it_says():
    page, names = (ROOT / "docs/minds.md").read_text("utf-8"), {"__name__": __name__}
    exec(re.search(r"```python\n(# test_guard.py.*?)```", page, re.DOTALL)[1], names)
    [test] = (each for name, each in names.items() if name.startswith("test_"))
    test(World())


@pytest.mark.parametrize("interval", [0, 0.1, 0.7])
def test_cover_slows_the_spotting_and_the_interval_doesnt(interval):
    world, [mind], _ = yard(interval=interval)
    assert seconds_until(world, mind, "alerted", dt=0.05) == pytest.approx(1.55)


def test_his_ears_dont_see_behind_him():
    world, [mind], thief = yard()
    thief.position = (0, 0, 2)
    assert_stays(world, mind, "", 2, dt=0.1)


def test_under_a_ray_budget_each_is_late_by_only_the_wait_for_his_first_look():
    world, minds, _ = yard(guards=10)
    world.set_ray_budget(3)
    first_look, alerted = {}, {}
    for _ in range(80):
        world.step(0.05)
        for mind in minds:
            if mind.strongest:
                first_look.setdefault(mind, world.time)
            if mind.stage == "alerted":
                alerted.setdefault(mind, world.time)
    assert [alerted[mind] - first_look[mind] for mind in minds] == pytest.approx([1.5] * 10)
    assert 0.5 <= max(first_look.values()) <= 1.5


def test_a_guard_goes_on_spotting_after_a_load():
    world, [mind], _ = yard()
    seconds_until(world, mind, "searching", dt=0.05)
    later, [same], thief = yard()
    assert later.load_state(json.loads(json.dumps(world.save_state()))) == []
    assert same.strongest.source is thief
    assert seconds_until(later, same, "alerted") == seconds_until(world, mind, "alerted")
