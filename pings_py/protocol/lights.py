"""Light, for gameplay: the lamps that hosts tell of, and the questions about them."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from .columns import Bools, Floats, Identified, Ints, Objects, column
from .ids import NO_ID


class PutLights(Identified):
    """Lamps. One that is `polled` may change unannounced, so the core has it read again."""

    name: Objects = column(object, "")
    space: Ints = column(np.int64)
    polled: Bools = column(bool, False)
    position: Floats = column(np.float32, width=3)
    facing: Floats = column(np.float32, width=3)
    is_directional: Bools = column(bool, False)
    """Then it lights every place alike, and `range` is how far off a wall can shade one."""
    energy: Floats = column(np.float64, 1.0)
    """Below 0 it darkens."""
    range: Floats = column(np.float64, np.inf)
    decay: Floats = column(np.float64, 1.0)
    angle: Floats = column(np.float64, 360.0)
    """The full width of its cone, in degrees. At 360 it has none."""
    angle_decay: Floats = column(np.float64, 1.0)
    wall_mask: Ints = column(np.int64, 1)
    """At 0 it casts no shadows."""
    glow: Ints = column(np.int64, NO_ID)
    """A picture in place of its curve. The next three place that round the lamp, as a room's do."""
    centre: Floats = column(np.float32, width=3)
    half_x: Floats = column(np.float32, width=3)
    half_y: Floats = column(np.float32, width=3)


class StirLights(Identified):
    """Lamps of which nothing else has changed."""

    energy: Floats = column(np.float64)
    position: Floats = column(np.float32, width=3)
    facing: Floats = column(np.float32, width=3)


class PutGlows(Identified):
    """The textures of 2D lights, each as a square of cells, row by row."""

    cells: Objects = column(object, ())
    """Three bytes each: red, green and blue, times the alpha."""


@dataclass(frozen=True, slots=True)
class SetAmbientLight:
    level: float


@dataclass(frozen=True, slots=True)
class LightsRead:
    """The answer to `ReadLights`. The lamps that had changed are put ahead of it."""


@dataclass(frozen=True, slots=True)
class AskLight:
    """The light on a point. The bodies of the anchor `source` cast no shadow on it."""

    point: tuple[float, float, float]
    space: int = 0
    source: int = NO_ID
    read: Ints | None = None
    """The lamps that the host has just read, as if asked. If they suffice, it isn't."""
