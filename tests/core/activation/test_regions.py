"""The regions round observers."""

import math
import random

import pytest

from pings_py.protocol.commands import AskRegions
from tests.core.support import Yard, at


def changes_of(guard):
    log = []
    guard.activated.connect(lambda: log.append("awake"))
    guard.deactivated.connect(lambda: log.append("asleep"))
    return log


def test_a_guard_who_enters_wakes_on_that_step(yard):
    yard.add_observer(at(0), 10)
    guard = yard.add_activator(at(10.01))
    yard.step(1 / 60)
    assert not guard.active
    guard.position = at(10)
    yard.step(1 / 60)
    assert guard.active


@pytest.mark.parametrize(
    ("x", "grid", "centre"), [(0.9, 2, 0), (1.1, 2, 2), (-1.1, 2, -2), (3, 8, 0), (0.75, 0, 0.75)]
)
def test_a_region_snaps_to_the_grid(yard, x, grid, centre):
    yard.add_observer(at(x), 10, grid=grid)
    guards = [yard.add_activator(at(centre + offset)) for offset in (-10.1, -10, 10, 10.1)]
    yard.step(0.1)
    assert [guard.active for guard in guards] == [False, True, True, False]


@pytest.mark.parametrize(("settings", "steps"), [({}, 60), ({"region_interval": 0.25}, 15)])
def test_a_region_moves_at_most_once_an_interval(settings, steps):
    yard = Yard(**settings)
    player = yard.add_observer(at(0), 10)
    first, second = yard.add_activator(at(13)), yard.add_activator(at(17))
    yard.step(1 / 60)
    for x, guard in ((4, first), (8, second)):
        player.position = at(x)
        yard.run(steps - 1, 1 / 60)
        assert not guard.active
        yard.step(1 / 60)
        assert guard.active


def test_a_region_that_has_rested_moves_at_once(yard):
    player, guard = yard.add_observer(at(0), 10), yard.add_activator(at(13))
    yard.run(2, 1)
    player.position = at(4)
    yard.step(0)
    assert guard.active


def test_a_teleport_moves_a_region_at_once(yard):
    player = yard.add_observer(at(0), 10)
    home, near, far = (yard.add_activator(at(x)) for x in (0, 13, 500))
    yard.step(0.1)
    player.teleport(at(4))
    yard.step(0.1)
    assert [home.active, near.active, far.active] == [True, True, False]
    player.position = at(500)  # Further than its radius, so there is no need to say so.
    yard.step(0.1)
    assert [home.active, near.active, far.active] == [False, False, True]


def test_a_guard_who_walks_along_the_edge_does_not_flicker(yard):
    yard.add_observer(at(0), 10)
    guard = yard.add_activator(at(20))
    log = changes_of(guard)
    for turn in range(100):
        distance = 10 + 0.9 * (-1) ** turn
        guard.position = (distance * math.cos(turn / 16), 0, distance * math.sin(turn / 16))
        yard.step(0.1)
    assert log == ["awake"]
    for x, active in ((13.5, True), (13.6, False), (10.1, False)):
        guard.position = at(x)
        yard.step(0.1)
        assert guard.active == active


def test_a_player_who_paces_over_a_corner_of_the_grid_makes_nobody_flicker(yard):
    player = yard.add_observer(at(0), 10)
    logs = [changes_of(yard.add_activator([tenths / 10] * 3)) for tenths in range(50, 100)]
    for turn in range(8):
        player.position = [1 + 0.1 * (-1) ** turn] * 3
        yard.step(1)
    assert {tuple(log) for log in logs} == {(), ("awake",)}


def test_an_observer_that_goes_takes_its_region_along(yard):
    player, guard = yard.add_observer(at(0), 10), yard.add_activator(at(13))
    yard.step(0.1)
    player.enabled, player.position = False, at(4)
    yard.step(0.1)
    assert not guard.active
    player.enabled = True
    yard.step(0.1)
    assert guard.active
    player.remove()
    yard.step(0.1)
    assert not guard.active


def test_asking_for_the_regions_changes_nothing(yard):
    player, guard = yard.add_observer(at(0), 10), yard.add_activator(at(13))
    yard.step(0.1)
    player.enabled, player.position = False, at(4)
    yard._host.flush()
    assert yard._host.tell(AskRegions()).size == 0
    player.enabled = True
    yard.step(0.1)
    assert not guard.active


def test_an_infinite_region_holds_everyone(yard):
    yard.add_observer(at(0), math.inf)
    guards = [yard.add_activator(at(index * 1e6)) for index in range(4000)]
    yard.step(0.1)
    assert all(guard.active for guard in guards)


def test_many_observers_and_a_crowd_agree_with_plain_loops():
    dice, yard = random.Random(1), Yard(region_interval=0)

    def near(place, spread):
        return tuple(value + dice.randint(-4 * spread, 4 * spread) / 4 for value in place)

    players = [yard.add_observer(near(at(0), 40), dice.choice([3, 8, 30])) for _ in range(12)]
    guards = [yard.add_activator(near(at(0), 60)) for _ in range(400)]
    awake = set()
    for _ in range(10):
        for walker in players + guards:
            walker.position = near(walker.position, 3)
        yard.step(0.1)
        centres = [[2 * math.floor(x / 2 + 0.5) for x in each.position] for each in players]
        for guard in guards:
            beyond = min(
                math.dist(guard.position, centre) - player.radius
                for player, centre in zip(players, centres, strict=True)
            )
            if beyond <= 0:
                awake.add(guard)
            elif beyond > 3.5:
                awake.discard(guard)
        assert {guard for guard in guards if guard.active} == awake
    assert 20 < len(awake) < 380
