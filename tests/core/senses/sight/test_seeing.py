"""Zones, points, walls and light, and who takes a sight."""

import json
import math

import numpy as np
import pytest

from pings_py import Falloff, Ping, Sight, ViewZone
from pings_py.testing import Recording, Spy
from tests.core.senses.sight.support import (
    ALL_ROUND,
    BODY,
    FLAT,
    CountingPost,
    Post,
    towards,
)
from tests.core.support import refused


@pytest.mark.parametrize(
    ("place", "strength"),
    [
        (towards(0, 8), 0.6),
        (towards(30, 15), 0.25),
        (towards(0, 15, up=30), 0.25),
        (towards(31, 4), 0.4 * 0.5),
        (towards(-85, 6), 0.4 * 0.25),
        (towards(31, 9), 0),
        (towards(86, 1), 0),
        (towards(0, 20), 0),
        ((0, 0, 0), 1),
    ],
)
def test_the_first_zone_that_holds_a_point_counts(place, strength):
    post = Post()
    post.guard()
    post.add_visible(place)
    assert post.strength() == pytest.approx(strength, abs=1e-6)


@pytest.mark.parametrize(
    ("facing", "inside", "outside"),
    [
        ((0, 0, -1), [towards(59, 5, 9), towards(-59, 5, -9)], [towards(61, 5), towards(0, 5, 11)]),
        ((0, -3, -3), [towards(0, 5, -54), (3, -2, -2)], [towards(0, 5, -34), towards(0, 5, -56)]),
        ((0, -1, 0), [(5, -3, 0)], [(0, -3, 1)]),
    ],
)
def test_a_zone_can_be_wider_than_it_is_high(facing, inside, outside):
    post = Post()
    post.guard(zones=[ViewZone(angle=120, height=20)], facing=facing)
    seen = [bool(post.preview(Sight(position=place))) for place in inside + outside]
    assert seen == [True] * len(inside) + [False] * len(outside)


def test_new_eyes_have_a_focus_a_periphery_and_a_little_behind():
    post = Post()
    post.add_eyes().on(Sight, lambda *_: None)
    places = [towards(0, 15), towards(70, 5), towards(180, 1), towards(180, 2)]
    previews = [post.preview(Sight(position=place)) for place in places]
    strengths = [sum(locality.attenuation for _, locality in each) for each in previews]
    assert strengths == pytest.approx([0.25, 0.2, 0.1, 0])


def test_a_body_is_one_delivery_of_the_share_that_shows_over_cover():
    post = Post()
    eyes = post.guard(position=(0, 1.6, 0), zones=[ALL_ROUND])
    spy = Spy(eyes)
    thief = post.add_visible((0, 0, -8), BODY, visibility=0.9)
    assert post.strength() == pytest.approx(0.9)
    post.walls.add((-1, 0, -7.5), (1, 0.8, -7), name="Crate")
    assert post.strength() == pytest.approx(0.6)
    thief.points, thief.visibility = [(0, 0.2, 0), (0, 0.9, 0)], 0.5
    assert post.strength() == pytest.approx(0.25)
    thief.visibility = 0
    assert post.look() == {}
    assert [ping.source for ping in spy.pings] == [thief] * 3


def test_a_point_far_from_its_body_is_still_found():
    post = Post()
    post.guard()
    post.add_visible((0, 0, -500), [(0, 0, 490), (0, 0, 0)])
    assert post.strength() == pytest.approx(0.25)


def test_radius_and_interval_can_change():
    post = Post()
    post.guard(zones=[ALL_ROUND])
    thief = post.add_visible((0, 0, -8), radius=7)
    assert post.look() == {}
    thief.radius, thief.interval = 9, 0.3
    assert [post.strength() for _ in range(4)] == [1, 0, 0, 1]
    assert post.get_live() == [thief.sight]


def test_each_point_has_its_own_light_and_the_dark_takes_no_ray():
    post = CountingPost()
    post.ambient_light = 0
    for name in "ab":
        post.guard(name, zones=[ALL_ROUND])
    post.add_visible((0, 0, -8), [(0, 0, 0), (4, 0, 0), (40, 0, 0)])
    assert (post.look(), post.rays) == ({}, [])
    post.add_light((2, 0, -8), range=4)
    lit = (1 - 0.5**4) ** 2 / 2
    assert post.look() == pytest.approx({"a": 2 * lit / 3, "b": 2 * lit / 3})
    assert post.rays == [2 + 2 * 2]


