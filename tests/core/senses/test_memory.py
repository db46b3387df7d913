"""What a guard remembers of each source."""

import math

import pytest

from pings_py import Memory, Relation
from pings_py.protocol.replies import Recollection
from tests.core.support import Blast, Footstep, Noise, at


def remember(yard, *types, ears=None, **settings):
    """A memory at the origin, and the log of its signals with their times."""
    memory, log = Memory(*types, **settings), []
    memory.noticed.connect(lambda trace: log.append(("noticed", yard.time, trace.source)))
    memory.forgotten.connect(lambda trace: log.append(("forgotten", yard.time, trace.source)))
    (ears or yard.add_listener()).attach(memory)
    return memory, log


@pytest.mark.parametrize("rate", [1, 30, 60, 144])
def test_a_3_s_memory_of_a_source_that_has_gone_quiet(yard, rate):
    memory, log = remember(yard, span=3)
    player = yard.add_anchor(at(2))
    yard.emit(Noise(), player)
    yard.step(0)
    yard.run(4 * rate, 1 / rate)
    assert log == [("noticed", 0, player), ("forgotten", 3, player)]
    assert memory.get_traces() == []


def test_a_trace_has_the_last_known_position_age_and_strength(yard):
    memory, _ = remember(yard)
    player = yard.add_anchor()
    for x in (2, 6):
        player.position = at(x)
        yard.emit(Noise(), player)
        yard.step(1)
    player.position = at(9)
    yard.step(1.5)
    trace = memory.get_trace(player)
    assert (trace.source, trace.position, trace.age, trace.strength) == (player, at(6), 1.5, 0.4)


def test_a_broadcast_does_not_move_the_last_known_position(yard):
    memory, _ = remember(yard)
    player = yard.add_anchor(at(6))
    yard.emit(Noise(), player)
    yard.broadcast(Noise(), player)
    yard.step(1)
    assert memory.get_trace(player).position == at(6)


def test_a_guard_remembers_the_doorway(yard):
    yard.add_portal((2, 0, 1), yard.add_room(at(0), (4, 4, 4)))
    memory, _ = remember(yard)
    yard.emit(Noise(position=at(4), through_portals=True))
    yard.step(1)
    assert memory.get_trace(None).position == (2, 0, 1)


def test_awareness_rises_with_each_pulse_and_decays_between_them(yard):
    memory, log = remember(yard, gain=0.75, decay=0.125, threshold=0.8, span=20)
    player = yard.add_anchor(at(5))
    yard.emit(Noise(duration=5, interval=1), player)
    curve = []
    for _ in range(15):
        yard.step(1)
        curve.append(memory.get_trace(player).awareness)
    assert curve[:7] == [0.375, 0.625, 0.875, 1, 1, 0.875, 0.75]
    assert curve[-3:] == [0, 0, 0]
    assert log == [("noticed", 3, player)]


def test_ten_tenths_reach_a_threshold_of_1(yard):
    _, log = remember(yard, gain=0.1, decay=0, threshold=1)
    yard.emit(Noise(duration=math.inf))
    yard.run(12, 1)
    assert log == [("noticed", 10, None)]


def test_one_noticed_and_one_forgotten_each_time(yard):
    _, log = remember(yard, span=3, decay=1, threshold=0.5)
    player = yard.add_anchor(at(1))
    for second in range(1, 15):
        if second in (1, 3, 5, 10):  # The awareness falls to 0 between these.
            yard.emit(Noise(), player)
        yard.step(1)
    times = [(signal, time) for signal, time, _ in log]
    assert times == [("noticed", 1), ("forgotten", 8), ("noticed", 10), ("forgotten", 13)]


def test_what_was_never_noticed_lapses_without_a_signal(yard):
    memory, log = remember(yard, span=1, threshold=0.5)
    yard.emit(Noise(position=at(8)))
    yard.step(1)
    assert [trace.is_noticed for trace in memory.get_traces()] == [False]
    yard.step(1)
    assert (memory.get_traces(), log) == ([], [])


