"""What a save holds of the core's tables, and the command that loads it or resets the game.

The tables inherit these columns, and saves take their fields from them. So one more `saved` column
is all that it takes to save and load it, in both hosts.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from typing import Any

import numpy as np

from .clock import FOREVER, MAX_TIME
from .columns import Bools, Column, Columns, Floats, Identified, Ints, Objects, column
from .commands import Emit

AMOUNT = (0, 10**308)
COUNT = (0, 1 << 48)
DICE = (-(1 << 48), 1 << 48)
SHARE = (0, 1)
TIME = (-MAX_TIME, 2 * MAX_TIME)
TIME_OR_NEVER = (-MAX_TIME, 2**63 - 1)
PLAIN_URGENCY = 4.0
"""That of a pair that waits for rays, if it is no sight and no mind is aware of its source."""


class SavedColumn(Column):
    within: tuple[int, int] | None
    is_required: bool


def saved(
    dtype: type,
    within: tuple[int, int] | None = None,
    *,
    default: object = 0,
    width: int = 0,
    required: bool = False,
) -> Any:
    """A load refuses a number that isn't `within`. No new column can be `required`."""
    declared = SavedColumn(dtype, default, width)
    declared.within, declared.is_required = within, required
    return declared


def saved_value(default: float | str) -> Any:
    """A field of `Restore` that is the attribute of the same name of the core's `State`."""
    return field(default=default, metadata={"is_saved": True})


class SavedSchedule(Identified):
    """Times are in ticks, and `span` is the duration."""

    phase: Ints = saved(np.int32, (0, 3), required=True)
    count: Ints = saved(np.int64, COUNT, required=True)
    start: Ints = saved(np.int64, TIME, required=True)
    span: Ints = saved(np.int64, (0, FOREVER), required=True)
    due: Ints = saved(np.int64, TIME_OR_NEVER, required=True)
    queued_at: Ints = saved(np.int64, TIME)
    place_in_line: Ints = saved(np.int64, COUNT, required=True)
    dice: Ints = saved(np.int64, DICE, required=True)


class SavedPings(Emit, SavedSchedule):
    trail: Objects = column(object, ())


class SavedTraces(Identified):
    peak: Floats = saved(np.float64, SHARE, required=True)
    """The awareness at the last pulse or revision. It decays from there."""
    sensed_at: Ints = saved(np.int64, TIME, required=True)
    revised_after: Ints = saved(np.int64, TIME)
    """The time from `sensed_at` to the last revision, if there was one since."""
    was_noticed: Bools = saved(bool, default=False, required=True)


class SavedMindTraces(Identified):
    """In a `Restore`, their ids only count them, from 1."""

    mind: Ints = column(np.int64)
    source: Ints = column(np.int64)
    told_by: Ints = column(np.int64)
    raised_by: Objects = column(object, ())
    level: Floats = saved(np.float64, SHARE, required=True)
    """The awareness at the time `since`."""
    since: Ints = saved(np.int64, TIME, required=True)
    held_from: Ints = saved(np.int64, TIME, required=True)
    sensed_at: Ints = saved(np.int64, TIME, required=True)
    strength: Floats = saved(np.float64)
    is_noticed: Bools = saved(bool, default=False)
    position: Floats = saved(np.float32, width=3, required=True)
    velocity: Floats = saved(np.float32, width=3)
    moved_at: Ints = saved(np.int64, TIME)
    moved_by: Objects = saved(object, default="")
    search: Ints = saved(np.int64, COUNT)
    errand: Ints = saved(np.int32, (0, 5))
    goal: Floats = saved(np.float32, width=3)


