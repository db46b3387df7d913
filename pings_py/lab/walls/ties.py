"""Looks up whose bodies are whose, which Godot has decided."""

from enum import IntEnum

import numpy as np

from ...formats.colliders.rows import Colliders
from ...protocol.columns import Ints
from ...protocol.ids import INDEX_MASK, NO_ID

NOBODY = -1


class Tie(IntEnum):
    """As the columns of `Ties` say."""

    NONE = 0
    RELATED = 1
    BASE = 2
    OWN = 3


class _Lookup:
    def __init__(self, keys: Ints, ids: Ints) -> None:
        rows = np.flatnonzero(ids != NO_ID)
        rows = rows[np.argsort(keys[rows])]
        self._keys = np.append(keys[rows], np.iinfo(np.int64).max)
        self._rows = np.append(rows, NOBODY)

    def __call__(self, keys: Ints) -> Ints:
        """The actor of each, or NOBODY."""
        at = np.searchsorted(self._keys, keys)
        return np.where(self._keys[at] == keys, self._rows[at], NOBODY)


class TieTable:
    def __init__(self, colliders: Colliders) -> None:
        actors, ties = colliders.actors, colliders.ties
        self.of_source = _Lookup(actors.anchor, actors.anchor)
        self.of_listener = _Lookup(actors.listener & INDEX_MASK, actors.listener)
        self.of_lamp = _Lookup(actors.light, actors.light)
        self.positions = np.vstack([actors.position, np.full(3, np.nan)])
        """By actor, and last for NOBODY."""
        self._starts = _keys(ties.actor, ties.first)
        self._ends = np.append(self._starts + ties.count, np.iinfo(np.int64).min)
        self._ties = np.append(np.where(ties.is_own, Tie.OWN, Tie.RELATED + ties.is_base), Tie.NONE)

    def between(self, actors: Ints, bodies: Ints) -> Ints:
        ties = np.zeros(len(actors), np.int8)
        if len(rows := np.flatnonzero(actors != NOBODY)):
            keys = _keys(actors[rows], bodies[rows])
            run = np.searchsorted(self._starts, keys, side="right") - 1
            ties[rows] = self._ties[run] * (keys < self._ends[run])
        return ties


def _keys(actors: Ints, bodies: Ints) -> Ints:
    return actors.astype(np.int64) << 32 | bodies
