"""The commands that make minds and change them, and the one check of their senses and stages."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from . import checks
from .columns import Bools, Floats, Identified, Ints, Objects, column
from .constants import SAME_PLACE
from .enums import Relation
from .field import SHARE, SIDES, Field, field, slider, unit
from .ids import NO_ID

LEAST_LEVEL = 1e-6
"""No stage begins below this awareness."""


class PutMinds(Identified):
    """`anchor` is its actor: it ignores the pings from there down, and sleeps with its activator.

    Each of `stages` is a dict of a `Stage`. A mind that is put again keeps its traces.
    """

    name: Objects = column(object, "")
    anchor: Ints = column(np.int64, NO_ID)
    is_2d: Bools = column(bool, False)
    stages: Objects = column(object, ())
    decay: Floats = field(np.float64, 0.1, checks.finite_amount, slider(1, 0.01, "/s"))
    """What the awareness loses in a second, once its stage's hold is over."""
    same_place: Floats = field(
        np.float64, SAME_PLACE, checks.amount, slider(10, 0.1), godot_default=0.0
    )
    """Noises with no source that are this near to each other share a trace.
    Godot: 0 stands for 2 m, or 64 px.
    """
    search_speed: Floats = field(
        np.float64, 4.0, checks.finite_amount, slider(10, 0.1, "/s"), godot_default=0.0
    )
    """How fast it takes a lost target to run. Its search points are a second's run apart.
    Godot: 0 stands for 4 m, or 128 px.
    """
    search_radius: Floats = field(
        np.float64, 24.0, checks.finite_amount, slider(100, 0.1), godot_default=0.0
    )
    """How far from the last known position it searches, along the way.
    Godot: 0 stands for 24 m, or 768 px.
    """

    class Stage:
        name = Field("", checks.text)
        """What the mind's signal and traces call it."""
        at = Field(1.0, checks.share, SHARE)
        """The awareness at which it begins."""
        hold = Field(0.0, checks.seconds_or_forever, slider(60, 0.1, "s"))
        """The seconds for which awareness stays as it is, after a stimulus or after falling to this
        stage.
        """
        report_radius = Field(0.0, checks.radius, unit("m or px"))
        """How far the mind reports a trace that rises to this stage: 0 not at all, infinity by
        radio.
        """
        report_occluded = Field(False, checks.flag)
        """Whether walls muffle or block that shout."""


class PutSenses(Identified):
    """A handler whose deliveries go to a mind, and never to the host.

    A mind has a responder on each of its listeners, with such a handler for each sense. The handler
    has `ignore_own`, and the sense's `relations` unless its type is a report.
    """

    handler: Ints = column(np.int64, NO_ID)
    mind: Ints = column(np.int64, NO_ID)
    rate: Floats = field(np.float64, 0.0, checks.finite_amount, slider(4, 0.01, "/s"))
    """It adds this a second, times the strength, while a lasting ping keeps arriving."""
    gain: Floats = field(np.float64, 0.0, checks.finite_amount, slider(1, 0.01))
    """It adds this for each pulse, times the strength. A report lifts the awareness to this share
    of the teller's.
    """
    cap: Floats = field(np.float64, 1.0, checks.share, SHARE)
    """It lifts the awareness no further than this. At 0 the mind ignores the type."""
    relations: Ints = field(
        np.int32, Relation.ENEMIES | Relation.NEUTRALS, checks.member_of(Relation), SIDES
    )
    """It takes only the pings of these sides, or the reports about them."""


class DescribeReports(Identified):
    """What these pings say. It comes with their emit, send or load, ahead of their first step.

    `about` is an anchor. The times are in seconds, and one below 0 stands for now.
    """

    about: Ints = column(np.int64, NO_ID)
    last_position: Floats = column(np.float32, width=3)
    velocity: Floats = column(np.float32, width=3)
    awareness: Floats = column(np.float64, 1.0)
    sensed_time: Floats = column(np.float64, -1.0)
    told_time: Floats = column(np.float64, -1.0)


