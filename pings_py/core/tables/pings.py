"""The live pings and their clocks."""

from __future__ import annotations

from enum import IntEnum

import numpy as np

from ...protocol.clock import FOREVER
from ...protocol.columns import Bools, Ints, column, least
from ...protocol.commands import Emit
from ...protocol.ids import NO_ID
from .pairs import Pulses
from .table import Table

# With one of these, a ping may wait, last, move or change places with another.
_NEED_A_ROW = frozenset(
    ("delay", "duration", "follows_source", "priority", "merges", "occluded", "echo")
)


class Phase(IntEnum):
    ARRIVING = 0
    """Emitted, and not yet admitted by a step."""
    TIMED = 1
    """Waiting for its `due` time."""
    QUEUED = 2
    """Due, and waiting for its turn."""
    LINGERING = 3
    """With no pulse left, but pairs that still wait for a ray."""


class Pings(Pulses, Table):
    """Times are in ticks: `span` is the duration and `period` the interval."""

    phase: Ints = column(np.int8, Phase.ARRIVING)
    start: Ints = column(np.int64)
    span: Ints = column(np.int64)
    period: Ints = column(np.int64)
    due: Ints = column(np.int64)
    queued_at: Ints = column(np.int64)
    place_in_line: Ints = column(np.int64)
    answered: Bools = column(bool, False)

    def are_endless(self, slots: Ints) -> Bools:
        endless: Bools = self.span[slots] == FOREVER
        return endless


def are_fleeting(rows: Emit) -> bool:
    """Whether the next step would pulse these pings once, in this order, and end them."""
    if not (rows.size and _NEED_A_ROW.isdisjoint(vars(rows))):
        return False
    ids = rows.id
    return ids.item(0) > NO_ID and (rows.size == 1 or least(ids[1:] > ids[:-1]))
