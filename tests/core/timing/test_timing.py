"""When pings start, pulse and end."""

import math

import pytest

from tests.core.support import Blast, Noise, Yard, at


def test_emit_calls_nobody_and_the_next_step_delivers_once(yard):
    yard.guard("guard")
    ping = yard.emit(Noise())
    assert (yard.heard, ping.is_live) == ([], True)
    assert yard.run() == ["guard"]
    assert not ping.is_live
    assert yard.run(3) == []


def test_emit_takes_the_position_of_the_source_at_the_call(yard):
    player = yard.add_anchor(at(3))
    ping = yard.emit(Noise(), player)
    player.position = at(50)
    yard.guard("guard")
    yard.run()
    assert (ping.position, ping.source, yard.localities[0].distance) == (at(3), player, 3)


def test_the_start_is_the_time_of_the_admitting_step_plus_the_delay(yard):
    yard.guard("guard")
    yard.step(1)
    ping = yard.emit(Noise(delay=0.5, duration=9, interval=9))
    yard.run(2, 0.25)
    assert (ping.start_time, ping.age, yard.heard) == (1.75, 0, [])
    yard.run(2, 0.25)
    assert (yard.times, ping.age, yard.time) == ([1.75], 0.25, 2)


def test_a_ping_emitted_by_a_responder_waits_a_step(yard):
    yard.guard("echo", then=lambda _: yard.emit(Noise()))
    yard.emit(Noise())
    assert [yard.run() for _ in range(3)] == [["echo"]] * 3


@pytest.mark.parametrize(
    ("duration", "interval", "times"),
    [
        (0, 0, [0.1]),
        (0, 0.3, [0.1]),
        (0.9, 0.3, [0.1, 0.4, 0.7]),
        (0.91, 0.3, [0.1, 0.4, 0.7, 1.0]),
        (0.5, 0.15, [0.1, 0.3, 0.4, 0.6]),
        (0.3, 0, [0.1, 0.2, 0.3]),
        (0.2, 5, [0.1]),
        (1e-12, 0, [0.1]),
    ],
)
def test_the_pulses_of_a_schedule(yard, duration, interval, times):
    yard.guard("guard")
    ping = yard.emit(Noise(duration=duration, interval=interval))
    yard.run(15)
    assert (yard.times, ping.is_live) == (times, False)


@pytest.mark.parametrize("rate", [24, 30, 60, 144])
def test_the_frame_rate_changes_neither_the_clock_nor_the_pulses(rate):
    yard = Yard()
    yard.guard("guard")
    yard.emit(Noise(duration=2, interval=0.25))
    assert len(yard.run(3 * rate, 1 / rate)) == 8
    assert yard.time == 3


def test_a_ping_ends_with_its_last_pulse_and_says_so_once(yard):
    ping, endings = yard.emit(Noise(duration=0.9, interval=0.3)), []
    ping.ended.connect(lambda: endings.append(yard.time))
    yard.run(12)
    ping.cancel()
    assert endings == [0.7]


def test_pulses_missed_in_a_long_frame_collapse_into_one(yard):
    yard.guard("guard")
    yard.emit(Noise(duration=math.inf, interval=1))
    for dt in (0, 10.5, 0.25, 0.25):
        yard.step(dt)
    assert yard.times == [0, 10.5, 11]


def test_a_collapsed_pulse_keeps_its_earliest_due_time(yard):
    yard.guard("guard")
    blast = yard.emit(Blast(delay=2))
    noise = yard.emit(Noise(duration=9, interval=1))
    yard.step(0)
    yard.step(3.5)
    assert yard.pings == [noise, noise, blast]


def test_an_endless_ping_pulses_on_every_step(yard):
    yard.guard("guard")
    ping = yard.emit(Noise(duration=math.inf))
    assert len(yard.run(4, 1e8)) + len(yard.run(2, 0)) == 6
    assert ping.is_live


@pytest.mark.parametrize("dt", [1 / 60, 1 / 120])
def test_a_pause_loses_nothing_and_brings_no_burst(yard, dt):
    yard.guard("guard")
    yard.emit(Noise(duration=2, interval=0.5))
    yard.run(round(0.75 / dt), dt)
    assert yard.run(50, 0) == []
    yard.run(round(2 / dt), dt)
    assert yard.times == pytest.approx([dt + 0.5 * pulse for pulse in range(4)])


def test_a_step_from_a_responder_is_an_error(yard):
    yard.guard("guard", then=lambda _: yard.step(1))
    yard.emit(Noise())
    with pytest.RaisesGroup(pytest.RaisesExc(RuntimeError, match="step")):
        yard.step(0.5)
    assert yard.time == 0.5


@pytest.mark.parametrize(
    "feature", [{}, {"delay": 0.1}, {"duration": 0.2}, {"priority": 1}, {"merges": True}]
)
def test_a_ping_keeps_its_clock_while_the_table_grows_and_gains_columns(yard, feature):
    yard.guard("guard", kind=Blast)
    siren = yard.emit(Blast(duration=1, interval=0.3))
    for count in (1, 20, 200):
        others = [yard.emit(Noise(**feature)) for _ in range(count)]
        yard.run(4)
        assert not any(each.is_live for each in others)
    assert (yard.times, siren.is_live) == (pytest.approx([0.1, 0.4, 0.7, 1.0]), False)
