"""What users do with the classes that they subclass: name members freely, copy and pickle."""

import copy
import dataclasses
import inspect
import pickle

import numpy as np
import pytest

import pings_py
from pings_py import Component, Condition, Memory, Ping


class Shout(Ping):
    _entry: str = "mine"
    _emission: str = "mine"


class Knock(Ping):
    def __init__(self, times):
        self.times = times


class Watch(Memory):
    def ready(self):
        self._entry = self._attachment = self._host = self._settings = self._specs = "mine"
        self._flags = self._handlers = self._detached = "mine"


class Clock(Component):
    ticks = 0

    def update(self, slot, dt):
        self.ticks += 1


def test_plain_private_names_are_the_subclasss_own(world):
    world.add_listener().attach(watch := Watch())
    watch.gain = 0.5
    shout = world.emit(Shout(), thief := world.add_anchor())
    world.step(0.1)
    assert watch.get_trace(thief).awareness == 0.5
    assert (shout._entry, shout._emission, watch._host, watch._flags) == ("mine",) * 4


def test_a_ping_with_an_init_of_its_own_has_the_default_fields(world, spy):
    near, far = (spy(world.add_listener((x, 0, 0)), Knock) for x in (0.5, 2))
    world.emit(Knock(3), world.add_anchor())
    world.step(0.1)
    assert ([ping.times for ping in near.pings], far.count) == ([3], 0)


@pytest.mark.parametrize("duplicate", [copy.copy, lambda each: pickle.loads(pickle.dumps(each))])
def test_copies_of_a_component_have_its_rules_and_attach_apart(world, duplicate):
    model = Clock()
    model.set_update(0, Condition.ALWAYS)
    clocks = [duplicate(model), duplicate(model)]
    for clock in clocks:
        world.add_anchor().attach(clock)
    world.step(0.1)
    assert [clock.ticks for clock in (model, *clocks)] == [0, 1, 1]


@pytest.mark.parametrize(
    "path",
    [
        "boxes.BoxOccluder",
        "component.Component",
        "errors.PingLimitError",
        "errors.PingWarning",
        "locality.Locality",
        "memory.Memory",
        "ping.Acknowledgement",
        "ping.Ping",
        "remote.Callers",
    ],
)
def test_a_class_is_where_a_pickle_looks_for_it(path):
    module, name = path.split(".")
    assert pickle.loads(f"cpings_py.api.{module}\n{name}\n.".encode()) is getattr(pings_py, name)


def test_a_ping_type_is_made_as_any_dataclass_is():
    class Shot(Ping):
        damage: int = dataclasses.field(kw_only=False)
        radius = 8
        calibre: dataclasses.InitVar[int] = 1
        hit: list = dataclasses.field(default_factory=list)

        def __post_init__(self, calibre):
            self.priority += calibre

    shot = Shot(3, calibre=2, priority=5)
    assert (shot.damage, repr(shot.radius), shot.priority, shot.hit) == (3, "8.0", 7, [])
    assert vars(shot).keys() == {field.name for field in dataclasses.fields(Shot)}
    assert list(inspect.signature(Shot).parameters)[:3] == ["damage", "position", "radius"]
    with pytest.raises(TypeError, match=r"Shot.__init__\(\) missing .* 'damage'"):
        Shot()
    with pytest.raises(TypeError, match=r"Shot.__init__\(\) got an unexpected .* 'colour'"):
        Shot(3, colour="red")


def test_a_setattr_of_its_own_sees_every_field():
    class Doubled(Ping):
        def __setattr__(self, name, value):
            super().__setattr__(name, 2 * value if name == "radius" else value)

    assert (Doubled().radius, Doubled(radius=3).radius) == (2, 6)


def test_a_property_sees_its_field_set_from_an_init_of_its_own():
    class Bang(Ping):
        loudness: float = 1.0

    class Muffled(Bang):
        loudness = property(lambda self: self.half, lambda self, to: setattr(self, "half", to / 2))

        def __init__(self):
            super().__init__(loudness=6)

    assert Muffled().loudness == 3


def test_what_a_class_decorator_adds_sees_each_field_set():
    class Bang(Ping):
        loudness: float = 1.0

    class Thud(Ping):
        pass

    seen = []
    Bang.loudness = property(None, lambda self, to: seen.append(to))
    Thud.__setattr__ = lambda self, name, to: seen.append(name)
    Bang(loudness=6), Thud()
    assert seen[:3] == [6, "position", "radius"]


def test_init_does_not_reset_a_live_ping(world):
    ping = world.emit(Ping(duration=5))
    with pytest.raises(ValueError, match="can't change while a ping is live"):
        ping.__init__()
    assert ping.duration == 5


def test_a_position_may_be_a_property_that_gives_an_array(world, spy):
    class Thrown(Ping):
        position = property(lambda self: np.array([3.0, 0, 0]), lambda self, to: None)

        def __init__(self):
            pass

    heard = spy(world.add_listener((3, 0, 0)), Thrown)
    world.emit(Thrown())
    world.step(0.1)
    assert heard.count == 1
