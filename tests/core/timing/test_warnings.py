"""Runaway games get one warning, and sound games get none: here a stray warning is an error."""

import pytest

from pings_py import PingWarning
from tests.core.support import Blast, Footstep, Noise, Yard


def warnings_of(work):
    with pytest.warns(PingWarning) as caught:
        work()
    return [str(warning.message) for warning in caught]


@pytest.mark.parametrize(("answers", "steps"), [(1, 700), (2, 150)])
def test_two_responders_answer_each_other_for_ever(answers, steps):
    yard = Yard(max_live_pings=100)
    yard.guard("a", kind=Noise, then=lambda _: [yard.emit(Blast()) for _ in range(answers)])
    yard.guard("b", kind=Blast, then=lambda _: [yard.emit(Noise()) for _ in range(answers)])
    yard.emit(Noise())
    (message,) = warnings_of(lambda: yard.run(steps))
    assert "Noise" in message
    assert "Blast" in message
    assert 0 < len(yard.get_live()) <= 100


def test_a_backlog_that_keeps_growing_is_warned_of_once(yard):
    def play():
        for _ in range(600):
            yard.emit(Footstep(category="feet {0}"))
            yard.emit(Footstep(category="feet {0}"))
            yard.step(1 / 60)

    yard.set_budget(1)
    (message,) = warnings_of(play)
    assert "Footstep" in message
    assert "feet {0}" in message


def test_a_heartbeat_with_a_delay_is_no_runaway(yard):
    yard.guard("heart", then=lambda _: yard.emit(Noise(delay=0.1)))
    yard.emit(Noise())
    assert len(yard.run(600)) == 300


def test_a_big_backlog_that_drains_is_no_runaway(yard):
    yard.set_budget(1)
    for _ in range(1000):
        yard.emit(Footstep())
    yard.run(400)
    assert yard.get_stats().backlog == 600
