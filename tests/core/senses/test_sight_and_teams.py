"""Cones, ranges of a listener's own, layers and teams."""

import math
import random

import pytest

from pings_py import Ping, Relation
from tests.core.support import Noise, at


def bearing(degrees, distance=5):
    """Turned from straight ahead, which is along -z."""
    angle = math.radians(degrees)
    return (distance * math.sin(angle), 0, -distance * math.cos(angle))


@pytest.mark.parametrize("cone", [0, 60, 90, 180, 270])
def test_a_cone_is_a_full_width_and_includes_its_edge(yard, cone):
    yard.sensor("eyes", cone_angle=cone)
    for degrees, seen in ((0, True), (cone / 2, True), (-cone / 2, True), (cone / 2 + 0.1, False)):
        yard.emit(Noise(position=bearing(degrees)))
        assert bool(yard.run()) == seen, degrees


def test_cones_in_any_direction_agree_with_plain_angles(yard):
    dice = random.Random(2)

    def place():
        return [dice.randint(-400, 400) / 128 for _ in range(3)]

    guards = [
        yard.sensor(str(index), place(), cone_angle=dice.uniform(5, 355), facing=place())
        for index in range(300)
    ]
    seen = set()
    for eyes in guards:
        ahead = -sum(a * b for a, b in zip(eyes.facing, eyes.position, strict=True))
        cosine = ahead / math.hypot(*eyes.facing) / math.hypot(*eyes.position)
        if math.degrees(math.acos(cosine)) <= eyes.cone_angle / 2:
            seen.add(eyes.name)
    yard.emit(Noise())
    assert set(yard.run()) == seen
    assert 100 < len(seen) < 200


def test_sight_is_a_repeating_ping_on_what_can_be_seen(yard):
    eyes = yard.sensor("eyes", cone_angle=90, max_range=8)
    player = yard.add_anchor(bearing(180))
    yard.emit(Ping(radius=50, duration=math.inf, follows_source=True), player)
    assert yard.run(2) == []
    eyes.facing = bearing(180)
    assert yard.run(2) == ["eyes"] * 2
    player.position = bearing(180, 8.1)
    assert yard.run() == []


def test_what_has_no_direction_is_inside_every_cone(yard):
    yard.sensor("eyes", at(3), cone_angle=1, max_range=0)
    yard.emit(Noise(position=at(3)))
    yard.broadcast(Noise())
    assert yard.run() == ["eyes"] * 2


@pytest.mark.parametrize(
    ("radius", "x", "attenuation"), [(99, 2, 0.75), (math.inf, 8, 0), (3, 2, 0.5), (99, 8.1, None)]
)
def test_max_range_caps_the_reach(yard, radius, x, attenuation):
    yard.sensor("eyes", at(x), radius=1, max_range=8)
    yard.emit(Ping(radius=radius))
    yard.run()
    assert next((each.attenuation for each in yard.localities), None) == attenuation


def test_a_listener_needs_one_of_a_pings_layers(yard):
    for name, mask in (("all", 0xFFFFFFFF), ("first", 1), ("last", 1 << 31), ("none", 0)):
        yard.sensor(name, mask=mask)
    for layers, names in ((1, ["all", "first"]), (1 << 31 | 2, ["all", "last"]), (0, [])):
        yard.emit(Noise(layers=layers))
        yard.broadcast(Noise(layers=layers))
        assert yard.run() == names * 2


def test_a_forward_and_a_send_pass_by_the_cone_and_the_mask(yard):
    driver = yard.sensor("driver", at(1), mask=0, cone_angle=1)
    yard.guard("truck").forward_to(driver)
    yard.emit(Noise())
    assert yard.run() == ["truck", "driver"]
    yard.send(Noise(), driver)
    assert yard.heard[2:] == ["driver"]


def soldier(yard, team):
    """An object whose listener has a responder named after each relation."""
    body = yard.add_anchor()
    ears = yard.add_listener(parent=body, team=team)
    for relation in Relation:
        yard.responder(ears, relation.name, relations=relation)
    return body, ears


@pytest.mark.parametrize(
    ("ours", "theirs", "relation"),
    [
        ("red", "red", "FRIENDS"),
        ("red", "blue", "ENEMIES"),
        ("red", "", "NEUTRALS"),
        ("", "blue", "NEUTRALS"),
        ("", "", "NEUTRALS"),
    ],
)
def test_one_rule_for_every_way_in_which_a_ping_arrives(yard, ours, theirs, relation):
    _, ears = soldier(yard, ours)
    yard.emit(Noise(team=theirs))
    yard.emit(Noise(team=theirs, occluded=True, through_portals=True))
    yard.broadcast(Noise(team=theirs))
    yard.send(Noise(team=theirs), ears)
    yard.run()
    assert yard.heard == [relation] * 4


def test_a_ping_is_on_the_team_of_the_nearest_object_round_its_source(yard):
    soldier(yard, "red")
    truck = yard.add_anchor(at(0))
    yard.add_listener(at(99), parent=truck, team="red")
    spy = yard.add_anchor(parent=truck)
    badge = yard.add_listener(at(99), parent=spy, team="blue")
    gun = yard.add_anchor(parent=spy)
    for source in (truck, spy, gun, yard.add_anchor(), None):
        yard.emit(Noise(), source)
    yard.emit(Noise(team="red"), gun)
    assert yard.run() == ["FRIENDS", "ENEMIES", "ENEMIES", "NEUTRALS", "NEUTRALS", "FRIENDS"]
    yard.emit(Noise(duration=1), gun)
    assert yard.run() == ["ENEMIES"]
    badge.team = "red"
    assert yard.run() == ["FRIENDS"]
    gun.remove()
    assert yard.run() == ["NEUTRALS"]


def test_a_responder_may_choose_several_relations(yard):
    ears = yard.add_listener(team="red")
    yard.responder(ears, "wary", relations=Relation.ENEMIES | Relation.NEUTRALS)
    for team in ("red", "blue", ""):
        yard.emit(Noise(team=team))
    yard.run()
    assert [ping.team for ping in yard.pings] == ["blue", ""]


def test_an_object_can_have_a_team_and_no_listener(yard):
    soldier(yard, "red")
    truck = yard.add_anchor(at(0), team="red")
    spy = yard.add_anchor(parent=truck, team="blue")
    gun = yard.add_anchor(parent=spy)
    yard.add_listener(at(99), parent=spy, team="red")  # The spy's own team overrules it.
    for source in (truck, spy, gun):
        yard.emit(Noise(), source)
    assert yard.run() == ["FRIENDS", "ENEMIES", "ENEMIES"]
    yard.emit(Noise(duration=9), gun)
    spy.team = "red"
    assert yard.run() == ["FRIENDS"]
    gun.parent, truck.team = truck, ""
    assert (yard.run(), truck.team, gun.team) == (["NEUTRALS"], "", "")
    with pytest.raises(TypeError, match="team"):
        yard.add_anchor(team=3)


def test_a_listener_with_no_team_is_on_that_of_the_object_round_it(yard):
    reds, blues = yard.add_anchor(team="red"), yard.add_anchor(team="blue")
    body, ears = soldier(yard, "")
    yard.emit(Noise(duration=9), reds)
    assert yard.run() == ["NEUTRALS"]
    body.parent = reds
    assert yard.run() == ["FRIENDS"]
    body.parent = blues
    assert yard.run() == ["ENEMIES"]
    ears.team = "red"
    assert yard.run() == ["FRIENDS"]
