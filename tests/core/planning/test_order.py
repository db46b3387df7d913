"""The order of pulses, listeners, responders and handlers."""

import math

from pings_py import Response, responds_to
from tests.core.support import Blast, Footstep, Noise


class Soldier:
    def __init__(self, armour=None):
        self.armour, self.calls = armour, []

    @responds_to(Blast)
    def shield(self, ping, locality):
        self.calls.append("soldier")
        return self.armour


class Captain(Soldier):
    @responds_to(Blast)
    def bleed(self, ping, locality):
        self.calls.append("captain")


def test_pulses_go_by_priority_then_due_time_then_emission(yard):
    yard.guard("guard")
    humble = yard.emit(Noise(delay=0.1, priority=-1))
    late = yard.emit(Noise(delay=0.4))
    first, second = yard.emit(Blast(delay=0.2)), yard.emit(Footstep(delay=0.2, category="a"))
    urgent = yard.emit(Noise(delay=0.9, priority=1))
    yard.run(2, 1)
    assert yard.pings == [urgent, first, second, late, humble]


def test_listeners_go_nearest_first_then_by_age_then_the_global_ones_by_age(yard):
    yard.guard("old global", 9, radius=math.inf)
    yard.guard("far", 8, radius=50)
    yard.guard("old tie", 3)
    yard.guard("new global", 0, radius=math.inf)
    yard.guard("new tie", -3)
    yard.guard("near", 1)
    yard.emit(Noise())
    assert yard.run() == ["near", "old tie", "new tie", "far", "old global", "new global"]


def test_a_newcomer_does_not_inherit_the_place_of_one_who_left(yard):
    gone, ears = yard.guard("gone"), yard.add_listener()
    dropped = yard.responder(ears, "dropped")
    yard.responder(ears, "old responder")
    gone.remove()
    dropped.remove()
    yard.run()
    yard.guard("new listener")
    yard.responder(ears, "new responder")
    yard.emit(Noise())
    assert yard.run() == ["old responder", "new responder", "new listener"]


def test_responders_go_in_the_order_attached_whatever_their_types(yard):
    ears = yard.guard("footsteps", kind=Footstep)
    yard.responder(ears, "anything")
    yard.responder(ears, "noises", kind=Noise)
    yard.emit(Footstep())
    assert yard.run() == ["footsteps", "anything", "noises"]


def test_a_base_class_goes_first_and_can_consume(yard):
    bare, armoured = Captain(), Captain(Response.CONSUME)
    for captain in (armoured, bare):
        yard.add_listener().attach(captain)
    yard.emit(Blast())
    yard.run()
    assert (bare.calls, armoured.calls) == (["soldier", "captain"], ["soldier"])


def test_an_override_replaces_the_handler_of_its_base(yard):
    class Medic(Soldier):
        def shield(self, ping, locality):
            self.calls.append("medic")

    medic = Medic()
    yard.add_listener().attach(medic)
    yard.emit(Blast())
    yard.run()
    assert medic.calls == ["medic"]
