"""The questions of the gizmos and the overlay, which draw the answers as they are."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from .commands import Emit


@dataclass(frozen=True, slots=True)
class AskWays:
    """Of a sound in the step or preview that has just been planned.

    The answer has the points of each way, by the index of its listener, for the nearest `most`.
    """

    ping: int
    most: int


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
