"""Cancelling, disabling and removing act at once, and scenes can change under a running step."""

import pytest

from pings_py import Ping, Response, World
from tests.core.support import Blast, Noise, at


def test_a_cancel_stops_the_running_pulse_and_a_later_one(yard):
    yard.guard("near", 1, then=lambda ping: (ping.cancel(), later.cancel()))
    yard.guard("far", 2)
    yard.emit(Noise(duration=9))
    later = yard.emit(Noise())
    assert yard.run(3) == ["near"]
    assert yard.get_stats().live_pings == 0


@pytest.mark.parametrize("how", ["disable", "listener", "parent", "responder"])
def test_a_victim_of_an_earlier_responder_is_not_called(yard, how):
    body = yard.add_anchor()
    ears = yard.add_listener(at(2), parent=body)
    responder = yard.responder(ears, "victim")
    actions = {
        "disable": lambda: setattr(ears, "enabled", False),
        "listener": ears.remove,
        "parent": body.remove,
        "responder": responder.remove,
    }
    yard.guard("killer", 1, then=lambda _: actions[how]())
    yard.guard("witness", 3)
    yard.emit(Noise(duration=0.2))
    assert yard.run(2) == ["killer", "witness"] * 2


def test_a_listener_spawned_in_a_step_gets_no_row_of_the_one_it_replaced(yard):
    def replace(_):
        victim.remove()
        yard.get_stats()  # Tells the core of the removal in the middle of the step.
        yard.guard("spawn", 2)

    yard.guard("killer", 1, then=replace, answer=Response.ACKNOWLEDGE)
    victim = yard.guard("victim", 2)
    yard.emit(Noise(duration=9))
    assert [yard.run(), yard.run()] == [["killer"], ["spawn"]]


def test_reparenting_and_disabling_keep_acknowledgements(yard):
    ears = yard.guard("guard", parent=yard.add_anchor(), answer=Response.ACKNOWLEDGE)
    yard.emit(Noise(duration=9))
    yard.run()
    old_parent, ears.parent, ears.enabled = ears.parent, yard.add_anchor(), False
    old_parent.remove()
    yard.run()
    ears.enabled = True
    assert yard.run() == []
    yard.emit(Noise())
    assert yard.run() == ["guard"]


def test_ten_barrels_set_each_other_off(yard):
    def barrel(x):
        def explode(_):
            yard.emit(Blast(radius=2.5), ears)
            ears.remove()
            yard.guard("debris", x, kind=Noise)

        ears = yard.guard(f"barrel {x}", x, kind=Blast, then=explode)

    for x in range(10):
        barrel(x)
    yard.emit(Blast(radius=0))
    assert yard.run(12) == [f"barrel {x}" for x in range(10)]
    stats = yard.get_stats()
    assert (stats.listeners, stats.live_pings) == (10, 0)


def test_swapping_the_scene_100_times_leaves_no_stale_call(yard):
    def counts():
        stats = yard.get_stats()
        return stats.anchors, stats.listeners, stats.responders, stats.handlers, stats.forwards

    hud = yard.add_listener(at(500))
    before = counts()
    for number in range(100):
        level = yard.add_anchor()
        yard.guard(f"level {number}", parent=level).forward_to(hud)
        yard.emit(Noise(duration=float("inf")), level)
        assert yard.run() == [f"level {number}"]
        level.remove()
    assert yard.run() == []
    assert (counts(), yard.get_live()) == (before, [])


def test_an_occluder_may_remove_a_listener_that_forwards():
    def crumble(starts, ends):
        ears.remove()
        return [1.0] * len(starts)

    world, heard = World(occluder=crumble), []
    ears, brain = world.add_listener((0.5, 0, 0)), world.add_listener((50, 0, 0))
    ears.forward_to(brain)
    brain.on(Ping, lambda ping, _: heard.append(ping))
    world.emit(Ping(occluded=True))
    world.step(0.1)
    assert heard == []