class SavedSearches(Columns):
    id: Ints = saved(np.int64, COUNT, required=True)
    since: Ints = saved(np.int64, TIME, required=True)
    """When the target was at `start`."""
    ticks: Ints = saved(np.int64, (0, 1 << 32), required=True)
    """Its own, for which it has spread."""
    start: Floats = saved(np.float32, width=3, required=True)
    velocity: Floats = saved(np.float32, width=3)
    speed: Floats = saved(np.float64, AMOUNT, required=True)
    radius: Floats = saved(np.float64, AMOUNT, required=True)
    places: Objects = column(object, ())
    """For each in turn: x, y, z, and the chances that he is running there and lurking there."""


class SavedLooks(Columns):
    """Where listeners have been, oldest first."""

    time: Ints = column(np.int64)
    listener: Ints = column(np.int64)
    position: Floats = column(np.float32, width=3)
    facing: Floats = column(np.float32, width=3)


class SavedContacts(Columns):
    """The live pings that are arriving at minds."""

    trace: Ints = column(np.int64)
    ping: Ints = column(np.int64)
    listener: Ints = column(np.int64)
    count: Ints = saved(np.int64, COUNT, required=True)
    until: Ints = saved(np.int64, TIME_OR_NEVER, required=True)
    strength: Floats = saved(np.float64, AMOUNT, required=True)
    rate: Floats = saved(np.float64, AMOUNT)
    cap: Floats = saved(np.float64, SHARE, required=True)
    cause: Objects = saved(object, default="", required=True)
    leads: Bools = saved(bool, default=False)


class SavedByAnchor(Identified):
    """Of a table with an `anchor` column. `Restore` and the core's `Tables` give it one name."""


class SavedActivators(SavedByAnchor):
    state: Ints = saved(np.int32, (0, 5), required=True)
    seen_at: Ints = saved(np.int64, TIME, required=True)
    woken_until: Ints = saved(np.int64, TIME_OR_NEVER, required=True)


class SavedObservers(SavedByAnchor):
    """Only those that have a region."""

    centre: Floats = saved(np.float32, width=3, required=True)
    last_position: Floats = saved(np.float32, width=3, required=True)
    moved_at: Ints = saved(np.int64, TIME, required=True)


class SavedPairings(Columns):
    kind: Ints = column(np.int32)
    ping: Ints = column(np.int64)
    other: Ints = column(np.int64)
    # Of a pair that waits.
    urgency: Floats = column(np.float64, PLAIN_URGENCY)
    waited: Ints = column(np.int64)


class SavedDice(Identified):
    dice: Ints = column(np.int64)


@dataclass(frozen=True, slots=True)
class Restore:
    time: int
    seed: int
    ping_dice_offset: int
    responder_dice_offset: int
    turns: dict[str, int] = field(default_factory=dict)
    pings: SavedPings = field(default_factory=SavedPings)
    pairings: SavedPairings = field(default_factory=SavedPairings)
    responders: SavedDice = field(default_factory=SavedDice)
    traces: SavedTraces = field(default_factory=SavedTraces)
    activators: SavedActivators = field(default_factory=SavedActivators)
    observers: SavedObservers = field(default_factory=SavedObservers)
    ambient_light: float = saved_value(1.0)
    mind_traces: SavedMindTraces = field(default_factory=SavedMindTraces)
    contacts: SavedContacts = field(default_factory=SavedContacts)
    searches: SavedSearches = field(default_factory=SavedSearches)
    looks: SavedLooks = field(default_factory=SavedLooks)
    kept: Sequence[int] = ()
    """The ids of live pings that go on as they are, on the new clock."""
    afresh: bool = False
    """Whether what no save holds goes too: budgets, figures, history and warnings."""


VALUES = {each.name: each.default for each in fields(Restore) if each.metadata}
BY_ANCHOR = {
    each.name: type(rows)
    for each in fields(Restore)
    if callable(each.default_factory) and isinstance(rows := each.default_factory(), SavedByAnchor)
}


def saved_columns(kind: type[Columns]) -> dict[str, SavedColumn]:
    return {name: each for name, each in kind.declared.items() if isinstance(each, SavedColumn)}