def test_no_ray_goes_to_a_point_out_of_view():
    post = CountingPost()
    post.guard()
    post.add_visible((0, 0, 0), [towards(0, 5), towards(180, 5), towards(0, 30)])
    post.add_visible(towards(180, 5))
    assert (post.strength(), post.rays) == (pytest.approx(0.25), [1])


def test_a_sight_that_is_not_occluded_shows_through_walls_and_darkness():
    post = Post()
    post.ambient_light = 0
    post.walls.add((-9, -9, -5), (9, 9, -4))
    post.guard()
    post.add_visible((0, 0, -8), ping=Sight(occluded=False))
    assert post.strength() == pytest.approx(0.6)


def test_eyes_take_only_sights_and_only_eyes_take_them():
    post = Post()
    eyes, ears, log = post.add_eyes(), post.add_listener(), post.add_listener(radius=math.inf)
    spies = [Spy(each) for each in (eyes, ears, log)]
    thief = post.add_visible((0, 0, -1))
    noise = post.emit(Ping(radius=9), thief)
    post.step(0.1)
    assert [spy.pings for spy in spies] == [[thief.sight], [noise], [noise]]
    assert post.explain(thief.sight, ears).reason == post.explain(noise, eyes).reason == "sense"
    eyes.forward_to(ears)
    post.step(0.1)
    assert spies[1].pings == [noise, thief.sight]


def test_nobody_sees_their_own_body():
    post = Post()
    guard, truck = post.add_anchor(), post.add_visible((0, 0, -1))
    body = post.add_visible((0, 0, -2), parent=guard)
    eyes = post.guard("guard", parent=guard)
    post.guard("driver", parent=post.add_anchor(parent=truck))
    assert post.look() == pytest.approx({"guard": 0.95, "driver": 0.9})
    assert post.explain(body.sight, eyes).reason == "own"


def test_a_subtype_keeps_its_fields_and_has_the_points():
    class Corpse(Sight):
        who: str = ""

    post = Post()
    spy = Spy(post.guard(zones=[ALL_ROUND]), Corpse)
    post.add_visible((0, 0, -8), [(0, 0, 0), (0, 0, -200)], ping=Corpse(who="Bob"))
    assert post.strength() == 0.5
    assert [ping.who for ping in spy.pings] == ["Bob"]


def test_it_stays_visible_until_it_is_removed():
    post = Post()
    eyes, thief = post.guard(), post.add_visible((0, 0, -8), BODY)
    post.clear()
    assert post.look()
    thief.remove()
    eyes.remove()
    assert (post.look(), post.get_live()) == ({}, [])
    entities = post._host.engine.state.scene.entities
    assert not any(t.used_count() for t in (entities.eyes, entities.visibles, entities.body_points))


@pytest.mark.parametrize(
    ("inside", "margin", "outside"),
    [
        (towards(0, 19), towards(0, 21.9), towards(0, 22.1)),
        (towards(29, 15), towards(32.9, 15), towards(33.1, 15)),
    ],
)
def test_what_is_watched_is_kept_a_little_further_out(inside, margin, outside):
    post = Post()
    post.guard()
    thief, seen = post.add_visible(), []
    for thief.position in (margin, inside, margin, margin, outside, margin):
        seen.append(bool(post.look()))
    assert seen == [False, True, True, True, False, False]


def test_the_margin_neither_adds_strength_nor_outlasts_a_wall():
    post = Post()
    post.guard()
    thief, strengths = post.add_visible(), []
    for thief.position in (towards(0, 10), towards(0, 10), towards(31, 4), towards(0, 21)):
        strengths.append(post.strength())
    assert strengths == pytest.approx([0.5, 0.5, 0.2, 0.01])
    post.walls.add((-9, -9, -5), (-1, 9, -4))
    for thief.position in (towards(-20, 21), towards(0, 21)):
        assert post.look() == {}


