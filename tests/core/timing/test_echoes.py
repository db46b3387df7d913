"""The warning of a loop names the types that are in it, and no other."""

import re
from itertools import pairwise

import pytest

from pings_py import Ping, PingWarning
from pings_py.core.state.snapshot import Snapshot, restore, take_snapshot
from pings_py.formats.codec import codec_of
from tests.core.support import Yard

Shout, Reply, Retort, Spark, Smoke, Fuse = (
    type(name, (Ping,), {}) for name in ("Shout", "Reply", "Retort", "Spark", "Smoke", "Fuse")
)


def answer(yard, kind, *answers):
    yard.add_listener().on(kind, lambda *_: [yard.emit(each()) for each in answers] and None)


def burn(yard, length, then=None):
    """A chain of fuses that comes to an end."""
    left = iter([Fuse] * length + [then])
    yard.add_listener().on(Fuse, lambda *_: (kind := next(left)) and yard.emit(kind()) and None)
    yard.emit(Fuse())


def loops_named(yard, steps):
    with pytest.warns(PingWarning) as caught:
        yard.run(steps)
    found = [re.match("Responders keep emitting (.*) in answer", str(w.message)) for w in caught]
    return [set(each[1].split(", ")) if each else None for each in found]


@pytest.mark.parametrize(("answers", "steps"), [(1, 300), (2, 30)])
def test_what_only_answers_a_loop_is_not_named(answers, steps):
    yard = Yard(max_live_pings=200)
    answer(yard, Shout, Spark, *[Reply] * answers)
    answer(yard, Reply, Retort)
    answer(yard, Retort, Shout)
    answer(yard, Spark, Smoke)
    yard.emit(Shout())
    assert loops_named(yard, steps) == [{"Shout", "Reply", "Retort"}]


def test_a_short_chain_that_hangs_on_a_loop_is_not_named(yard):
    def spark_again(spark, _):
        if spark.radius < 4:
            yard.emit(Spark(radius=spark.radius + 1))

    answer(yard, Shout, Spark, Shout)
    yard.add_listener().on(Spark, spark_again)
    yard.emit(Shout())
    assert loops_named(yard, 300) == [{"Shout"}]


@pytest.mark.parametrize("leads_in", [True, False])
def test_a_long_chain_before_or_beside_a_loop_is_not_named(yard, leads_in):
    answer(yard, Shout, Reply)
    answer(yard, Reply, Shout)
    burn(yard, 200, Shout if leads_in else None)
    if not leads_in:
        yard.emit(Shout())
    assert loops_named(yard, 300) == [{"Shout", "Reply"}]


def test_each_of_two_loops_gets_its_own_warning(yard):
    answer(yard, Shout, Shout)
    answer(yard, Spark, Spark)
    yard.emit(Shout())
    yard.run(150)
    yard.emit(Spark())
    assert loops_named(yard, 300) == [{"Shout"}, {"Spark"}]


def test_a_loop_through_a_send_is_named_whole(yard):
    ears = yard.add_listener()
    ears.on(Shout, lambda *_: yard.send(Reply(), ears) or None)
    ears.on(Reply, lambda *_: yard.emit(Shout()) and None)
    yard.emit(Shout())
    assert loops_named(yard, 140) == [{"Shout", "Reply"}]


def test_a_cascade_that_reaches_the_limit_is_no_loop():
    yard = Yard(max_live_pings=30)
    kinds = [Shout, Reply, Retort, Spark, Smoke]
    for kind, following in pairwise(kinds):
        answer(yard, kind, *[following] * (20 if following is Smoke else 2))
    yard.emit(Shout())
    with pytest.warns(PingWarning, match="emits of Smoke were refused"):
        yard.run(6)


def test_trails_of_ended_pings_are_not_kept(yard):
    answer(yard, Shout, Reply)
    for _ in range(50):
        yard.emit(Shout())
        yard.step(0.1)
    assert len(take_snapshot(yard._host.engine.state).watchdog.trails) < 40


def test_a_snapshot_of_0_1_0_restores(yard):
    snapshot = codec_of(Snapshot).write(take_snapshot(yard._host.engine.state))
    snapshot["watchdog"] = {"steps": 7, "echoes": {1: 5}, "backlogs": {}, "warned_types": []}
    assert restore(codec_of(Snapshot).read(snapshot)).schedule.watchdog.steps == 7
