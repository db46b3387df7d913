"""Why a listener did or didn't get a ping."""

import math
import threading

import pytest

from pings_py import BoxOccluder, Relation, Response, responds_to
from pings_py.core.state import history
from tests.core.support import Blast, Footstep, Noise, Yard, at


class Armour:
    def __init__(self, answer):
        self.answer = answer

    @responds_to(Noise, Footstep)
    def take(self, ping, locality):
        return self.answer


def missed(yard, ping, listener):
    explanation = yard.explain(ping, listener)
    assert not explanation.delivered
    assert str(explanation) == explanation.text
    return explanation.reason, explanation.text


def pulsed(yard, ping, source=None, steps=1):
    yard.emit(ping, source)
    yard.run(steps)
    return ping


def test_a_delivery_gives_the_source_distance_threshold_and_answer(yard):
    guard = yard.add_listener(at(4), name="Guard3")
    guard.attach(Armour(Response.ACKNOWLEDGE))
    step = pulsed(yard, Footstep(), yard.add_anchor(name="Player"))
    explanation = yard.explain(step, guard)
    assert (explanation.delivered, explanation.reason, explanation.margin) == (True, "delivered", 6)
    assert explanation.text == (
        "Guard3 got Footstep from Player at a distance of 4.0 m and attenuation 0.60: "
        "Armour answered ACKNOWLEDGE."
    )
    keen = yard.guard("Keen", 4, min_attenuation=0.25)
    assert "attenuation 0.60 (threshold 0.25)" in yard.explain(pulsed(yard, Noise()), keen).text


def test_out_of_range_as_of_that_pulse_even_after_everything_has_changed(yard):
    far, near = yard.guard("Guard3", 13.4, 1), yard.guard("Guard4", 5)
    player = yard.add_anchor(name="Player")
    noise = pulsed(yard, Noise(), player)
    before = [yard.explain(noise, guard) for guard in (far, near)]
    assert before[0].text.startswith("Guard3 was 2.4 m out of range of Noise from Player")
    assert (before[0].reason, before[0].margin) == ("range", pytest.approx(-2.4))

    far.position, far.radius, noise.radius = at(0), 50, 99
    near.remove()
    player.remove()
    yard.run()
    newcomer = yard.guard("Newcomer")
    pulsed(yard, Noise())
    assert [yard.explain(noise, guard) for guard in (far, near)] == before
    assert missed(yard, noise, newcomer)[0] == "absent"


def test_a_lasting_ping_is_explained_as_of_its_latest_pulse(yard):
    guard = yard.guard("guard", 20)
    siren = pulsed(yard, Noise(duration=9, interval=1))
    guard.position = at(5)
    yard.run(9)
    assert yard.explain(siren, guard).margin == -10
    yard.run()
    assert yard.explain(siren, guard).delivered


@pytest.mark.parametrize(
    ("reason", "listener", "handler", "words", "margin"),
    [
        ("type", {}, {"kind": Blast}, "no responder for the type of Noise", None),
        ("disabled", {"enabled": False}, {}, "Guard was disabled", None),
        ("category", {"categories": ["quests"]}, {}, 'other categories than "default"', None),
        ("layers", {"mask": 2}, {}, "none of the layers", None),
        ("range", {"max_range": 3}, {}, "with a reach of 3.0 m", -1),
        ("cone", {"cone_angle": 100}, {}, "40.0 degrees outside the cone of Guard", -40),
        ("ancestor", {}, {"ancestors_only": True}, "not an ancestor", None),
        ("own", {}, {"ignore_own": True}, "its own object's pings", None),
        ("team", {"team": "red"}, {"relations": Relation.ENEMIES}, "ignores friends", None),
        ("threshold", {}, {"min_attenuation": 0.75}, "0.60 is under its threshold of 0.75", -0.15),
    ],
)
def test_a_gate_of_the_listener_or_its_responder(yard, reason, listener, handler, words, margin):
    body = yard.add_anchor()
    guard = yard.add_listener(at(4), parent=body, name="Guard", **listener)
    yard.responder(guard, "guard", **handler)
    explanation = yard.explain(pulsed(yard, Noise(), yard.add_anchor(parent=body)), guard)
    assert (explanation.delivered, explanation.reason, yard.heard) == (False, reason, [])
    assert explanation.margin == pytest.approx(margin, abs=1e-3)
    assert words in explanation.text


