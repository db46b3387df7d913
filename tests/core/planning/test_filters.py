"""What a handler can ask for: whose pings, how strong, and by chance."""

import math

import pytest

from pings_py import responds_to
from tests.core.support import Noise, Yard


def test_a_gun_reloads_only_for_its_holder(yard):
    player, rival = yard.add_anchor(), yard.add_anchor()
    gun = yard.guard("gun", parent=yard.add_anchor(parent=player), ancestors_only=True)
    for source in (rival, None, yard.add_anchor(parent=player), player):
        yard.emit(Noise(), source)
    yard.run()
    gun.parent = rival
    for source in (player, rival):
        yard.emit(Noise(), source)
    yard.run()
    assert [ping.source for ping in yard.pings] == [player, rival]


def test_a_guard_ignores_his_own_body_but_not_his_squad(yard):
    squad = yard.add_anchor()
    body, comrade = yard.add_anchor(parent=squad), yard.add_anchor(parent=squad)
    ears = yard.guard("guard", parent=body, ignore_own=True)
    for source in (body, ears, yard.add_anchor(parent=body), squad, comrade, None):
        yard.emit(Noise(), source)
    yard.run()
    assert [ping.source for ping in yard.pings] == [squad, comrade, None]


def test_an_attached_object_ignores_what_it_emits_itself(yard):
    class Guard:
        @responds_to(Noise, ignore_own=True)
        def hear(self, ping, locality):
            heard.append((self, ping.source))

    heard, first, second = [], Guard(), Guard()
    yard.add_listener().attach(first)
    yard.add_listener().attach(second)
    yard.emit(Noise(), first)
    yard.run()
    assert heard == [(second, first)]


def test_the_minimum_attenuation_is_inclusive(yard):
    for x in (4, 5, 6):
        yard.guard(f"at {x}", x, min_attenuation=0.5)
    yard.emit(Noise())
    assert yard.run() == ["at 4", "at 5"]


def lucky_times(seed=0, x=5, steps=200, extra=lambda yard: None, **options):
    yard = Yard(seed=seed)
    yard.guard("guard", x, by_chance=True, **options)
    yard.emit(Noise(duration=math.inf))
    for _ in range(steps):
        extra(yard)
        yard.step(0.1)
    return yard.times


@pytest.mark.parametrize(
    ("x", "sensitivity", "odds"), [(0, 1, 1), (2, 1, 0.8), (8, 1, 0.2), (8, 3, 0.6), (10, 9, 0)]
)
def test_the_chance_is_attenuation_times_sensitivity(yard, x, sensitivity, odds):
    for _ in range(50):
        yard.guard("guard", x, by_chance=True, sensitivity=sensitivity)
    for _ in range(8):
        yard.emit(Noise(duration=1))
    rolls = 50 * 8 * 10
    spread = math.sqrt(rolls * odds * (1 - odds))
    assert abs(len(yard.run(10)) - rolls * odds) <= 4 * spread


def test_each_pulse_rolls_anew_and_the_seed_decides():
    times = lucky_times(seed=1)
    assert 70 < len(times) < 130
    assert lucky_times(seed=1) == times
    assert lucky_times(seed=2) != times


def test_each_ping_and_each_responder_has_a_roll_of_its_own(yard):
    for name in range(40):
        yard.guard(str(name), 5, by_chance=True)
    groups = set()
    for _ in range(10):
        yard.emit(Noise())
        groups.add(tuple(yard.run()))
    assert len(groups) == 10


def test_the_rolls_of_others_do_not_disturb_a_roll():
    def add_rival(yard):
        yard.add_listener().on(Noise, lambda *_: None, by_chance=True)

    assert lucky_times(steps=50, extra=add_rival) == lucky_times(steps=50)
