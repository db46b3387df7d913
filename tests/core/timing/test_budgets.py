"""Categories, their queues and their budgets."""

import math

import pytest

from pings_py import CategoryStats, Ping
from tests.core.support import Blast, Footstep, Noise, at


def categories_of_each_step(yard, steps):
    return ["".join(ping.category for ping in pings) for pings in pings_of_each_step(yard, steps)]


def pings_of_each_step(yard, steps):
    counts = [len(yard.run()) for _ in range(steps)]
    pings = iter(yard.pings[len(yard.pings) - sum(counts) :])
    return [[next(pings) for _ in range(count)] for count in counts]


def flood(yard, categories):
    yard.guard("guard")
    return [yard.emit(Noise(category=category)) for category in categories]


def test_a_budget_for_one_category_leaves_the_others_alone(yard):
    yard.set_budget(2, "a")
    flood(yard, "aaaaabbb")
    assert categories_of_each_step(yard, 4) == ["aabbb", "aa", "a", ""]


def test_turns_under_the_overall_budget_carry_over_between_steps(yard):
    yard.set_budget(2)
    flood(yard, "aaaabbcc")
    assert categories_of_each_step(yard, 4) == ["ab", "ac", "bc", "aa"]


def test_a_category_at_its_own_cap_leaves_its_turns_to_the_others(yard):
    yard.set_budget(4)
    yard.set_budget(1, "a")
    flood(yard, "aaabbbb")
    assert categories_of_each_step(yard, 3) == ["abbb", "ab", "a"]


def test_a_flood_of_high_priority_starves_no_other_category(yard):
    yard.set_budget(1)
    flood(yard, "b")
    for _ in range(5):
        yard.emit(Noise(category="a", priority=9))
    assert categories_of_each_step(yard, 3) == ["a", "b", "a"]


def test_a_stream_of_new_categories_starves_no_old_one(yard):
    yard.set_budget(1)
    flood(yard, "aaa")
    for quest in range(12):
        yard.emit(Noise(category=f"quest {quest}"))
        yard.run()
    assert [ping.category for ping in yard.pings].count("a") == 3


def test_a_budget_of_0_holds_everything_and_minus_1_lifts_it(yard):
    yard.set_budget(0)
    pings = flood(yard, "aba")
    assert yard.run(5) == []
    yard.set_budget(-1)
    assert pings_of_each_step(yard, 2) == [pings, []]


def test_a_waiting_pulse_outlasts_its_duration_and_reaches_whoever_is_in_range_then(yard):
    comes, goes = yard.guard("comes", 50), yard.guard("goes")
    yard.set_budget(0)
    ping = yard.emit(Noise(duration=0.3, interval=0.1))
    yard.run(10)
    assert ping.is_live
    comes.position, goes.position = at(1), at(50)
    yard.set_budget(1)
    assert (yard.run(3), ping.is_live) == (["comes"], False)


def test_endless_pings_share_a_small_budget(yard):
    yard.guard("guard")
    yard.set_budget(1)
    pings = [yard.emit(Noise(duration=math.inf)) for _ in range(3)]
    yard.run(9)
    assert yard.pings == pings * 3


def test_a_cancelled_ping_gives_up_its_turn(yard):
    yard.set_budget(1)
    pings = flood(yard, "a" * 300)
    yard.run()
    for ping in pings[1:-1]:
        ping.cancel()
    assert pings_of_each_step(yard, 2) == [[pings[-1]], []]


def test_a_grenade_warning_jumps_a_queue_of_footsteps(yard):
    yard.guard("guard")
    yard.set_budget(3)
    steps = [yard.emit(Footstep()) for _ in range(9)]
    yard.run()
    warning = yard.emit(Blast(priority=1))
    yard.run(4)
    assert yard.pings == [*steps[:3], warning, *steps[3:]]


def test_50_000_queued_pings_delay_no_other_category_and_all_arrive_in_order(yard):
    yard.guard("guard")
    yard.set_budget(100)
    chatter = [yard.emit(Ping(category="chatter")) for _ in range(50_000)]
    yard.run(2)
    quest = yard.broadcast(Ping(category="quest"))
    assert quest in pings_of_each_step(yard, 1)[0]
    assert [len(yard.run()) for _ in range(499)] == [100] * 497 + [1, 0]
    assert [ping for ping in yard.pings if ping is not quest] == chatter


def test_a_listener_can_keep_to_some_categories(yard):
    journal = yard.guard("journal", categories=["quest", "lore"])
    for category in ("quest", "combat", "lore", "default"):
        yard.emit(Noise(category=category))
    yard.run()
    journal.categories = []
    yard.emit(Noise(category="combat"))
    yard.run()
    assert [ping.category for ping in yard.pings] == ["quest", "lore", "combat"]


def test_depth_and_longest_wait_can_be_read_for_each_category(yard):
    yard.set_budget(1, "a")
    flood(yard, "aaaab")
    yard.run(2, 0.5)
    stats = yard.get_stats()
    assert stats.categories["a"] == CategoryStats(depth=2, longest_wait=0.5, refusals=0, budget=1)
    assert (stats.backlog, stats.live_pings, stats.deliveries) == (2, 2, 1)
    yard.run(9, 0.5)
    stats = yard.get_stats()
    assert (stats.categories["a"].depth, stats.backlog) == (0, 0)
    assert stats.categories["a"].longest_wait == pytest.approx(1.5)


def test_the_waiting_pulse_of_an_endless_ping_outlasts_its_source(yard):
    yard.guard("guard")
    radio = yard.add_anchor()
    music = yard.emit(Noise(duration=math.inf), radio)
    yard.run()
    yard.set_budget(0)
    yard.run()
    radio.remove()
    yard.run()
    yard.set_budget(-1)
    assert (yard.run(3), music.is_live) == (["guard"], False)
