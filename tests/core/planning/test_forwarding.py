"""Chains of forwards, consuming and shields."""

from itertools import pairwise, permutations

import pytest

from pings_py import Response
from tests.core.support import Blast, Footstep, Noise, at

FAR = 500


def test_a_chain_runs_depth_first_and_whole_with_the_locality_of_its_head(yard):
    truck, _ = yard.guard("truck", 5), yard.guard("walker", 6)
    pack, gunner, driver = (yard.guard(name, FAR) for name in ("pack", "gunner", "driver"))
    truck.forward_to(driver)
    truck.forward_to(gunner)
    driver.forward_to(pack)
    yard.emit(Blast())
    assert yard.run() == ["truck", "driver", "pack", "gunner", "walker"]
    assert [each.forwarded_by for each in yard.localities] == [None, truck, driver, truck, None]
    assert {(each.distance, each.attenuation) for each in yard.localities[:4]} == {(5, 0.5)}


def test_a_listener_with_no_responder_still_forwards_the_chosen_types(yard):
    forward = yard.add_listener().forward_to(yard.guard("guard", FAR), [Noise])
    step = yard.emit(Footstep(duration=9))
    yard.emit(Blast())
    yard.run()
    forward.remove()
    yard.run()
    assert yard.pings == [step]


def test_whoever_hears_the_pulse_itself_begins_a_chain_of_its_own(yard):
    truck, _, driver = yard.guard("truck", 1), yard.guard("walker", 2), yard.guard("driver", 3)
    truck.forward_to(driver)
    yard.emit(Blast())
    assert yard.run() == ["truck", "walker", "driver"]
    assert (yard.localities[2].distance, yard.localities[2].forwarded_by) == (3, None)


def test_a_listener_belongs_to_the_first_chain_even_if_that_is_consumed(yard):
    medic = yard.guard("medic", FAR)
    yard.guard("near", 1, answer=Response.CONSUME).forward_to(medic)
    yard.guard("far", 2).forward_to(medic)
    yard.emit(Blast(duration=9))
    assert [yard.run(), yard.run()] == [["near", "far"], ["far", "medic"]]


def test_consuming_skips_the_rest_of_one_chain_and_closes_it_for_this_ping(yard):
    truck = yard.guard("truck", 1)
    armour = yard.guard("armour", FAR, answer=Response.CONSUME)
    yard.responder(armour, "paint")
    truck.forward_to(armour)
    truck.forward_to(yard.guard("driver", FAR))
    yard.guard("walker", 2)
    blast = yard.emit(Blast(duration=0.2))
    assert yard.run(2) == ["truck", "armour", "walker", "walker"]
    assert [entry.response for entry in blast.acknowledgements] == [Response.CONSUME]
    yard.emit(Blast())
    assert yard.run() == ["truck", "armour", "walker"]


def test_armour_protects_a_passenger_inside_the_blast(yard):
    truck = yard.guard("armour", 3, kind=Blast, answer=Response.CONSUME)
    truck.forward_to(yard.guard("passenger", 1), [Blast], shields=True)
    yard.emit(Blast(duration=0.3))
    assert yard.run(4) == ["armour"]
    yard.emit(Noise())
    assert yard.run() == ["passenger"]
    truck.position = at(FAR)
    yard.emit(Blast())
    assert yard.run() == []


@pytest.mark.parametrize("how", ["disabled", "removed"])
def test_a_forwarder_that_is_out_of_action_neither_forwards_nor_shields(yard, how):
    truck = yard.guard("truck")
    truck.forward_to(yard.guard("inside", 1), shields=True)
    truck.forward_to(yard.guard("remote", FAR))
    yard.emit(Blast(duration=9))
    assert yard.run() == ["truck", "inside", "remote"]
    truck.remove() if how == "removed" else setattr(truck, "enabled", False)
    assert yard.run() == ["inside"]


def test_a_forwarder_disabled_in_mid_chain_passes_nothing_on(yard):
    truck = yard.guard("truck", then=lambda _: setattr(driver, "enabled", False))
    driver = yard.guard("driver", FAR)
    truck.forward_to(driver)
    driver.forward_to(yard.guard("pack", FAR))
    truck.forward_to(yard.guard("gunner", FAR))
    yard.emit(Blast())
    assert yard.run() == ["truck", "gunner"]


def test_a_forward_made_in_mid_pulse_counts_from_the_next(yard):
    truck = yard.guard("truck", then=lambda _: truck.forward_to(driver))
    driver = yard.guard("driver", FAR)
    yard.emit(Blast(duration=9))
    assert [yard.run(), yard.run()] == [["truck"], ["truck", "driver"]]


def test_a_chain_10_000_deep(yard):
    names = [str(depth) for depth in range(10_000)]
    for near, far in pairwise(yard.guard(name, FAR * (name != "0")) for name in names):
        near.forward_to(far)
    yard.emit(Blast())
    assert yard.run() == names


def test_a_team_of_300_who_all_forward_to_each_other(yard):
    names = [str(number) for number in range(300)]
    team = [yard.guard(name, 100 * int(name)) for name in names]
    for one, other in permutations(team, 2):
        one.forward_to(other)
    yard.emit(Noise())
    assert yard.run() == names
    yard.broadcast(Noise())
    assert yard.run() == names
