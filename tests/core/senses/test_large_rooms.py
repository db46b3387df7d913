"""The work follows a ping's radius and what has changed, not the size of the level."""

import math
import random
import sys
from heapq import heappush

import pytest

from pings_py import Falloff
from pings_py.core.senses.rooms import loudest_ways, ways
from pings_py.core.state.history import Planned
from tests.core.support import Noise, Yard


class Town(Yard):
    """A square of rooms of 10 m, with a door in each inner wall and a skylight in each roof."""

    def __init__(self, side, *, skylights=True, **settings):
        super().__init__(**settings)
        self.rooms, self.doors = {}, []
        for x, z in ((10 * x, 10 * z) for x in range(side) for z in range(side)):
            room = self.rooms[x, z] = self.add_room((x, 0, z), (10, 4, 10))
            for back, left in ((5, 0), (0, 5)):
                if neighbour := self.rooms.get((x - 2 * back, z - 2 * left)):
                    self.doors.append(self.add_portal((x - back, 0, z - left), room, neighbour))
            if skylights:
                self.add_portal((x, 2, z), room, open_loss=0.5)
        self.guard("next door", 10)

    def shout(self, **fields):
        self.emit(Noise(**{"radius": 25, "through_portals": True} | fields))
        return self.run()


def calls_made_by(work):
    calls = []
    sys.setprofile(lambda *_: calls.append(None))
    try:
        work()
    finally:
        sys.setprofile(None)
    return len(calls)


def shut_a_door(town):
    town.doors[0].openness = 0


def move_a_room(town):
    town.rooms[10, 10].position = (10, 1, 10)
    town.doors[0].position = (0, 1, 5)


def add_a_room(town):
    town.add_portal((0, 3, 0), town.add_room((0, 4, 0), (2, 2, 2)))


def test_a_step_with_a_change_costs_the_same_in_ten_times_the_rooms():
    def calls(town, change):
        def work():
            change(town)
            assert town.shout() == ["next door"]

        return calls_made_by(work)

    small, large = Town(8), Town(26)
    assert small.shout() == large.shout()
    for change in (shut_a_door, move_a_room, add_a_room):
        assert calls(large, change) < 1.2 * calls(small, change), change
        assert calls(large, lambda _: None) < 1.2 * calls(small, lambda _: None)


def test_loading_grows_with_the_rooms():
    Town(2).shout()
    small, large = (calls_made_by(lambda side=side: Town(side).shout()) for side in (7, 21))
    assert large < 10 * small


def test_history_keeps_only_the_column_that_a_swinging_door_changes():
    town = Town(10)
    town.shout()
    for openness in (0.25, 0.5):
        town.doors[0].openness = openness
        town.shout()
    events = town._host.engine.state.history.events
    _, before, after = (each.scene.entities.portals for each in events if isinstance(each, Planned))
    copied = [name for name, values in vars(after).items() if values is not vars(before).get(name)]
    assert copied == ["openness"]


def muffled_town(side):
    town, dice = Town(side, skylights=False), random.Random(side)
    for door in town.doors:
        door.openness = dice.random()
    for index in range(12):
        place = (dice.randrange(10 * side - 5), 0, dice.randrange(10 * side - 5))
        town.sensor(f"guard {index}", place, max_range=45 if index == 0 else math.inf)
    return town


@pytest.mark.parametrize("radius", [200, 5000, math.inf])
def test_doors_that_all_muffle_leave_few_ways_to_try(radius, monkeypatch):
    town, tried = muffled_town(24), []
    monkeypatch.setattr(ways, "heappush", lambda *given: tried.append(heappush(*given)))
    town.shout(radius=radius)
    assert 0 < len(tried) < 10 * len(town.doors)


@pytest.mark.parametrize("falloff", Falloff)
def test_narrowing_a_search_changes_nothing(falloff, monkeypatch):
    heard = []
    for spare_ways in (-math.inf, math.inf):
        monkeypatch.setattr(loudest_ways, "_SPARE_WAYS", spare_ways)
        town = muffled_town(8)
        for radius in (60, 130, 180, 400):
            town.shout(radius=radius, falloff=falloff)
        heard.append(
            [part for each in town.localities for part in (each.distance, each.attenuation)]
        )
    assert len(heard[0]) > 60
    assert heard[0] == pytest.approx(heard[1])
