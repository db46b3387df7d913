"""The command that loads a game or resets it, and its rows. The tables describe these columns."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from .columns import Bools, Columns, Floats, Identified, Ints, column
from .commands import Emit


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
    revised_after: Ints = column(np.int64)
    was_noticed: Bools = column(bool, False)


class SavedActivators(Identified):
    state: Ints = column(np.int32)
    seen_at: Ints = column(np.int64)
    woken_until: Ints = column(np.int64)
    woken_by: Ints = column(np.int64)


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
    turns: dict[str, int] = field(default_factory=dict)
    pings: SavedPings = field(default_factory=SavedPings)
    pairings: SavedPairings = field(default_factory=SavedPairings)
    responders: SavedResponders = field(default_factory=SavedResponders)
    traces: SavedTraces = field(default_factory=SavedTraces)
    activators: SavedActivators = field(default_factory=SavedActivators)
    observers: SavedObservers = field(default_factory=SavedObservers)
    kept: Sequence[int] = ()
    """The ids of live pings that go on as they are, on the new clock."""
    afresh: bool = False
    """Whether what no save holds goes too: budgets, figures, history and warnings."""
