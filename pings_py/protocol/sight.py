"""The rows of eyes and of things that can be seen, with the fields that users set."""

from __future__ import annotations

import math

import numpy as np

from . import checks
from .columns import Bools, Floats, Identified, Ints, Objects, column
from .enums import Falloff
from .field import ANGLE, REDRAW, SHARE, Field, field, slider
from .ids import NO_ID


class PutEyes(Identified):
    """Makes a listener a pair of eyes. `zones` has the fields of each `Zone` in turn."""

    listener: Ints = column(np.int64, NO_ID)
    zones: Objects = column(object, ())
    zone_names: Objects = column(object, ())
    is_body_a_guess: Bools = column(bool, False)
    """Then the listener's body may be a whole level, and what lies below that isn't its own."""
    margin: Floats = field(np.float64, 0.1, checks.share, SHARE)
    """What it is watching stays in view this share further out, in range and in angle."""

    class Zone:
        """One part of the field of view."""

        angle = Field(90.0, checks.angle, ANGLE)
        """Its full width, in degrees. 360 is all round."""
        height = Field(0.0, checks.angle, '@export_range(0.0, 180.0, 0.1, "degrees")')
        """Its full height, in degrees. 0 makes it a round cone, as high as it is wide.
        Godot: In 2D it has no effect.
        """
        range = Field(10.0, checks.radius, slider(50, 0.01))
        """How far it reaches."""
        gain = Field(1.0, checks.share, SHARE)
        """The strength of what is seen in it at close quarters."""
        falloff = Field(Falloff.LINEAR, checks.member_of(Falloff))
        """How that weakens towards its range."""


class PutVisibles(Identified):
    """Things that can be seen. This may change in every step, unlike their points."""

    visibility: Floats = field(np.float64, 1.0, checks.share, SHARE)
    """It multiplies the strength with which it is seen. Lower it for crouching or camouflage."""

    class Pulse:
        """What the hosts give to its ping."""

        radius = Field(
            math.inf,
            checks.radius,
            slider(200, 0.1, "m"),
            godot_default=0.0,
            then=REDRAW,
            in_2d={"export": slider(4000, 1, "px")},
        )
        """No eyes see it from further away. 0 is no such limit."""
        interval = Field(0.1, checks.seconds, slider(2, 0.001, "s"))
        """The seconds between looks at it, or 0 for every step."""


class PutBodyPoints(Identified):
    """Each lies at `offset` from `anchor`. A sight has all those of its `source` and `type`."""

    visible: Ints = column(np.int64, NO_ID)
    source: Ints = column(np.int64, NO_ID)
    type: Ints = column(np.int64, NO_ID)
    anchor: Ints = column(np.int64, NO_ID)
    offset: Floats = column(np.float32, width=3)
