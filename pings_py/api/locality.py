"""How a pulse arrived."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

from ..protocol.checks import ORIGIN, Point


class Locality(NamedTuple):
    """Measured at the listener that heard the pulse, even if it was forwarded from there."""

    distance_squared: float = 0.0
    """The square of `distance`."""
    attenuation: float = 1.0
    """The share of the signal that is left, from 0 to 1."""
    forwarded_by: Any = None
    """The `Listener` that passed the pulse on, or None if this one heard it itself."""
    origin: Point = ORIGIN
    """Where it seems to come from: the last portal on its way, or else the ping's position."""

    @property
    def distance(self) -> float:
        """From the ping to the listener; 0 where there is none to measure."""
        return math.sqrt(self.distance_squared)