@pytest.mark.parametrize("is_loaded", [False, True])
def test_chance_gives_the_roll_that_decided(yard, is_loaded):
    if is_loaded:
        # The dice go on from the saved game's count of pings, not from this one's.
        earlier = Yard()
        for _ in range(7):
            pulsed(earlier, Noise())
        yard.load_state(earlier.save_state())
    guard = yard.guard("guard", 5, by_chance=True)
    noises = [pulsed(yard, Noise()) for _ in range(30)]
    for noise in noises:
        explanation = yard.explain(noise, guard)
        assert explanation.delivered == (noise in yard.pings)
        if not explanation.delivered:
            assert explanation.reason == "chance"
            assert f"rolled {0.5 - explanation.margin:.2f}, and needed under 0.50" in str(
                explanation
            )
    assert 5 < len(yard.pings) < 25


def test_already_acknowledged(yard):
    guard = yard.guard("guard", answer=Response.ACKNOWLEDGE)
    siren = pulsed(yard, Noise(duration=0.2))
    assert yard.explain(siren, guard).delivered
    yard.run(5)
    assert missed(yard, siren, guard)[0] == "acknowledged"


def test_consumed_by_armour_in_that_pulse_and_in_later_ones(yard):
    truck, passenger = yard.add_listener(name="Truck"), yard.guard("Passenger", 1)
    truck.attach(Armour(Response.CONSUME))
    truck.forward_to(passenger, shields=True)
    fire = yard.emit(Noise(duration=1))
    for _ in range(3):
        yard.run()
        assert missed(yard, fire, passenger) == (
            "consumed",
            "Noise was consumed by Armour on Truck before it reached Passenger.",
        )
    assert missed(yard, fire, truck)[0] == "consumed"


def test_forwarded_and_shielded(yard):
    truck, passenger = yard.add_listener(at(8), name="Truck"), yard.guard("Passenger", 1)
    truck.forward_to(passenger, shields=True)
    loud, soft = pulsed(yard, Noise()), pulsed(yard, Noise(radius=2))
    assert "forwarded by Truck, at a distance of 8.0 m" in yard.explain(loud, passenger).text
    assert missed(yard, loud, truck)[0] == "type"
    assert missed(yard, soft, passenger) == (
        "shielded",
        "Passenger is shielded by Truck, and Noise wasn't forwarded to it.",
    )


def test_claimed(yard):
    yard.add_listener(name="Quick").attach(Armour(Response.CLAIM))
    slow, far = yard.guard("Slow", 5), yard.guard("Far", 50)
    weapon = pulsed(yard, Noise(duration=math.inf), steps=3)
    assert missed(yard, weapon, slow) == (
        "claimed",
        "Noise was claimed by Armour on Quick before it reached Slow.",
    )
    reason, text = missed(yard, weapon, far)
    assert reason == "range"
    assert text.endswith("The ping was then claimed.")


def test_pending_and_then_cancelled(yard):
    guard, grenade = yard.guard("guard"), yard.emit(Noise(delay=2))
    assert missed(yard, grenade, guard) == (
        "pending",
        "Noise hasn't pulsed yet: no step has run since.",
    )
    yard.run()
    assert "its delay isn't over" in missed(yard, grenade, guard)[1]
    grenade.cancel()
    assert missed(yard, grenade, guard)[0] == "cancelled"


def test_a_ping_from_another_thread_is_pending_until_a_step(yard):
    guard, noise = yard.guard("guard"), Noise()
    thread = threading.Thread(target=yard.emit, args=[noise])
    thread.start()
    thread.join()
    assert missed(yard, noise, guard)[0] == "pending"


@pytest.mark.parametrize("deed", ["cancel", "disable", "remove"])
def test_what_a_nearer_responder_did_in_the_middle_of_the_pulse(yard, deed):
    deeds = {
        "cancel": lambda ping: ping.cancel(),
        "disable": lambda _: setattr(victim, "enabled", False),
        "remove": lambda _: victim.remove(),
    }
    first, victim = yard.guard("first", 1, then=deeds[deed]), yard.guard("victim", 2)
    noise = pulsed(yard, Noise())
    assert yard.explain(noise, first).delivered
    assert missed(yard, noise, victim)[0] == ("cancelled" if deed == "cancel" else "disabled")


