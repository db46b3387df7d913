"""Dice with no state: a roll is a hash of what it is for, so asking twice changes nothing."""

import numpy as np
from numpy.typing import NDArray

from ...protocol.columns import Bools, Floats, Ints
from ...protocol.ids import INDEX_BITS, INDEX_MASK
from ...protocol.replies import Explanation
from ..tables.pairs import Pairs, Pulses
from ..tables.scene import Scene
from .gate import Case, HandlerFilter, decimal

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


class ByChance(HandlerFilter):
    reason, fields = "chance", ("by_chance",)

    def accepts(self, scene: Scene, pulses: Pulses, rows: Pairs) -> Bools:
        rolls, odds = _rolls_and_odds(scene, pulses, rows)
        return rolls < odds

    def explain(self, case: Case, pairs: Pairs) -> Explanation:
        rolls, odds = _rolls_and_odds(case.scene, case.pulse, pairs)
        return self.stopped(
            f"{case.responder(pairs)} missed {case.what} by chance: "
            f"it rolled {decimal(rolls[0])}, and needed under {decimal(odds[0])}.",
            margin=float(odds[0] - rolls[0]),
        )


def ping_dice(scene: Scene, pulses: Pulses) -> Ints:
    return np.where(pulses.dice, pulses.dice, (pulses.id >> INDEX_BITS) + scene.dice_offsets[0])


def responder_dice(scene: Scene, ids: Ints) -> Ints:
    loaded = scene.entities.responders.dice[ids & INDEX_MASK]
    return np.where(loaded, loaded, (ids >> INDEX_BITS) + scene.dice_offsets[1])


def _rolls_and_odds(scene: Scene, pulses: Pulses, rows: Pairs) -> tuple[Floats, Floats]:
    handlers = scene.entities.handlers
    rolls = roll(
        scene.seed,
        ping_dice(scene, pulses)[rows.pulse],
        pulses.count[rows.pulse],
        responder_dice(scene, handlers.responder[rows.handler]),
    )
    return rolls, rows.attenuation * handlers.sensitivity[rows.handler]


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
