"""The reasons that the editor shows beside those who wouldn't get a ping."""

import pytest

from pings_py import Ping, Sight, Sound, ViewZone, World
from pings_py.core.asking import explain
from pings_py.protocol.commands import AskPreview, Configure
from pings_py.protocol.pictures import AskAudience, AskMisses

WALL = [[1, 1, 0, 1, 1]] * 7


def ears_at(world, position, kind=Ping, threshold=0.0, **fields):
    ears = world.add_listener(position, name="Guard", **fields)
    ears.on(kind, lambda _ping, _locality: None, min_attenuation=threshold)
    return ears


def columns_of(world, ping, source=None):
    """Those that a preview sends."""
    host, sent = world._host, []
    host.tap = lambda command, _: sent.append(command)
    world.preview(ping, source)
    host.tap = None
    [columns] = [each.ping for each in sent if isinstance(each, AskPreview)]
    return columns


def misses(world, ping, source=None):
    columns = columns_of(world, ping, source)
    listeners = world._host.engine.state.scene.entities.listeners
    ids = listeners.id[listeners.indices_by_age()].tolist()
    return list(world._runner.work(AskMisses(columns, ids)).values())


@pytest.mark.parametrize(
    ("listener", "brief"),
    [
        ({"position": (10.4, 0, 0)}, "2.4 m too far"),
        ({"position": (4, 0, 0), "cone_angle": 100}, "40° outside its cone"),
        ({"position": (4, 0, 0), "threshold": 0.62}, "12% too faint"),
        ({"position": (4, 0, 0), "threshold": 0.503}, "0.3% too faint"),
        ({"position": (4, 0, 0), "mask": 2}, "other layers"),
        ({"position": (4, 0, 0), "kind": Sound}, "no responder for it"),
        ({"position": (4, 0, 0), "enabled": False}, "disabled"),
    ],
)
def test_a_miss_has_its_margin_and_the_sentence_of_explain(listener, brief):
    world = World()
    ears = ears_at(world, **listener)
    ears_at(world, (1, 0, 0))
    foretold = misses(world, Ping(radius=8))
    ping = world.emit(Ping(radius=8))
    world.step(0.1)
    assert foretold == [[brief, world.explain(ping, ears).text]]


def test_a_sound_that_is_walled_off_or_drowned():
    world = World()
    world.add_tiles(WALL)
    ears_at(world, (3.5, 0, 3.5))
    ears_at(world, (1.5, 0, 6.5))
    world.add_noise((1.5, 0, 6.5), radius=1, level=0.7)
    found = misses(world, Sound(position=(1.5, 0, 3.5), radius=6))
    # The way round is twice the root of 12.5, and 1. The other is halfway to the sound's end.
    assert [brief for brief, _ in found] == ["wall, 2.1 m too far round", "20% under the noise"]


def test_eyes_that_look_past_a_body_or_into_the_dark():
    world = World()
    world.ambient_light = 0
    thief = world.add_visible((0, 0, -5), points=[(0, 0, 0)])
    for facing, reach in [((1, 0, 0), 9), ((0, 0, -1), 4), ((0, 0, -1), 9)]:
        eyes = world.add_eyes((0, 0, 0), facing=facing, zones=[ViewZone(angle=60, range=reach)])
        eyes.on(Ping, lambda _ping, _locality: None)
    found = misses(world, Sight(radius=30), thief)
    assert [brief for brief, _ in found] == ["60° out of view", "1.0 m too far", "too dark"]


def test_the_pulse_is_not_planned_again_for_each_listener(monkeypatch):
    world, plans, planner = World(), [], explain.Planner
    for x in range(50):
        ears_at(world, (9 + x, 0, 0))
    monkeypatch.setattr(explain, "Planner", lambda *given: plans.append(1) or planner(*given))
    assert len(misses(world, Ping(radius=8, occluded=True))) == 50
    assert len(plans) <= 2


@pytest.mark.parametrize(("layers", "words"), [(0b1101, "Steps, 3, 4"), (0, "it is on none")])
def test_layers_go_by_their_names(layers, words):
    world = World()
    world._host.tell(Configure(history=True, layer_names=["Steps", "Radio", ""]))
    ears = ears_at(world, (1, 0, 0), mask=2)
    ping = world.emit(Ping(layers=layers))
    world.step(0.1)
    assert world.explain(ping, ears).text.endswith(f"none of the layers of Ping: {words}.")


def test_the_audience_is_those_who_take_that_kind_of_ping_however_far_away():
    world = World()
    ears_at(world, (99, 0, 0))
    ears_at(world, (1, 0, 0), kind=Sound)
    ears_at(world, (1, 0, 0), categories=["quests"])
    takes_it = world._host.tell(AskAudience(columns_of(world, Ping())))
    assert takes_it[:3].tolist() == [True, False, False]
