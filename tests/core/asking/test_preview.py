"""Who would hear a ping."""

import math

from pings_py import BoxOccluder, Response
from tests.core.support import Blast, Noise, Yard, at


def names(pairs):
    return [listener.name for listener, _ in pairs]


def test_a_preview_is_what_the_next_step_delivers():
    boxes = BoxOccluder()
    boxes.add((-2.1, -1, -1), (-2, 1, 1))
    boxes.add((0.4, -1, -1), (0.5, 1, 1), 0.5)
    yard = Yard(occluder=boxes)
    yard.add_portal((4, 0, 3), yard.add_room(at(0), (8, 8, 8)), open_loss=0.25)
    yard.guard("journal", 0, math.inf)
    yard.guard("outside", 7).forward_to(yard.guard("radio", 90))
    yard.guard("muffled", 1)
    yard.guard("walled", -3)
    yard.guard("other type", 1, kind=Blast)
    bottle, noise = yard.add_anchor(at(0.25)), Noise(occluded=True, through_portals=True)
    pairs = yard.preview(noise, bottle)
    assert names(pairs) == ["muffled", "outside", "radio", "journal"]
    yard.emit(noise, bottle)
    assert yard.run() == names(pairs)
    assert yard.localities == [locality for _, locality in pairs]


def test_a_listener_is_listed_once_and_nobody_is_an_empty_list(yard):
    assert yard.preview(Noise()) == []
    yard.responder(yard.guard("guard"), "second responder")
    assert names(yard.preview(Noise())) == ["guard"]


def test_a_preview_changes_nothing(yard):
    guard = yard.add_activator()
    yard.guard("guard", 3, parent=guard, wakes_for=9)
    yard.set_ray_budget(0)
    yard.set_budget(0)
    noise, stats = Noise(occluded=True, follows_source=True), yard.get_stats()
    for source in (guard, "a plain object"):
        assert names(yard.preview(noise, source)) == ["guard"]
    assert yard.get_stats() == stats
    assert (noise.is_live, noise.source, noise.position) == (False, None, at(0))
    assert yard.run() == []
    assert not guard.active


def test_a_preview_foretells_the_rolls_and_disturbs_none():
    asking, quiet = Yard(seed=4), Yard(seed=4)
    for yard in (asking, quiet):
        for index in range(20):
            yard.guard(str(index), 5, by_chance=True)
    rounds = set()
    for _ in range(5):
        asking.preview(Blast())
        foretold = names(asking.preview(Noise()))
        for yard in (asking, quiet):
            yard.emit(Noise())
            assert yard.run() == foretold
        rounds.add(tuple(foretold))
    assert len(rounds) == 5


def test_a_live_ping_is_previewed_at_its_next_pulse(yard):
    yard.guard("done", 5, answer=Response.ACKNOWLEDGE)
    yard.guard("left behind", -5)
    yard.guard("ahead", 18)
    car = yard.add_anchor()
    siren = yard.emit(Noise(duration=9, follows_source=True), car)
    yard.run()
    car.position = at(10)
    assert names(yard.preview(siren)) == ["ahead"]
    assert siren.position == at(0)
    assert yard.run() == ["ahead"]


def test_a_responder_may_preview(yard):
    answers = []
    yard.guard("scout", 1, then=lambda _: answers.append(names(yard.preview(Blast(radius=1)))))
    yard.guard("guard", 2)
    yard.emit(Noise())
    assert yard.run() == ["scout", "guard"]
    assert answers == [["scout"]]
