"""Bad input to activation and the senses is an error that names the field, and changes nothing."""

import math

import pytest

from pings_py import BoxOccluder, Component, Condition, Memory, World
from tests.core.support import Brain, Noise, at, refused

NAN, INF = math.nan, math.inf
SHARES = [-0.1, 1.1, NAN, "1", None]
AMOUNTS = [-1, NAN, "1", None]
MASKS = [-1, 2**32, 1.0, True]
POINTS = [at(NAN), (1, 2), "abc"]
BOX = {"position": at(0), "size": (1, 1, 1)}
KINDS = {
    "ping": (
        lambda _, **given: Noise(**given),
        {"layers": MASKS, "wall_mask": MASKS, "team": [1, None]}
        | {"occluded": [1], "through_portals": ["yes"]},
    ),
    "listener": (
        World.add_listener,
        {"mask": MASKS, "team": [1, None], "max_range": AMOUNTS}
        | {"cone_angle": [*AMOUNTS, 361], "facing": [*POINTS, at(0), at(1e-60)]},
    ),
    "activator": (World.add_activator, {"ai_mode": [2, "ALWAYS"], "position": POINTS}),
    "observer": (World.add_observer, {"radius": AMOUNTS, "grid": [*AMOUNTS, INF]}),
    "room": (
        lambda world, **given: world.add_room(**BOX | given),
        {"position": POINTS, "size": [*POINTS, (1, -1, 1)]},
    ),
    "portal": (
        lambda world, position=(0, 0, 0), **given: world.add_portal(
            position, world.add_room(**BOX), **given
        ),
        {"position": POINTS, "openness": SHARES, "open_loss": SHARES, "shut_loss": SHARES},
    ),
    "memory": (
        lambda _, **given: Memory(**given),
        {"span": AMOUNTS, "gain": [*AMOUNTS, INF], "decay": [*AMOUNTS, INF], "threshold": SHARES},
    ),
}


@pytest.mark.parametrize("kind", KINDS)
def test_a_bad_setting(yard, kind):
    make, fields = KINDS[kind]
    thing = make(yard)
    stats = yard.get_stats()
    for field, values in fields.items():
        before = getattr(thing, field)
        for value in values:
            with refused(field):
                make(yard, **{field: value})
            with refused(field):
                setattr(thing, field, value)
        assert getattr(thing, field) == before
    assert yard.get_stats() == stats


CALLS = [
    ("occluder", lambda _: World(occluder=3)),
    ("occluder", lambda _: World(occluder=lambda starts: 1)),
    ("history", lambda _: World(history=100)),
    ("visibility_timeout", lambda _: World(visibility_timeout=-1)),
    ("region_interval", lambda _: World(region_interval=NAN)),
    ("rays", lambda world: world.set_ray_budget(-2)),
    ("visible", lambda world: setattr(world.add_activator(), "visible", 1)),
    ("position", lambda world: world.add_observer().teleport(at(INF))),
    ("slot", lambda _: Brain().set_update(4, Condition.ALWAYS)),
    ("condition", lambda _: Brain().set_update(0, "always")),
    ("needs_ai", lambda _: Brain().set_update(0, Condition.ALWAYS, 0)),
    ("rule", lambda _: Brain().set_pre_physics(Condition.ALWAYS)),
    ("name", lambda world: world.register_component("", Component)),
    ("type", lambda world: world.register_component("brain", Brain())),
    ("wakes_for", lambda world: world.guard("guard", wakes_for=-1)),
    ("relations", lambda world: world.guard("guard", relations="enemies")),
    ("room_a", lambda world: world.add_portal(at(0), "hall")),
    ("room_a and room_b", lambda world: world.add_portal(at(0), None)),
    ("room_b", lambda world: world.add_portal(at(0), None, World().add_room(**BOX))),
    ("low", lambda _: BoxOccluder().add(at(NAN), at(1))),
    ("transmission", lambda _: BoxOccluder().add(at(0), at(1), 2)),
    ("types", lambda _: Memory(Noise)),
    ("types", lambda _: Memory([])),
    ("threaded", lambda _: Memory(threaded=True)),
    ("ping", lambda world: world.preview(Noise)),
    ("source", lambda world: world.preview(Noise(), World().add_anchor())),
    ("ping", lambda world: world.explain(Noise, world.add_listener())),
    ("never emitted", lambda world: world.explain(Noise(), world.add_listener())),
    ("listener", lambda world: world.explain(world.emit(Noise()), world.add_anchor())),
    ("another world", lambda world: world.explain(world.emit(Noise()), World().add_listener())),
]


@pytest.mark.parametrize(("field", "call"), CALLS, ids=[field for field, _ in CALLS])
def test_a_bad_argument(yard, field, call):
    with refused(field):
        call(yard)
    yard.guard("witness")
    yard.clear()
    yard.emit(Noise())
    assert yard.run() == ["witness"]
