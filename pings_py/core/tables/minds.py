"""How minds are set up. What they believe is in the wing `minds`."""

from enum import IntEnum

import numpy as np

from ...protocol.columns import Columns, Floats, Ints, column
from ...protocol.minds import PutMinds, PutSenses
from .table import Table


class Minds(PutMinds, Table):
    pass


class Senses(PutSenses, Table):
    pass


class Effect(IntEnum):
    """What a mind made of a delivery."""

    NONE = 0
    ADDED = 1
    RISING = 2
    COUNTED = 3
    """It had the pulse as strongly through another listener."""
    TOLD = 4
    OLD_NEWS = 5
    NO_CONCERN = 6
    """A report about its own actor, or about a side that its sense ignores."""
    TOO_BRIEF = 7
    """The last pulse of a ping, or its only one, to a sense with a rate."""


class Effects(Columns):
    """For each of a plan's deliveries to minds, with the trace's awareness before and after."""

    effect: Ints = column(np.int32)
    trace: Ints = column(np.int64)
    before: Floats = column(np.float64)
    after: Floats = column(np.float64)
