"""The live pings and their clocks."""

from enum import IntEnum

import numpy as np

from ...protocol.columns import Ints, column
from ...protocol.saved import SavedSchedule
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


class Pings(Pulses, SavedSchedule, Table):
    period: Ints = column(np.int64)
    """The interval, in ticks."""
