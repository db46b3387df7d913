"""What `explain` says of sights."""

import pytest

from pings_py import ViewZone
from tests.core.senses.sight.support import BODY, FLAT, Post, towards


def explained(post, eyes, thief):
    post.step(0.1)
    return post.explain(thief.sight, eyes)


def test_a_delivery_has_each_factor():
    post = Post()
    post.ambient_light = 0.2
    post.walls.add((-1, 0, -7.5), (1, 0.8, -7), name="Crate")
    post.walls.add((-9, 0, -3), (9, 9, -2), transmission=0.5, name="Smoke")
    zones = [ViewZone(range=2), ViewZone(range=9, gain=0.4, falloff=FLAT, name="peripheral")]
    eyes = post.guard(position=(0, 1.6, 0), zones=zones)
    thief = post.add_visible((0, 0, -8), BODY, visibility=0.75, name="Thief")
    text = explained(post, eyes, thief).text
    assert "attenuation 0.02" in text
    assert text.endswith(
        "It saw 2 of 3 points, peripheral zone 0.40, falloff 1.00, visibility 0.75, walls 0.50, "
        "light 0.20. Point 1: behind Crate. Points 2, 3: through Smoke 0.50. "
        "Points 2, 3: light 0.20 (ambient 0.20)."
    )


@pytest.mark.parametrize(
    ("place", "reason", "margin", "words"),
    [
        (towards(0, 23), "range", -3, "3.0 m beyond its focus zone"),
        (towards(40, 15), "view", -10, "10.0 degrees outside its focus zone"),
        (towards(100, 3), "view", -15, "15.0 degrees outside its peripheral zone"),
    ],
)
def test_a_body_out_of_view_says_by_how_much(place, reason, margin, words):
    post = Post()
    explanation = explained(post, post.guard(), post.add_visible(place))
    assert (explanation.reason, explanation.margin) == (reason, pytest.approx(margin, abs=1e-4))
    assert words in explanation.text


def test_walls_darkness_and_hiding_are_told_apart():
    post = Post()
    eyes, thief = post.guard(), post.add_visible((0, 0, -8), [(0, 0, 0), (0, 0, 16)], name="Thief")
    thief.visibility = 0
    assert explained(post, eyes, thief).reason == "hidden"
    thief.visibility, post.ambient_light = 1, 0
    post.add_light((3, 0, -8), range=9, name="Lamp")
    post.walls.add((1, -1, -9), (2, 1, -7), name="Pillar")
    dark = explained(post, eyes, thief)
    assert dark.reason == "dark"
    assert dark.text == (
        "Eyes saw 0 of 2 points of Sight from Thief. "
        "Point 1: light 0.00 (ambient 0.00, Lamp in shadow). Point 2: out of view."
    )
    post.walls.add((-1, -1, -5), (1, 1, -4), name="Door")
    walled = explained(post, eyes, thief)
    assert walled.reason == "wall"
    assert "Point 1: behind Door." in walled.text


def test_tiles_are_named_like_other_walls():
    post = Post()
    post.add_tiles([[1], [0.5], [1]], origin=(-0.5, -4))
    text = explained(post, post.guard(), post.add_visible((0, 0, -8))).text
    assert "walls 0.50" in text
    assert "Point 1: through " in text
    assert "a wall" not in text


def test_it_speaks_of_the_pulse_and_not_of_what_has_changed_since():
    post = Post()
    eyes, thief = post.guard(), post.add_visible(towards(0, 19))
    post.step(0.1)
    thief.position = towards(0, 21)
    post.step(0.1)
    thief.position, thief.visibility, eyes.zones = (0, 0, 0), 0.5, [ViewZone()]
    post.step(0.01)
    assert "focus zone's margin 1.00, falloff 0.01, visibility 1.00" in str(
        post.explain(thief.sight, eyes)
    )
