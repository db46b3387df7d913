"""Steps that a host takes by itself leave the core as real ones would."""

import pytest

from pings_py.core.engine import Engine
from pings_py.core.idling import idle_until, take_idle_steps
from pings_py.core.state.snapshot import restore, take_snapshot
from pings_py.protocol.clock import TICKS_PER_SECOND, to_seconds
from pings_py.protocol.commands import Step
from pings_py.protocol.replies import DeliveryTable
from tests.core.state.test_snapshots import frozen, record
from tests.core.support import Noise, Yard
from tests.scenarios.random_games import FEATURES, random_game
from tests.scenarios.random_senses import SENSES, random_senses

GAMES = [random_game(seed, set(FEATURES[seed % 3 :: 3])) for seed in range(9)]
GAMES += [random_senses(seed, {*FEATURES, *SENSES} - {"questions"}) for seed in range(2)]
# More than the watchdog takes between two looks.
STEPS = 61


def settled(snapshot):
    """An engine that has looked over all that it was restored from."""
    engine = Engine(restore(snapshot))
    engine.handle(Step(0))
    return engine


def test_they_are_the_same_as_real_steps_up_to_the_last_tick_promised():
    compared = 0
    for game in GAMES:
        for snapshot in list(record(game)[1].values())[::3]:
            real, idle = settled(snapshot), settled(snapshot)
            ticks = (idle_until(real.state) - 1 - real.state.now) // STEPS
            if real.is_busy or ticks <= 0:
                continue
            for _ in range(STEPS):
                time = real.state.now + ticks
                assert real.handle(Step(to_seconds(ticks))) == DeliveryTable(time)
            take_idle_steps(idle.state, STEPS, real.state.now)
            assert frozen(take_snapshot(idle.state)) == frozen(take_snapshot(real.state))
            compared += 1
    assert compared > 20


def test_they_last_until_the_next_pulse():
    yard = Yard()
    yard.emit(Noise(delay=0.5))
    yard.run(2, dt=0.25)
    assert idle_until(yard._host.engine.state) == TICKS_PER_SECOND * 3 // 4


@pytest.mark.parametrize(("count", "time"), [(0, 5), (1, -1), (1, 1 << 63)])
def test_impossible_ones_are_refused(count, time):
    with pytest.raises(ValueError, match="idle steps can't lead"):
        take_idle_steps(Engine().state, count, time)
