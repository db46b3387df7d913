import math

import numpy as np
import pytest

from pings_py import Falloff, Mind, Ping, PingWarning, Scent, Sense, Sight, Stage, ViewZone, World
from pings_py.api.anchor import anchor_entry
from pings_py.formats.levels.content import Patrol
from pings_py.lab import Level
from pings_py.lab.patrols import hang, patrols_of
from pings_py.lab.poses import Walk
from pings_py.lab.routes import exposure, planning, search
from tests.lab.routes.halls import (
    CORRIDOR,
    EAST,
    JUNCTION,
    RING,
    WEST,
    Footstep,
    add_guard,
    every_tenth,
    hall,
)

FOOT = (6.5, 4.5)


def test_with_nobody_about_he_goes_straight_at_his_speed():
    route = hall(CORRIDOR).safest_route(WEST, EAST, noise=Footstep(), speed=2.5)
    assert route.positions.tolist() == [[*WEST], [*EAST]]
    assert (route.length, route.duration) == pytest.approx((10, 4))
    assert (route.is_unseen, route.waits, route.awareness, route.closest) == (True, [], {}, None)
    assert (
        str(route) == "Unseen: 10 m in 4.0 s, of which he waits 0.0 s. No guard senses him at all."
    )


@pytest.mark.parametrize("speed", [0.4, 2, 6])
def test_he_keeps_his_speed_on_a_diagonal_and_through_a_faint_view(speed):
    level = hall("#######\n" + "#.....#\n" * 5 + "#######")
    add_guard(level, 5.5, 1.5, angle=360, sees=0.001)
    route = level.safest_route(WEST, (5.5, 0, 5.5), speed=speed, within=20)
    assert route.duration == pytest.approx(4 * math.sqrt(2) / speed)


def test_he_takes_the_long_way_round_a_guard():
    level = hall(RING)
    add_guard(level, 6.5, 1.5, (-1, 0, 0), range=3)
    route = level.safest_route(WEST, EAST)
    assert (route.is_unseen, route.awareness) == (True, {})
    assert route.position_at(route.duration / 2)[2] == 4.5


def test_a_glimpse_is_safe_and_a_stare_is_not():
    level = hall(JUNCTION)
    add_guard(level, *FOOT, sees=0.25)
    # From 3 m off, the passage's mouth at 2.5 m shows 1.2 m of the corridor.
    glimpse = level.safest_route(WEST, EAST, speed=2)
    assert glimpse.is_unseen
    assert glimpse.awareness["Guard"].max() == pytest.approx(0.25 * 1.2 / 2, abs=0.03)
    assert glimpse.closest.guard == "Guard"

    stare = level.safest_route(WEST, EAST, speed=0.8, within=15)
    assert stare.noticed.guard == "Guard"
    assert stare.noticed.position == pytest.approx((5.9 + 0.8, 0, 1.5), abs=0.15)
    assert stare.positions[-1].tolist() == [*EAST]
    assert level.safest_route(WEST, EAST, speed=0.8, stage="alerted", within=15).is_unseen


def test_between_two_glimpses_he_waits_for_the_guard_to_calm_down():
    level = hall(JUNCTION)
    add_guard(level, *FOOT, sees=0.3)
    level.mind("Guard").decay = 0.05
    beyond = (8.5, 0, 1.5)
    # Each crossing adds 0.18, and turning straight back would take off only 0.07.
    route = level.safest_route(WEST, WEST, via=[beyond], within=20)
    assert route.is_unseen
    assert sum(seconds for _, seconds, _ in route.waits) > 1
    assert [route.position_at(time) for time in route.arrivals] == [beyond, WEST]


def pacing_guard():
    """He looks up the passage for the first 6 s of every 12, and down it for the rest."""
    level = hall(JUNCTION)
    guard = add_guard(level, *FOOT, sees=4)
    level.set_patrol(guard, [(6.5, 0, 4.5), (6.5, 0, 3)], speed=0.25)
    return level


def test_he_waits_until_the_patrol_has_turned():
    route = pacing_guard().safest_route(WEST, EAST)
    assert (route.is_unseen, route.awareness) == (True, {})
    assert route.length == pytest.approx(10)
    assert 6 < every_tenth(route)[:, 0].searchsorted(6.5) / 10 < 8


