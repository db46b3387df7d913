"""The questions of the gizmos, the overlay and heat maps, which draw the answers as they are."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from .columns import Floats
from .commands import Emit
from .ids import NO_ID


@dataclass(frozen=True, slots=True)
class AskWays:
    """Of a sound in the step or preview that has just been planned.

    The answer has the points of each way, by the index of its listener, for the nearest `most`.
    """

    ping: int
    most: int


@dataclass(frozen=True, slots=True)
class AskAudience:
    """For each listener's index: whether it takes pings of this type and category at all."""

    ping: Emit


@dataclass(frozen=True, slots=True)
class AskMisses:
    """Why some listeners, given by id, wouldn't get a ping. It asks what `AskPreview` does.

    The answer has, by the id of each that wouldn't, a few words and the whole sentence.
    """

    ping: Emit
    listeners: Sequence[int]


@dataclass(frozen=True, slots=True)
class AskArea:
    """A `Patch` of how loud a sound is, on its nearest `most` places. None if it is on no map."""

    ping: Emit
    most: int


@dataclass(frozen=True, slots=True)
class AskTrails:
    """A `Patch` of how fresh the scents' marks are, for `most` in all. None with none."""

    space: int
    most: int


@dataclass(frozen=True, slots=True)
class AskSearches:
    """A `Patch` of where lost targets can be, for the latest `most` searches. None with none."""

    space: int
    most: int


@dataclass(frozen=True, slots=True)
class AskPlaces:
    """Where one can walk. Like the next two, it gets None if the host can't cast its rays.

    The answer has each place's `position` and `storey`, the `cell`, the `lift` of the thief's
    origin and so of the positions above the floor, and pairs of places that are `neighbours`.
    """

    space: int = 0
    is_2d: bool = False
    cell: float = 0.0
    """0 stands for 0.5 m or 16 px, or for a tile if that is smaller."""
    thief: int = NO_ID
    mask: int = 1
    """The physics layers that he collides with."""
    seeds: Floats | None = None
    """Points that can be reached, besides where he and the listeners are."""
    with_neighbours: bool = False
    """Then the cell may come out smaller, and places off the lattice fill narrow ways."""
    radius: float = 0.0
    """How far he keeps from the walls, where no navigation mesh says."""


@dataclass(frozen=True, slots=True)
class AskSurvey:
    """Who would get a ping from each position, if its source stood there."""

    ping: Emit
    position: Floats
    is_watched: bool = False
    """Whether all eyes are taken to be watching him, so that their margins count."""


@dataclass(frozen=True, slots=True)
class AskHeat:
    """The same, summed up for each position. He is spotted at `stage`, or at a mind's first."""

    ping: Emit
    position: Floats
    stage: str = ""
