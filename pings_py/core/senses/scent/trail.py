"""A trail: the marks that a scent's pulses have left, oldest first, as x, y, z and the time.

It is never changed in place, since history holds the pulses that had it.
"""

import math

import numpy as np

from ....protocol.clock import to_seconds
from ....protocol.columns import Bools, Floats, Ints, indices_where
from ....protocol.enums import RaySense
from ....protocol.typed import (
    Float64s,
    Int,
    float32s,
    float64s,
    int64s,
    native,
    sqrt,
    take_rows,
)
from ...tables.pairs import Pulses
from ...tables.pings import Pings
from ...tables.scene import Scene
from ..of_sense import of_sense

# Marks needn't be closer than this share of the radius, so one who stands still piles none up.
_CLOSEST: float = 0.25
_SCENT: Int = RaySense.SCENT


@native
def scents_among(scene: Scene, pulses: Pulses) -> Bools | None:
    """Which of the pulses have a trail. None if none has."""
    return of_sense(scene, pulses, _SCENT)


@native
def trail_of(pulses: Pulses, pulse: Int) -> Floats:
    """One that no step has pulsed, as in a preview, has one mark where it is."""
    marks = pulses.peek("trail")[pulse]
    return np.asarray(marks if len(marks) else [*pulses.position[pulse].tolist(), 0], np.float64)


@native
def distance_to(mark: Float64s, at: Int, x: float, y: float, z: float) -> float:
    x, y, z = x - mark[4 * at], y - mark[4 * at + 1], z - mark[4 * at + 2]
    return sqrt(x * x + y * y + z * z)


@native
def age_of(mark: Float64s, at: Int) -> float:
    """In seconds, at the latest pulse."""
    return mark[len(mark) - 1] - mark[4 * at + 3]


@native
def freshness_of(age: float, lasts: float) -> float:
    return 1 - age / lasts if age > 0 else 1.0


@native
def leave_marks(scene: Scene, pulses: Pulses, pings: Pings, indices: Ints, now: Int) -> None:
    """Add a mark to the trail of each scent that pulses. The pings are at these indices."""
    if (scents := scents_among(scene, pulses)) is None:
        return
    for pulse in indices_where(scents & ~pulses.read("carried")).tolist():
        index = indices[pulse]
        mark = [*pulses.position[pulse].tolist(), to_seconds(now - int(pings.start[index]))]
        radius, lasts = float(pulses.radius[pulse]), float(pulses.peek("lasts")[pulse])
        pings.trail[index] = _extended(pings.trail[index], mark, _CLOSEST * radius, lasts)
    pulses.trail = take_rows(pings.trail, indices)


@native
def reach_over_trails(scene: Scene, pulses: Pulses, radii: Floats) -> None:
    """Make the radii wide enough to find the noses near any mark."""
    if (scents := scents_among(scene, pulses)) is None:
        return
    rows, radius, centre = indices_where(scents), float64s(radii), float32s(pulses.position)
    pulse_of = int64s(rows)
    for row in range(len(pulse_of)):
        pulse, furthest = pulse_of[row], 0.0
        marks = trail_of(pulses, pulse)
        mark = float64s(marks)
        x, y, z = centre[3 * pulse], centre[3 * pulse + 1], centre[3 * pulse + 2]
        for at in range(len(mark) // 4):
            furthest = max(furthest, distance_to(mark, at, x, y, z))
        radius[pulse] += furthest


def _extended(trail: Floats, mark: list[float], closest: float, lasts: float) -> Floats:
    marks = np.asarray(trail, np.float64).reshape(-1, 4)
    marks = marks[marks[:, 3] > mark[3] - lasts]
    last = len(marks) - 1
    if last > 0 and math.dist(marks[last, :3], marks[last - 1, :3]) <= closest:
        marks = marks[:last]
    return np.append(marks, mark)