def test_a_route_that_outlasts_what_is_known_of_a_patrol_gets_a_warning():
    level = hall(JUNCTION)
    guard = add_guard(level, *FOOT, sees=0)
    poses = np.array([0.0, 3]), np.array([guard.position] * 2), np.array([(0, 0, 0, 1.0)] * 2)
    walk = Walk(Patrol(*poses, loop_from=3, is_cut_short=True), guard.position)
    patrols_of(level.world()).add(anchor_entry(guard), walk)
    level.safest_route(WEST, (4.5, 0, 1.5))
    with pytest.warns(PingWarning, match="no loop in the patrol of Guard, who stands .* 3.0 s"):
        level.safest_route(WEST, EAST)


def test_with_no_time_to_wait_he_is_seen():
    assert not pacing_guard().safest_route(WEST, EAST, within=6).is_unseen


def test_the_same_level_gives_the_same_route_and_is_left_as_it_was():
    level = pacing_guard()
    before = level.world().save_state(), level.node("Guard").position
    one, other = (level.safest_route(WEST, EAST, noise=Scent()) for _ in range(2))
    assert np.array_equal(one.times, other.times)
    assert np.array_equal(one.positions, other.positions)
    assert (level.world().save_state(), level.node("Guard").position) == before


def test_the_play_overrules_the_estimate_and_the_search_learns_from_it(monkeypatch):
    level = hall(RING)
    add_guard(level, 6.5, 0.2, angle=360, range=2, sees=4)
    real = exposure.survey
    monkeypatch.setattr(exposure, "survey", lambda *given: real(*given).take(np.zeros(0, np.int64)))
    route = level.safest_route(WEST, EAST, radius=0.3)
    assert route.is_unseen
    assert route.length > 14

    monkeypatch.setattr(planning, "_MOST_PLAYS", 1)
    assert level.safest_route(WEST, EAST, radius=0.3).noticed.guard == "Guard"


def test_of_two_watched_ways_he_takes_the_less_exposed():
    level = hall(RING)
    add_guard(level, 6.5, 0.2, angle=360, range=2.8, name="Keen", sees=2, height=0)
    add_guard(level, 6.5, 5.8, angle=360, range=2.8, name="Dull", sees=1, height=0)
    route = level.safest_route(WEST, EAST, within=15)
    assert (route.noticed.guard, list(route.awareness)) == ("Dull", ["Dull"])