def test_each_source_has_its_own_trace_and_the_highest_awareness_comes_first(yard):
    memory, _ = remember(yard)
    rat, player, radio = yard.add_anchor(at(8)), yard.add_anchor(at(1)), ["any object"]
    yard.emit(Noise(), rat)
    yard.emit(Noise(), player)
    yard.emit(Noise(position=at(5)), radio)
    yard.step(1)
    assert [trace.source for trace in memory.get_traces()] == [player, radio, rat]
    assert memory.get_trace(yard.add_anchor()) is None


def test_a_source_that_is_removed_is_still_remembered_and_then_forgotten(yard):
    memory, log = remember(yard, span=2)
    bottle = yard.add_anchor(at(4))
    yard.emit(Noise(), bottle)
    bottle.remove()
    yard.step(1)
    assert [(trace.source, trace.position) for trace in memory.get_traces()] == [(None, at(4))]
    yard.run(3, 1)
    assert log == [("noticed", 1, None), ("forgotten", 3, None)]


def test_types_and_filters_choose_what_is_remembered_and_a_pulse_counts_once(yard):
    ears = yard.add_listener(team="red")
    memory, _ = remember(yard, [Noise, Footstep], ears=ears, gain=0.25, relations=Relation.ENEMIES)
    for ping in (Footstep(team="blue"), Footstep(team="red"), Blast(team="blue")):
        yard.emit(ping)
    yard.step(1)
    assert [trace.awareness for trace in memory.get_traces()] == [0.25]


def test_eyes_and_ears_feed_one_memory_through_a_forward(yard):
    ears = yard.add_listener(mask=1)
    yard.add_listener(mask=2, cone_angle=90, facing=at(1)).forward_to(ears)
    _, log = remember(yard, ears=ears)
    ahead, behind = yard.add_anchor(at(3)), yard.add_anchor(at(-3))
    for source in (ahead, behind):
        yard.emit(Noise(layers=2), source)
    yard.step(1)
    assert log == [("noticed", 1, ahead)]


def test_a_changed_span_applies_to_what_is_remembered_already(yard):
    memory, log = remember(yard, span=math.inf)
    yard.emit(Noise())
    yard.run(2, 1000)
    memory.span = 1001
    yard.run(2, 1)
    assert log == [("noticed", 1000, None), ("forgotten", 2001, None)]


@pytest.mark.parametrize("how", ["clear", "remove"])
def test_clearing_or_removing_acts_at_once_and_fires_nothing(yard, how):
    ears = yard.add_listener()
    memory, log = remember(yard, ears=ears, span=1)
    memory.noticed.connect(lambda _: memory.clear() if how == "clear" else ears.remove())
    first, second = yard.add_anchor(), yard.add_anchor()
    yard.emit(Noise(), first)
    yard.emit(Noise(), second)
    yard.run(3, 1)
    assert (memory.get_traces(), log) == ([], [("noticed", 1, first)])


def test_a_sleeping_guard_forgets_on_time(yard):
    guard = yard.add_activator()
    _, log = remember(yard, ears=yard.add_listener(parent=guard), span=2)
    yard.emit(Noise())
    yard.run(4, 1)
    assert not guard.active
    assert log == [("noticed", 1, None), ("forgotten", 3, None)]


def test_a_trace_that_is_forgotten_stays_as_it_was(yard):
    memory, _ = remember(yard, span=2, decay=0.25)
    yard.emit(Noise())
    yard.step(1)
    trace = memory.get_trace(None)
    yard.run(5, 1)
    assert (trace.awareness, trace.age) == (0.5, 2)


def test_the_core_is_asked_only_after_a_change_and_tells_only_of_that(yard):
    remember(yard, span=3)
    first, second = yard.add_anchor(), yard.add_anchor()
    told = []

    def note(_, reply):
        if isinstance(reply, Recollection):
            told.append((yard.time, len(reply.id)))

    yard._host.tap = note
    for source in (first, second):
        yard.emit(Noise(), source)
        yard.step(1)
    yard.run(6, 1)
    assert told == [(1, 1), (2, 1), (4, 1), (5, 1)]
