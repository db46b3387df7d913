"""A replay with changed values: what is gained, what is lost, and what can't be known."""

import pytest

from pings_py import BoxOccluder, Response, World
from pings_py.testing import Recording
from tests.recordings.support import (
    Alarm,
    Footstep,
    Noise,
    Wire,
    guard,
    listed,
    record_a_walk,
    recorded,
    run,
)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "game.pings"


def test_quieter_footsteps_lose_the_far_guard(path):
    # Far's threshold asks for 0.9 of the radius: 7.2 m, from x = 3 on; then 5.4 m, at x = 5.
    replay = record_a_walk(path).replay({"Footstep.radius": 6})
    assert listed(replay.lost) == [(1.0, 4, "Far"), (1.25, 5, "Far")]
    assert [(each.source, each.distance) for each in replay.lost] == [("Player", 7), ("Player", 6)]
    assert (replay.gained, replay.unknown, replay.matches) == ([], [], False)


def test_a_change_to_a_base_type_reaches_its_subtypes(path):
    replay = record_a_walk(path).replay({"Noise.radius": 10.5})
    assert listed(replay.gained) == [(0.5, 2, "Far"), (0.75, 3, "Far")]
    assert replay.lost == []


def test_a_gained_delivery_answers_none_and_a_recorded_one_as_it_did(path):
    with recorded(path) as world:
        ears = guard(world, "Guard", 10, Response.ACKNOWLEDGE)
        world.emit(Noise(duration=10))
        run(world, 2)
        ears.position = (5, 0, 0)
        run(world, 3)
    replay = Recording(path).replay({"Noise.radius": 12})
    assert listed(replay.gained) == [(0.25, 1, "Guard"), (0.5, 1, "Guard")]


def test_a_pulse_gets_past_armour_that_no_longer_takes_it(path):
    with recorded(path) as world:
        armour = guard(world, "Armour", 4, Response.CONSUME, min_attenuation=0.4)
        armour.forward_to(guard(world, "Passenger", 4), shields=True)
        world.emit(Noise())
        run(world)
    replay = Recording(path).replay({"Noise.radius": 5})
    assert listed(replay.lost) == [(0.25, 1, "Armour")]
    assert listed(replay.gained) == [(0.25, 1, "Passenger")]


def test_a_ping_outlives_the_claim_that_it_lost_while_others_come_and_go(path):
    with recorded(path) as world:
        guard(world, "Near", 1)
        guard(world, "Thief", 7, Response.CLAIM, kind=Noise)
        world.emit(Noise(duration=1))
        for _ in range(5):
            run(world)
            world.emit(Alarm())
    replay = Recording(path).replay({"Noise.radius": 6})
    assert listed(replay.lost) == [(0.25, 1, "Thief")]
    assert listed(replay.gained) == [(time, 1, "Near") for time in (0.5, 0.75, 1)]


def test_a_ping_that_was_live_at_the_start_changes_too(path):
    world = World()
    guard(world, "Guard", 1)
    world.emit(Alarm(duration=1))
    run(world)
    with recorded(path, world):
        run(world, 6)
    replay = Recording(path).replay({"Alarm.duration": 1.5})
    assert listed(replay.gained) == [(1.25, 1, "Guard"), (1.5, 1, "Guard")]


def test_a_ping_that_the_game_reshapes_keeps_the_changed_radius(path):
    with recorded(path) as world:
        guard(world, "Guard", 7)
        ping = world.emit(Noise(duration=0.5))
        run(world)
        ping.position = (0.5, 0, 0)
        run(world)
    replay = Recording(path).replay({"Noise.radius": 6})
    assert listed(replay.lost) == [(0.25, 1, "Guard"), (0.5, 1, "Guard")]


def test_a_ray_that_was_never_cast_is_unknown(path):
    walls = BoxOccluder()
    walls.add((-3, -1, -1), (-2, 1, 1))
    with recorded(path, World(occluder=walls)) as world:
        for name, x in (("Open", 4), ("Walled", -4), ("Far", 10)):
            guard(world, name, x)
        world.emit(Noise(occluded=True))
        run(world)
    replay = Recording(path).replay({"Noise.radius": 12})
    assert [(each.listener, each.why) for each in replay.unknown] == [("Far", "no ray was cast")]
    assert (replay.gained, replay.lost, replay.matches) == ([], [], False)


def test_a_position_that_was_never_asked_for_is_unknown(path):
    wire, (first, second) = Wire(), (1 << 24, 2 << 24 | 1)
    both = [first, second]
    wire.ask("recording.start", path=str(path))
    wire.ask("PutTypes", id=[first], name=["Noise"], lineage=[[first]])
    wire.ask("PutAnchors", id=both, polled=[True, False], position=[[0, 0, 0], [2, 0, 0]])
    wire.ask("PutListeners", id=both, anchor=both, name=["Patrol", "Statue"])
    wire.ask("PutResponders", id=both, listener=both)
    wire.ask("PutHandlers", id=both, responder=both, type=[first, first])
    wire.ask("Emit", id=[first], type=[first], radius=[8])
    assert wire.ask("Step", dt=0.25)["index"].tolist() == [0]
    wire.ask("MoveAnchors", index=[0], position=[[3, 0, 0]])
    wire.ask("Step", dt=0.25)
    wire.ask("recording.stop")

    recording = Recording(path)
    replay = recording.replay({"Noise.duration": 0.5})
    assert listed(replay.gained) == [(0.5, 1, "Statue")]
    assert listed(replay.unknown) == [(0.5, 1, "Patrol")]
    assert replay.unknown[0].why == "the listener's position wasn't recorded"
    assert replay.lost == []
    assert recording.replay({"Noise.radius": 2.5}).counts == {"gained": 0, "lost": 1, "unknown": 0}


def test_what_a_lost_delivery_caused_is_unknown(path):
    with recorded(path) as world:
        guard(world, "Scout", 7, kind=Noise, then=lambda _: world.broadcast(Alarm()))
        world.emit(Footstep())
        run(world, 2)
    replay = Recording(path).replay({"Footstep.radius": 6})
    assert listed(replay.lost) == [(0.25, 1, "Scout")]
    assert [(each.type, each.listener) for each in replay.unknown] == [("Alarm", "")]


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"Footstep.radius": -1}, "radius"),
        ({"Footstep.surface": "mud"}, "one of these fields: radius"),
        ({"radius": 1}, "must be a ping type, a dot"),
        ({"Footsteps.radius": 1}, "no ping type 'Footsteps'; it has Footstep, Noise, Ping"),
    ],
)
def test_a_bad_change_is_refused(path, changes, words):
    with pytest.raises(ValueError, match=words):
        record_a_walk(path).replay(changes)