@pytest.mark.parametrize("stride", [1.5, 0.15])
def test_steps_fall_at_each_stride_and_not_while_he_waits(stride):
    level = pacing_guard()
    listener = level.world().add_listener((6, 9, 1), name="Microphone")
    listener.attach(Mind([Sense(Ping, gain=0.01)], [Stage("on", 1)], decay=0))
    step = Ping(radius=100, falloff=Falloff.CONSTANT)
    route = level.safest_route(WEST, EAST, noise=step, stride=stride)
    assert route.waits
    assert route.awareness["Microphone"][-1] == pytest.approx(0.01 * (10 // stride))


def test_loud_steps_send_him_round_and_none_do_not():
    level = hall(RING)
    add_guard(level, 6.5, 0.2, sees=0, hears=1)
    step = Ping(radius=3)
    level.mind("Guard").senses = [Sense(Ping, gain=1)]
    assert level.safest_route(WEST, EAST, noise=None).length == pytest.approx(10)
    route = level.safest_route(WEST, EAST, noise=[Ping(radius=0.1), step])
    assert (route.is_unseen, route.length > 14) == (True, True)


def test_a_noise_that_nobody_has_a_sense_for_gets_a_warning():
    level = hall(JUNCTION)
    add_guard(level, *FOOT, range=1)
    with pytest.warns(PingWarning, match="for the noise Footstep, .* They take 'Sight'"):
        level.safest_route(WEST, EAST, noise=Footstep())


def test_a_noise_that_is_capped_below_the_stage_is_harmless():
    level = hall(JUNCTION)
    add_guard(level, 6.5, 3, sees=0, hears=2)
    assert "got Footstep" in level.safest_route(WEST, EAST, noise=Footstep(), within=8).noticed.why
    assert level.safest_route(WEST, EAST, noise=Footstep(), stage="alerted", within=8).is_unseen


def dog_in_the_passage():
    """It is at the corridor after 6 s, and every 12 s from then."""
    level = hall(JUNCTION)
    dog = add_guard(level, *FOOT, name="Dog", sees=0, smells=2)
    level.set_patrol(dog, [(6.5, 0, 4.5), (6.5, 0, 1.5)], speed=0.5)
    return level


def test_he_crosses_behind_the_dog_so_that_his_trail_has_faded():
    scent, far_end = Scent(radius=1, lasts=6), (11.5, 0, 1.5)
    options = {"via": [far_end], "speed": 2, "within": 30}
    hasty = dog_in_the_passage().safest_route(WEST, (8.5, 0, 1.5), **options)
    route = dog_in_the_passage().safest_route(WEST, (8.5, 0, 1.5), noise=scent, **options)
    assert (hasty.waits, route.is_unseen) == ([], True)
    assert np.argmax(every_tenth(route)[:, 0] >= 6.5) / 10 > 6

    options["within"] = hasty.duration + 0.1
    noticed = dog_in_the_passage().safest_route(WEST, (8.5, 0, 1.5), noise=scent, **options).noticed
    assert "It smelt the trail at (6." in noticed.why


def test_the_thiefs_own_scent_counts_and_a_given_one_takes_its_place():
    level = dog_in_the_passage()
    thief = level.world().add_visible(EAST, name="Thief")
    level.world().emit(Scent(radius=4, lasts=1000), thief)
    assert "smelt the trail" in level.safest_route(WEST, EAST, within=8).noticed.why
    assert level.safest_route(WEST, EAST, noise=Scent(radius=0.1, lasts=0.5), within=8).is_unseen


def test_a_lantern_that_he_carries_shows_him():
    level = hall(RING)
    world = level.world()
    world.ambient_light = 0
    add_guard(level, 6.5, 0.2, angle=360, range=2.5, sees=4)
    thief = world.add_visible(EAST, [(0, 1, 0)], name="Thief")
    assert level.safest_route(WEST, EAST).length == pytest.approx(10)
    hang([world.add_light((11.5, 1.5, 1.5), range=3)], anchor_entry(thief))
    assert level.safest_route(WEST, EAST).length > 14


def test_he_cannot_walk_through_a_guard_even_in_the_dark():
    level = hall(CORRIDOR)
    level.world().ambient_light = 0
    add_guard(level, 6.5, 1.5)
    assert level.safest_route(WEST, EAST, within=8).noticed.what == "he ran into Guard"
    assert level.safest_route(WEST, EAST, radius=0).is_unseen


def test_any_delivery_to_a_placed_listener_with_no_mind_gives_him_away():
    level = hall(CORRIDOR)
    world, calls = level.world(), []
    world.add_listener(radius=math.inf, name="Log").on(Ping, lambda *_: calls.append("log"))
    world.add_listener((6.5, 0, 1.5), name="Switch").on(Scent, lambda *_: calls.append("switch"))
    assert level.safest_route(WEST, EAST, noise=Footstep()).is_unseen

    tripwire = world.add_eyes((6.5, 1, 1.5), zones=[ViewZone(angle=360, range=1)], name="Tripwire")
    tripwire.on(Sight, lambda *_: calls.append("tripwire"))
    noticed = level.safest_route(WEST, EAST, within=8).noticed
    assert (noticed.guard, noticed.position[0]) == ("Tripwire", pytest.approx(5.6, abs=0.2))
    assert "Tripwire got Sight" in noticed.why
    tripwire.enabled = False
    assert level.safest_route(WEST, EAST).is_unseen
    assert calls == []


def test_a_mind_with_no_stages_notices_when_it_is_fully_aware():
    level = hall(JUNCTION)
    add_guard(level, *FOOT, sees=1)
    level.mind("Guard").stages = []
    assert level.safest_route(WEST, EAST, within=8).is_unseen
    assert not level.safest_route(WEST, EAST, speed=1, within=11).is_unseen


def test_a_guard_who_would_be_asleep_is_awake():
    level = hall(JUNCTION)
    add_guard(level, *FOOT, sees=4).parent = level.world().add_activator(name="Sleeper")
    assert level.safest_route(WEST, EAST, within=6).noticed.guard == "Sleeper/Guard"


def test_guards_who_suspect_each_other_are_not_the_thiefs_doing():
    level = hall(JUNCTION)
    add_guard(level, *FOOT, range=1.5)
    level.world().add_visible((6.5, 1, 3.5), name="Cat")
    level.world().add_visible(WEST, name="Thief")
    assert level.safest_route(WEST, EAST, thief="Thief").is_unseen


def test_a_narrow_search_still_finds_a_long_way_round(monkeypatch):
    monkeypatch.setattr(search, "WIDTH", 12)
    level = hall(RING)
    add_guard(level, 6.5, 0.2, angle=360, range=2, sees=4)
    route = level.safest_route((4.5, 0, 1.5), (8.5, 0, 1.5), within=30)
    assert (route.is_unseen, route.length > 20) == (True, True)


def test_in_2d_all_is_in_pixels():
    world = World()
    world.add_tiles([[cell == "." for cell in row] for row in RING.split()], 32, plane="xy")
    eyes = world.add_eyes((208, 48, 0), (-1, 0, 0), [ViewZone(angle=60, range=100)])
    eyes.attach(Mind([Sense(Sight, rate=4)], [Stage("suspicious", 0.25)]))
    route = Level(world, is_2d=True).safest_route((48, 48), (368, 48))
    assert route.is_unseen
    assert route.length == pytest.approx(16 * 32, rel=0.05)
    assert route.duration == pytest.approx(route.length / 64)


def test_he_goes_upstairs_by_the_ramp():
    world = World()
    ground = [(0, 0, 0), (6, 0, 0), (6, 0, 2), (0, 0, 2), (10, 3, 0), (10, 3, 2)]
    upstairs = [(12, 3, 0), (12, 3, 2), (12, 3, 4), (0, 3, 4), (0, 3, 2.5), (12, 3, 2.5)]
    polygons = [[0, 1, 2, 3], [1, 4, 5, 2], [4, 6, 7, 5], [5, 7, 11, 12], [10, 11, 8, 9]]
    world.add_navmesh([*ground, *upstairs, (10, 3, 2.5)], polygons)
    route = Level(world).safest_route((1, 0, 1), (1, 3, 3))
    assert route.positions[[0, -1], 1] == pytest.approx([0, 3], abs=0.1)
    assert route.positions[:, 0].max() >= 10


def test_ends_may_be_named_and_may_be_the_same():
    level = hall(CORRIDOR)
    level.world().add_anchor(WEST, name="Door")
    route = level.safest_route("Door", "Door", via=["Door"])
    assert (route.duration, route.arrivals, route.is_unseen) == (0, (0, 0), True)


def test_progress_rises_to_its_total():
    calls = []
    pacing_guard().safest_route(WEST, EAST, progress=lambda *told: calls.append(told))
    assert len(calls) > 10
    assert calls == sorted(calls)
    assert calls[-1][0] == calls[-1][1]


def test_a_shut_door_leaves_no_route_at_all():
    level = hall(CORRIDOR)
    level.world().add_anchor(EAST, name="Vault")
    level.world().add_door((6.6, 1, 9), (0.2, 2, 1), name="Shed")
    door = level.world().add_door((6.6, 1, 1.5), (0.2, 2, 1), name="Gate")
    words = r"no route at all leads from the start .* goal 'Vault'.* level.door\('Gate'\)"
    with pytest.raises(ValueError, match=words):
        level.safest_route(WEST, "Vault")
    door.transmission = 1
    assert level.safest_route(WEST, "Vault").is_unseen


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"goal": (40, 0, 1.5)}, ValueError, r"the goal at \(40.0, 0.0, 1.5\) is off the floor"),
        ({"start": (1.5, 9, 1.5)}, ValueError, "the start .* is off the floor"),
        ({"via": [(6, 0, -7)]}, ValueError, "the stop .* is off the floor"),
        ({"goal": "Nowhere"}, ValueError, "no node with a place 'Nowhere'"),
        ({"via": "Guard"}, TypeError, "via must be a list"),
        ({"noise": Footstep}, TypeError, r"a ping, such as Footstep\(\)"),
        ({"noise": "Thief/Steps"}, TypeError, r"noise must be a ping, .* level.preset\(path\)"),
        ({"via": (4, 0, 1)}, TypeError, r"each of via must be a place, as in via=\["),
        ({"noise": Sight()}, ValueError, "can't be a sight"),
        ({"speed": 0}, ValueError, "speed must be above 0"),
        ({"speed": 0.001}, ValueError, "too long to search.*Check the speed"),
        ({"stride": math.nan}, ValueError, "stride"),
        ({"stride": 0.01}, ValueError, "stride must be at least 0.033 m"),
        ({"radius": -1}, ValueError, "radius"),
        ({"stage": "alert"}, ValueError, "did you mean 'alerted'"),
        ({"within": 2}, ValueError, "no route at all arrives within 2 s.* takes 5.0 s"),
    ],
)
def test_bad_input_says_what_is_wrong(options, error, words):
    level = hall(JUNCTION)
    add_guard(level, *FOOT)
    with pytest.raises(error, match=words):
        level.safest_route(**{"start": WEST, "goal": EAST} | options)