@dataclass(frozen=True, slots=True)
class ReviseMind:
    """What the game does to a `trace`, or else to that of a `source`. Answered as `TakeChanges` is.

    A `change` above 0 is a stimulus, which makes the trace if need be. None leaves a field alone.
    """

    mind: int
    trace: int = NO_ID
    source: int = NO_ID
    change: float = 0.0
    awareness: float | None = None
    position: Sequence[float] | None = None
    strength: float | None = None
    is_noticed: bool | None = None


@dataclass(frozen=True, slots=True)
class ClearMind:
    """Answered as `TakeChanges` is."""

    mind: int


@dataclass(frozen=True, slots=True)
class SearchFor:
    """Answered by `SearchPoints`, after any questions that a step might ask."""

    trace: int
    count: int = 1


@dataclass(frozen=True, slots=True)
class TakeChanges:
    """Answered by the `TraceChanges` that the next table would bring, or by None."""


@dataclass(frozen=True, slots=True)
class AskTraces:
    """Answered by the `TraceStates` of one mind or of all: by mind, and the strongest first."""

    mind: int = NO_ID


@dataclass(frozen=True, slots=True)
class AskRaisedBy:
    """Answered by a dict of what each ping type has added to a trace, the most first."""

    trace: int


@dataclass(frozen=True, slots=True)
class AskWhyAware:
    """Answered by a mind's traces as text."""

    mind: int


@dataclass(frozen=True, slots=True)
class AskMindProblems:
    """Answered by `problems_of`."""

    senses: Sequence[Mapping[str, Any]] = ()
    stages: Sequence[Mapping[str, Any]] = ()


def problems_of(mind: AskMindProblems) -> list[str]:
    """What is wrong with a mind whose every number is good by itself, and what to do.

    A sense has its numbers, `is_report`, and its type's `name` and `key`: empty for no ping type.
    """
    return [*_problems_of_senses(mind.senses), *_problems_of_stages(mind.stages)]


def _problems_of_senses(senses: Sequence[Mapping[str, Any]]) -> Iterator[str]:
    keys = set()
    for sense in senses:
        which, rate, gain = f"The sense of {sense['name']}", sense["rate"], sense["gain"]
        if not sense["key"]:
            yield "A sense has no known ping type. Give it Ping, or a type that extends Ping."
        elif sense["key"] in keys:
            yield f"There are two senses of {sense['name']}. Remove one, or give it a subtype."
        elif rate and gain:
            yield (
                f"{which} has both a rate and a gain. Keep the rate for a ping that lasts, such as "
                "sight, or the gain for a single one, such as a footstep."
            )
        elif sense["is_report"] and (rate or gain > 1):
            yield f"{which} needs a gain of at most 1, and no rate: the share that it believes."
        elif not (rate or gain) and sense["cap"]:
            yield (
                f"{which} has neither a rate nor a gain. Give it a rate for a ping that lasts, a "
                "gain for a single one, or a cap of 0 to ignore the type."
            )
        keys.add(sense["key"])


def _problems_of_stages(stages: Sequence[Mapping[str, Any]]) -> Iterator[str]:
    names = set()
    for stage in stages:
        if not stage["name"]:
            yield 'A stage has no name. Give it one, such as "suspicious"; "" stands for no stage.'
        elif stage["name"] in names:
            yield f'Two stages are called "{stage["name"]}". Rename one.'
        elif stage["at"] < LEAST_LEVEL:
            yield f'The stage "{stage["name"]}" begins at 0, where a mind is in none. Raise its at.'
        names.add(stage["name"])
    for lower, upper in pairwise(stages):
        if not lower["at"] < upper["at"]:
            yield (
                f'The stage "{upper["name"]}" (at {upper["at"]:g}) must begin above '
                f'"{lower["name"]}" (at {lower["at"]:g}). List the stages from lowest to highest.'
            )
