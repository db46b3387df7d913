"""Dice with no state: a roll is a hash of what it is for, so asking twice changes nothing."""

import numpy as np
from numpy.typing import NDArray

from ...protocol.columns import Floats, Ints

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


def _mix(value: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """The finaliser of SplitMix64."""
    value = (value ^ value >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    value = (value ^ value >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return value ^ value >> np.uint64(31)


def roll(seed: int, ping: Ints, pulse: Ints, responder: Ints) -> Floats:
    """A number in [0, 1) for each row, from serial numbers."""
    state = np.full(len(ping), seed % (1 << 64), np.uint64)
    for part in (ping, pulse, responder):
        state = _mix(_mix(state + _GOLDEN) ^ part.astype(np.uint64))
    return (state >> np.uint64(11)) / float(1 << 53)
