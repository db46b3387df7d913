"""Where a ping is, whom it follows, and what happens when its source goes."""

import math

from tests.core.support import Noise, at


def test_a_grenade_frees_itself_and_its_blast_still_arrives(yard):
    seen = []
    yard.guard("guard", 4, then=lambda ping: seen.append((ping.position, ping.source)))
    grenade = yard.add_anchor(at(3))
    yard.emit(Noise(delay=0.5, follows_source=True), grenade)
    grenade.remove()
    yard.run()
    yard.add_anchor(at(99))
    yard.run(9)
    assert seen == [(at(3), None)]


def test_an_endless_ping_ends_with_its_source(yard):
    yard.guard("guard")
    radio = yard.add_anchor()
    music = yard.emit(Noise(duration=math.inf, interval=5), radio)
    yard.run()
    radio.remove()
    assert (yard.run(), music.is_live) == ([], False)


def test_an_endless_ping_still_gets_its_first_pulse(yard):
    yard.guard("guard")
    radio = yard.add_anchor()
    music = yard.emit(Noise(duration=math.inf, delay=0.3), radio)
    radio.remove()
    assert (yard.run(9), music.is_live) == (["guard"], False)


def test_a_finite_follower_runs_out_where_its_source_was_last(yard):
    yard.guard("guard")
    car = yard.add_anchor(at(1))
    siren = yard.emit(Noise(duration=0.4, follows_source=True), car)
    yard.run()
    car.position = at(2)
    yard.run()
    car.remove()
    yard.run(5)
    assert [each.distance for each in yard.localities] == [1, 2, 2, 2]
    assert siren.position == at(2)


def test_a_given_position_wins_over_that_of_the_source(yard):
    marker, player = yard.add_anchor(), yard.add_anchor(at(9))
    for place in (at(4), at(0), marker.position, Noise().position):
        assert yard.emit(Noise(position=place), player).position == place


def test_pings_with_and_without_a_position_share_a_step(yard):
    yard.guard("guard")
    yard.emit(Noise(position=at(4)))
    yard.emit(Noise())
    yard.run()
    assert [each.distance for each in yard.localities] == [4, 0]


def test_any_object_can_be_a_source(yard):
    yard.guard("guard")
    quests = [[], [], 0, ""]  # Equal to each other, unhashable or false.
    pings = [yard.emit(Noise(duration=math.inf, follows_source=True), each) for each in quests]
    assert all(ping.source is quest for ping, quest in zip(pings, quests, strict=True))
    yard.cancel_from(quests[0])
    assert len(yard.run(2)) == 6


def test_children_stay_when_a_parent_moves_and_go_when_it_is_removed(yard):
    truck = yard.add_anchor(at(5))
    ears = yard.add_listener(parent=yard.add_anchor(parent=truck))
    truck.position = at(80)
    assert ears.position == at(5)
    truck.remove()
    assert yard.get_stats().anchors == 0
