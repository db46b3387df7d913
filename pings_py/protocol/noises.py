"""Background noise, which hides sounds."""

import numpy as np

from . import checks
from .columns import Bools, Floats, Identified, Ints, Objects, column
from .field import REDRAW, SHARE, field, slider
from .ids import NO_ID


class PutNoises(Identified):
    name: Objects = column(object, "")
    anchor: Ints = column(np.int64, NO_ID)
    radius: Floats = field(
        np.float32,
        8.0,
        checks.radius,
        slider(50, 0.01, "m"),
        then=REDRAW,
        in_2d={"export": slider(1000, 0.1, "px"), "default": 256.0},
    )
    """Where it has faded to nothing. At infinity it is alike everywhere, as rain is.
    Godot: Scale doesn't affect it.
    """
    level: Floats = field(np.float64, 0.5, checks.share, SHARE)
    """What it takes off a sound's attenuation, for a listener at its centre."""
    enabled: Bools = field(bool, True, checks.flag)
    """Whether it is running."""