def test_waiting_on_the_budget_and_merged(yard):
    guard, gun = yard.guard("guard"), yard.add_anchor()
    yard.set_budget(0)
    older, newer = (pulsed(yard, Noise(merges=True, category="guns"), gun) for _ in range(2))
    assert missed(yard, older, guard)[0] == "merged"
    assert missed(yard, newer, guard) == (
        "budget",
        'Noise is waiting on the budget, in a queue of 1 in category "guns".',
    )
    yard.set_budget(-1)
    yard.run()
    assert yard.explain(newer, guard).delivered


def test_a_send(yard):
    door, guard, knock = yard.guard("door", 50), yard.guard("guard"), Noise()
    yard.send(knock, door)
    assert (yard.explain(knock, door).delivered, yard.explain(knock, door).margin) == (True, None)
    assert missed(yard, knock, guard)[0] == "sent_elsewhere"


def test_rooms_as_the_doors_stood_then(yard):
    door = yard.add_portal((4, 0, 3), yard.add_room(at(0), (8, 8, 8)), openness=0)
    guard = yard.guard("Guard", 8)
    shut_in = pulsed(yard, Noise(through_portals=True))
    door.openness = 1
    too_soft = pulsed(yard, Noise(through_portals=True, radius=9))
    door.remove()
    yard.run()
    assert missed(yard, shut_in, guard) == (
        "rooms",
        "No open way led from Noise to the room of Guard.",
    )
    assert missed(yard, too_soft, guard)[0] == "rooms"
    assert yard.explain(too_soft, guard).margin == -1


def test_a_cone_as_it_pointed_then(yard):
    eyes = yard.sensor("eyes", at(4), cone_angle=90, facing=at(1))
    behind = pulsed(yard, Noise())
    eyes.facing = at(-1)
    ahead = pulsed(yard, Noise())
    assert [yard.explain(ping, eyes).reason for ping in (behind, ahead)] == ["cone", "delivered"]


def test_walls_and_the_ray_budget():
    boxes = BoxOccluder()
    boxes.add((2.4, -1, -1), (2.6, 1, 1))
    yard = Yard(occluder=boxes)
    yard.set_ray_budget(1)
    guards = [yard.guard(f"guard {x}", x) for x in (1, 2, 3, 4, 5, 50)]
    guards.append(yard.guard("dull", 6, min_attenuation=0.9))
    shout = pulsed(yard, Noise(occluded=True))

    def reasons():
        return " ".join(yard.explain(shout, guard).reason for guard in guards)

    assert reasons() == "delivered ray_budget ray_budget ray_budget ray_budget range threshold"
    guards[3].position = at(30)
    yard.run(2)
    assert reasons() == "delivered delivered wall range ray_budget range threshold"
    shout.cancel()
    assert reasons() == "delivered delivered wall range cancelled range threshold"


def test_names_stay_text(yard):
    guard = yard.guard("{who} %s {0}", kind=Blast)
    assert missed(yard, pulsed(yard, Noise()), guard)[1].startswith("{who} %s {0} has no")


@pytest.mark.parametrize(("limit", "value"), [("_MOST_EVENTS", 30), ("_MOST_BYTES", 20_000)])
def test_history_is_bounded_and_says_what_it_has_forgotten(yard, monkeypatch, limit, value):
    monkeypatch.setattr(history, limit, value)
    guard = yard.guard("guard")
    siren = pulsed(yard, Noise(duration=math.inf, interval=999))
    noises = [pulsed(yard, Noise()) for _ in range(200)]
    siren.cancel()
    assert len(yard._host.engine.state.history.events) < 500  # Of 600.
    assert [missed(yard, ping, guard)[0] for ping in (noises[0], siren)] == ["forgotten"] * 2
    assert yard.explain(noises[-1], guard).delivered


def test_with_history_off_pings_arrive_and_nothing_is_kept():
    yard = Yard(history=False)
    guard = yard.guard("guard")
    assert missed(yard, pulsed(yard, Noise()), guard)[0] == "no_history"
    assert yard.heard == ["guard"]
    assert yard._host.engine.state.history is None
