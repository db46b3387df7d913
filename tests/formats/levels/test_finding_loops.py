"""Each mover is watched for two minutes, and must then be right for ten."""

import math

import numpy as np
import pytest

from pings_py.formats.levels.patrols import Track, along_path, by_watching
from tests.levels.poses import pose_at


def logged(move, seconds=120):
    """`move` gives an x and a turn."""
    times = np.arange(20 * seconds + 1) / 20
    x, turn = np.array([move(time) for time in times], float).T
    none = np.zeros(len(times))
    turns = np.stack([none, np.sin(turn / 2), none, np.cos(turn / 2)], axis=1)
    turns *= np.where(turns[:, 3:] < 0, -1, 1)  # As Godot gives them.
    return {"times": times, "positions": np.stack([x, none, none], axis=1), "turns": turns}


def watched(move, path=None):
    return by_watching(Track.of(logged(move), False), path)


def there_and_back(period, wait=0.0):
    walk = period / 2 - wait

    def move(time):
        is_back, into = divmod(time % period, period / 2)
        return 1.5 * (walk - min(into, walk) if is_back else min(into, walk)), math.pi * is_back

    return move


def late(move, seconds):
    return lambda time: move(time - seconds) if time > seconds else (time - seconds, 0)


def twice_short_then_long(time):
    into = time % 40
    return there_and_back(10)(into) if into < 20 else there_and_back(20)(into)


LOOPS = {
    "a round of no whole number of looks": (there_and_back(17.372), 17.372),
    "a round that is seen only once and a third": (there_and_back(88.8), 88.8),
    "long waits at both ends": (there_and_back(70, wait=32), 70),
    "a walk to the start": (late(there_and_back(12.5), 20), 12.5),
    "a round with a part that comes twice": (twice_short_then_long, 40),
    "a lighthouse": (lambda time: (0, time * math.tau / 7.3), 7.3),
    "a slow pan": (lambda time: (0, 0.3 * math.sin(time * math.tau / 61)), 61),
    "a jump back to the start": (lambda time: (time % 9.13, 0), 9.13),
}


@pytest.mark.parametrize(("move", "period"), LOOPS.values(), ids=LOOPS)
def test_a_loop_is_found(move, period):
    patrol = watched(move)
    assert patrol.times[-1] - patrol.loop_from == pytest.approx(period, abs=0.02)
    assert not patrol.is_cut_short
    assert len(patrol.times) < 60
    times = np.linspace(0, 600, 1001)
    poses = [(pose_at(patrol, time), move(time)) for time in times]
    gaps = [
        (abs(position[0] - x), abs(math.remainder(turn - true_turn, math.tau)))
        for (position, turn), (x, true_turn) in poses
    ]
    # The others fall on a sudden turn or jump.
    assert np.quantile(gaps, 0.95, axis=0).max() < 0.15


def test_one_who_reaches_his_post_stays_there():
    patrol = watched(lambda time: (min(time, 30), 0))
    assert (patrol.loop_from, patrol.is_cut_short) == (patrol.times[-1], False)
    assert pose_at(patrol, 500)[0][0] == pytest.approx(30)


def test_one_who_only_sways_has_no_patrol():
    assert watched(lambda time: (0.01 * math.sin(time), 0.01 * math.cos(time))) is None


@pytest.mark.parametrize(
    "move",
    [
        there_and_back(100),
        lambda time: (0, time / 200),
        lambda time: (5 * math.sin(time) + 5 * math.sin(time**1.3 / 3), 0),
    ],
    ids=["too long a round", "a setting sun", "a wanderer"],
)
def test_with_no_loop_it_is_cut_short(move):
    patrol = watched(move)
    assert (patrol.is_cut_short, patrol.loop_from, patrol.times[-1]) == (True, 120, 120)
    assert pose_at(patrol, 77)[0][0] == pytest.approx(move(77)[0], abs=0.02)


def test_too_long_a_round_comes_from_the_path_only_if_he_has_kept_to_that():
    path = along_path(logged(there_and_back(200), 200) | {"loop_from": 0}, False)
    assert watched(there_and_back(200), path) is path
    assert watched(there_and_back(210, wait=5), path).is_cut_short
