"""The table of states and transitions behind an object's visibility and range."""

from enum import IntEnum

import numpy as np


class State(IntEnum):
    """A FADING object has left the screen, and counts as visible until its timeout."""

    HIDDEN_FAR = 0
    HIDDEN_NEAR = 1
    SEEN_FAR = 2
    SEEN_NEAR = 3
    FADING_FAR = 4
    FADING_NEAR = 5


class Event(IntEnum):
    ON_SCREEN = 0
    OFF_SCREEN = 1
    TIMED_OUT = 2
    ENTERED = 3
    LEFT = 4


_HF, _HN, _SF, _SN, _FF, _FN = State
# fmt: off
TRANSITIONS = np.array([
    # ON_SCREEN  OFF_SCREEN  TIMED_OUT  ENTERED  LEFT
    [_SF,        _HF,        _HF,       _HN,     _HF],  # HIDDEN_FAR
    [_SN,        _HN,        _HN,       _HN,     _HF],  # HIDDEN_NEAR
    [_SF,        _FF,        _SF,       _SN,     _SF],  # SEEN_FAR
    [_SN,        _FN,        _SN,       _SN,     _SF],  # SEEN_NEAR
    [_SF,        _FF,        _HF,       _FN,     _FF],  # FADING_FAR
    [_SN,        _FN,        _HN,       _FN,     _FF],  # FADING_NEAR
], np.int32)
# fmt: on

# A situation is what the rules see of a state: these two bits.
VISIBLE, NEAR = 1, 2
SITUATION_OF = np.array([0, NEAR, VISIBLE, VISIBLE | NEAR, VISIBLE, VISIBLE | NEAR], np.int32)
IS_SEEN = np.array([state in (_SF, _SN) for state in State], bool)
