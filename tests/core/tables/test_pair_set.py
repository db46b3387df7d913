"""A pair set behaves as a plain set of pairs does, and a change leaves the old one as it was."""

import random

import numpy as np
import pytest

from pings_py.core.tables.pair_set import PairSet
from pings_py.protocol.ids import INDEX_BITS, INDEX_MASK, SERIAL_BITS

PINGS = [7 << INDEX_BITS | index for index in (*range(70), 5000, INDEX_MASK)]
OTHERS = [
    serial << INDEX_BITS | 3 for serial in (*range(1, 30), *range(257, 267), (1 << SERIAL_BITS) - 1)
]


def columns(pairs):
    return np.array(list(pairs), np.int64).reshape(-1, 2).T


def assert_holds(pairs, expected):
    every = [(ping, other) for ping in PINGS for other in OTHERS]
    assert pairs.contains(*columns(every)).tolist() == [pair in expected for pair in every]
    keys = [(ping & INDEX_MASK) << SERIAL_BITS | other >> INDEX_BITS for ping, other in expected]
    assert pairs.keys.tolist() == sorted(keys)
    assert bool(pairs) == bool(expected)
    for asked in (PINGS[0], PINGS[-1]):
        serials = sorted(other >> INDEX_BITS for ping, other in expected if ping == asked)
        assert pairs.serials_with(asked).tolist() == serials


@pytest.mark.parametrize("seed", range(3))
def test_every_version_holds_what_a_set_would(seed):
    dice, versions = random.Random(seed), [(PairSet(), set())]
    for _ in range(12):
        pairs, expected = versions[-1]
        added = [(dice.choice(PINGS), dice.choice(OTHERS)) for _ in range(dice.choice([0, 3, 900]))]
        pings = dice.sample(PINGS, dice.choice([0, 2, len(PINGS)]))
        others = dice.sample(OTHERS, dice.choice([0, 1, 9]))
        pairs = pairs.without_pings(np.array(pings, np.int64) & INDEX_MASK)
        pairs = pairs.without_others(np.array(others, np.int64)).adding(*columns(added))
        left = {(ping, other) for ping, other in expected if ping not in pings}
        versions.append((pairs, {pair for pair in left if pair[1] not in others} | set(added)))
    for pairs, expected in versions:
        assert_holds(pairs, expected)
        assert_holds(PairSet().with_keys(pairs.keys), expected)


def test_a_ping_may_have_thousands_of_pairs():
    pings, others = np.full(6000, PINGS[1]), np.arange(6000) << INDEX_BITS
    pairs = PairSet().adding(pings[::2], others[::2])
    assert pairs.contains(pings, others).tolist() == [True, False] * 3000


def test_one_more_pair_copies_little_of_a_large_set():
    many = PairSet().adding(*columns((ping, OTHERS[0]) for ping in range(10_000)))
    more = many.adding(*columns([(5, OTHERS[1])]))
    assert 0 < more.nbytes_apart_from(many) < more.nbytes_apart_from(PairSet()) / 100