def test_watching_is_saved_and_recorded(tmp_path):
    def build():
        post = Post()
        post.guard()
        return post, post.add_visible(towards(0, 19), BODY, name="Thief")

    post, thief = build()
    post.look()
    thief.position = towards(0, 21)
    post.start_recording(tmp_path / "game.pings")
    save = json.loads(json.dumps(post.save_state()))
    assert post.look()
    post.stop_recording()
    assert Recording(tmp_path / "game.pings").replay().matches

    post, thief = build()
    thief.position = towards(0, 21)
    assert not post.look()
    assert post.load_state(save) == []
    assert post.get_live() == [thief.sight]
    assert post.look()


def test_a_replay_with_changed_values_knows_which_points_had_no_rays(tmp_path):
    post = Post()
    post.guard()
    post.start_recording(tmp_path / "game.pings")
    post.add_visible((0, 0, -8), BODY, radius=5)
    post.step(0.1)
    post.stop_recording()
    replay = Recording(tmp_path / "game.pings").replay({"Sight.radius": 12})
    assert [(each.listener, each.why) for each in replay.unknown] == [("Eyes", "no ray was cast")]


@pytest.mark.parametrize("seed", range(4))
def test_a_crowd_agrees_with_a_plain_loop(seed):
    random, post = np.random.default_rng(seed), Post()
    post.ambient_light = 0.25
    post.walls.add((-30, -30, 0), (30, 30, 0.001), transmission=0.5)
    zones = [
        ViewZone(angle=50, range=18),
        ViewZone(angle=200, height=70, range=9, gain=0.4, falloff=FLAT),
        ViewZone(angle=360, range=4, gain=0.3),
    ]
    guards = random.uniform(-15, 15, (30, 2, 3)) * (1, 0.2, 1)
    for number, (place, facing) in enumerate(guards):
        post.guard(str(number), place, zones, facing=facing)
    place, points = random.uniform(-3, 3, 3), random.uniform(-2, 2, (5, 3))
    post.add_visible(place, points, visibility=0.8)

    def strength(eye, facing, point):
        way, ahead = point - eye, facing / np.linalg.norm(facing)
        right = np.cross(ahead, (0, 1, 0)) / np.linalg.norm(np.cross(ahead, (0, 1, 0)))
        distance = np.linalg.norm(way)
        off = math.degrees(math.acos(way @ ahead / distance))
        aside = math.degrees(math.atan2(abs(way @ right), way @ ahead))
        up = math.degrees(math.asin(abs(way @ np.cross(right, ahead)) / distance))
        for zone in zones:
            fits = 2 * aside <= zone.angle and 2 * up <= zone.height
            if distance <= zone.range and (fits if zone.height else 2 * off <= zone.angle):
                left = 1 - distance / zone.range if zone.falloff is Falloff.LINEAR else 1
                return zone.gain * left * (0.5 if eye[2] * point[2] < 0 else 1) * 0.25 * 0.8
        return 0

    means = [np.mean([strength(*guard, place + point) for point in points]) for guard in guards]
    expected = {str(number): mean for number, mean in enumerate(means) if mean}
    assert len(expected) > 3
    assert post.look() == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(
    ("field", "call"),
    [
        ("range must be above 0", lambda _: ViewZone(range=0)),
        ("angle must be above 0", lambda _: ViewZone(angle=0)),
        ("angle", lambda _: ViewZone(angle=361)),
        ("positional", lambda _: ViewZone(60, 20)),
        ("height", lambda _: ViewZone(height=181)),
        ("gain", lambda _: ViewZone(gain=math.nan)),
        ("falloff", lambda _: ViewZone(falloff=0)),
        ("zones must have a ViewZone", lambda post: post.add_eyes(zones=[])),
        ("each of zones", lambda post: post.add_eyes(zones=[(60, 20)])),
        ("margin", lambda post: post.add_eyes(margin=-1)),
        ("facing", lambda post: post.add_eyes(facing=(0, 0, 0))),
        ("each of points", lambda post: post.add_visible(points=(0, 1, 0))),
        ("each of points", lambda post: post.add_visible(points=[(0, math.inf, 0)])),
        ("visibility", lambda post: post.add_visible(visibility=2)),
        ("interval", lambda post: post.add_visible(interval=-1)),
        ("ping must be an instance of Sight", lambda post: post.add_visible(ping=Ping())),
    ],
)
def test_bad_values_are_refused_and_leave_nothing(field, call):
    post = Post()
    with refused(field):
        call(post)
    assert post.get_stats().anchors == post.get_stats().live_pings == 0
