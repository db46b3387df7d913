"""The live pings and their clocks."""

from __future__ import annotations

from enum import IntEnum

import numpy as np

from ...protocol.columns import Ints, column
from .pairs import Pulses
from .table import Table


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
