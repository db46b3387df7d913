"""The command that loads a saved game, and its rows. The tables describe these columns."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from .columns import Bools, Columns, Floats, Ints, column
from .commands import Emit
from .table import Identified


class SavedPings(Emit):
    phase: Ints = column(np.int32)
    count: Ints = column(np.int64)
    start: Ints = column(np.int64)
    span: Ints = column(np.int64)
    due: Ints = column(np.int64)
    queued_at: Ints = column(np.int64)
    place_in_line: Ints = column(np.int64)
    dice: Ints = column(np.int64)


class SavedPairings(Columns):
    kind: Ints = column(np.int32)
    ping: Ints = column(np.int64)
    other: Ints = column(np.int64)


class SavedResponders(Identified):
    dice: Ints = column(np.int64)


class SavedTraces(Identified):
    peak: Floats = column(np.float64)
    sensed_at: Ints = column(np.int64)
    was_noticed: Bools = column(bool, False)


class SavedActivators(Identified):
    state: Ints = column(np.int32)
    seen_at: Ints = column(np.int64)
    woken_until: Ints = column(np.int64)


class SavedObservers(Identified):
    centre: Floats = column(np.float32, width=3)
    last_position: Floats = column(np.float32, width=3)
    moved_at: Ints = column(np.int64)


@dataclass(frozen=True, slots=True)
class Restore:
    time: int
    seed: int
    ping_dice_offset: int
    responder_dice_offset: int
    turns: dict[str, int]
    pings: SavedPings
    pairings: SavedPairings
    responders: SavedResponders
    traces: SavedTraces
    activators: SavedActivators
    observers: SavedObservers
