"""What is asked of any map of open space: the loudest ways from one sound to some ears."""

import math
from typing import NamedTuple

import numpy as np

from ....protocol.checks import Point
from ....protocol.columns import Bools, Floats, Ints
from ....protocol.typed import (
    Bool,
    Flags,
    Float64s,
    Int,
    Int64s,
    flags,
    float64s,
    int64s,
    native,
    sqrt,
)
from ..falloff import attenuate
from ..rooms.ways import AS_LOUD

_AS_LOUD: float = AS_LOUD
_INFINITY: float = math.inf


class Loss(NamedTuple):
    what: str
    """Such as a door's name."""
    point: Point
    share: float
    """What it lets pass."""


class Route(NamedTuple):
    """One way in full, from the sound onwards. Its ends are not among the corners."""

    corners: list[Point]
    losses: list[Loss]
    """All but those of turning, which follow from the corners."""


@native
class Ways:
    """The question, and the best answers so far. Each map may better them, by `offer`."""

    space: Int
    x: float
    y: float
    z: float
    falloff: Int
    corner_loss: float
    wall_mask: Int
    sounds: Int
    """How many it stands for: more than one if it is asked backwards, from an ear."""

    count: Int
    """Of the ears. The views below may be longer."""
    ear: Float64s
    """Three numbers for each, as in `origin`."""
    reach: Float64s
    """No way to it may be longer. It may be infinite."""

    length: Float64s
    transmission: Float64s
    """0 while there is no way."""
    loudness: Float64s
    """Below 0 while there is no way."""
    origin: Float64s
    """The last corner, or the sound's own place."""
    is_mapped: Flags
    """A map sets it for each ear that it knows about, whether or not it finds a way."""
    needs_no_ray: Flags
    """A map sets it if it will find a way at least as loud as any ray could show."""
    row: Int64s
    """Its pair."""
    routes: dict[int, Route] | None
    """If not None, a map puts here, by ear, the route of each way that `offer` takes."""
    obstacles: list[Loss]
    """Then it may also put here what stops the straight way."""

    _arrays: tuple[Floats | Bools | Ints, ...]

    def __init__(self, most_ears: Int) -> None:
        ear, origin = np.empty((2, 3 * most_ears), np.float64)
        numbers, marks = np.empty((4, most_ears), np.float64), np.empty((2, most_ears), bool)
        (reach, length, transmission, loudness), (is_mapped, needs_no_ray) = numbers, marks
        row = np.empty(most_ears, np.int64)
        self._arrays = ear, numbers, marks, row
        self.ear = float64s(ear)
        self.origin = float64s(origin)
        self.reach = float64s(reach)
        self.length = float64s(length)
        self.transmission = float64s(transmission)
        self.loudness = float64s(loudness)
        self.row = int64s(row)
        self.needs_no_ray = flags(needs_no_ray)
        self.is_mapped = flags(is_mapped)
        self.space = self.falloff = self.wall_mask = self.count = 0
        self.x = self.y = self.z = self.corner_loss = 0.0
        self.routes, self.obstacles, self.sounds = None, [], 1

    @native
    def add_ear(self, row: Int, x: float, y: float, z: float, reach: float) -> None:
        ear = self.count
        self.count += 1
        self.ear[3 * ear], self.ear[3 * ear + 1], self.ear[3 * ear + 2] = x, y, z
        self.reach[ear], self.length[ear], self.transmission[ear] = reach, _INFINITY, 0.0
        self.row[ear], self.loudness[ear] = row, -1.0
        self.is_mapped[ear] = self.needs_no_ray[ear] = False

    @native
    def straight(self, ear: Int) -> float:
        """The distance to it, summed as discovery.py sums it."""
        x, y = self.ear[3 * ear] - self.x, self.ear[3 * ear + 1] - self.y
        z = self.ear[3 * ear + 2] - self.z
        return sqrt(x * x + y * y + z * z)

    @native
    def loudness_of(self, ear: Int, length: float, transmission: float) -> float:
        """Below 0 if that is no way at all."""
        if not (length <= self.reach[ear] and transmission > 0):
            return -1.0
        # A curve may round to just under 0 at its end.
        return max(attenuate(length, self.reach[ear], self.falloff), 0.0) * transmission

    @native
    def is_better(self, ear: Int, length: float, transmission: float) -> Bool:
        """Than the best so far. Of two ways that are as loud, the shorter is."""
        loudness, best = self.loudness_of(ear, length, transmission), self.loudness[ear]
        if loudness < 0 or loudness * _AS_LOUD < best:
            return False
        return loudness > best * _AS_LOUD or length * _AS_LOUD < self.length[ear]

    @native
    def offer(
        self, ear: Int, length: float, transmission: float, x: float, y: float, z: float
    ) -> Bool:
        """Takes a way, with its last corner, if it is better. Its transmission has every loss."""
        if not self.is_better(ear, length, transmission):
            return False
        self.length[ear], self.transmission[ear] = length, transmission
        self.loudness[ear] = self.loudness_of(ear, length, transmission)
        self.origin[3 * ear], self.origin[3 * ear + 1], self.origin[3 * ear + 2] = x, y, z
        return True


@native
def left_after_turn(corner_loss: float, cosine: float) -> float:
    """The share that is left after a turn. A right angle takes `corner_loss`, and 45° about half.

    It has no angle or power in it, which platforms would round differently.
    """
    return max(1 - corner_loss * sqrt(max(1 - cosine, 0.0)), 0.0)
