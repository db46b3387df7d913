"""Everything that the core can answer."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from .columns import Bools, Columns, Floats, Identified, Ints, column
from .enums import RaySense
from .ids import NO_ID
from .mind_replies import TraceChanges

NO_LINK = -1
NO_LISTENER = -1


@dataclass(frozen=True, slots=True)
class Locate:
    """The core needs these anchors' positions, as a `MoveAnchors`, before it can go on."""

    index: Ints
    facing_index: Ints | None = None
    """Those whose direction it needs too, as a `TurnAnchors` ahead of the positions."""

    @classmethod
    def of(cls, indices: Ints, facing_indices: Ints) -> Locate | None:
        if not len(indices):
            return None
        facing = facing_indices.astype(np.int32) if len(facing_indices) else None
        return cls(indices.astype(np.int32), facing)


@dataclass(frozen=True, slots=True)
class ReadLights:
    """The lamps at these indices are near some points. Answered by `LightsRead`."""

    index: Ints


class CastRays(Columns):
    """Answered by `RayHits` or `RayResults`. `source` is an anchor's id, `listener` an index."""

    start: Floats = column(np.float32, width=3)
    end: Floats = column(np.float32, width=3)
    space: Ints = column(np.int64)
    mask: Ints = column(np.int64)
    source: Ints = column(np.int64)
    listener: Ints = column(np.int32, NO_LISTENER)
    sense: Ints = column(np.int32, RaySense.PLAIN)
    light: Ints = column(np.int64, NO_ID)
    """The id of the lamp that it ends at, whose own lantern is no wall to it."""
    from_portal: Bools = column(bool, False)
    """Then the door that it starts in is no wall to it: the portal's loss stands for that."""


class Runs(Identified):
    """A table's pulses in order. Each has the rows up to `end`; after a `last` its ping ends."""

    end: Ints = column(np.int32)
    last: Bools = column(bool, False)


class Deliveries(Columns):
    """One row for each call of a handler. Handlers and listeners are given by index."""

    handler: Ints = column(np.int32)
    head: Ints = column(np.int32)
    distance_squared: Floats = column(np.float64)
    attenuation: Floats = column(np.float64)
    is_global: Bools = column(bool, False)
    link: Ints = column(np.int32, NO_LINK)
    origin: Floats = column(np.float32, width=3)
    """Where the pulse seems to come from. Left out if that is always the ping's position."""


class Links(Columns):
    """The forwards that a table crosses: who forwarded, and the link that had reached them."""

    forwarder: Ints = column(np.int32)
    before: Ints = column(np.int32, NO_LINK)


class Followed(Identified):
    position: Floats = column(np.float32, width=3)


class Activations(Columns):
    """The activators whose situation has changed."""

    index: Ints = column(np.int32)
    active: Bools = column(bool, False)
    ai_active: Bools = column(bool, False)
    reason: Ints = column(np.int32)


class Votes(Columns):
    """The components whose flags have changed: one bit for each update slot, then those below."""

    index: Ints = column(np.int32)
    flags: Ints = column(np.int32)


SLOT_FLAGS = 0b1111
PRE_PHYSICS_FLAG = 1 << 4
ACTIVE_FLAG = 1 << 5
AI_ACTIVE_FLAG = 1 << 6


@dataclass(slots=True)
class Recollection:
    """The traces that have changed or lapsed since the last, oldest first.

    Until one changes again, its awareness falls from `peak`, at `peaked_at`, by `decay` a second.
    """

    id: Ints
    peak: Floats
    peaked_at: Ints
    decay: Floats
    events: list[list[int]] = field(default_factory=list)
    """Each is an id, and whether that trace has lapsed; if not, it has been noticed."""
    next_lapse: int = 0
    """While no trace changes, a `Recollect` before this time would bring nothing."""


class Preview(Columns):
    """The listeners that would get a pulse, in order, by index. `forwarder` is -1 for none."""

    listener: Ints = column(np.int32)
    distance_squared: Floats = column(np.float64)
    attenuation: Floats = column(np.float64)
    origin: Floats = column(np.float32, width=3)
    forwarder: Ints = column(np.int32, -1)


@dataclass(frozen=True, slots=True)
class Patch:
    """Shaded triangles."""

    points: Floats
    shades: Floats
    """Two numbers for each point: its level, up to 1, and one that is 0 at the edge of a reach.

    Both run evenly across a triangle, which is drawn where both are above 0.
    """
    triangles: Ints
    """Three indices of points for each."""
    is_cut: bool = False
    """Whether there was more than had been asked for."""


class Regions(Columns):
    """Where the observers' regions are now."""

    centre: Floats = column(np.float32, width=3)
    radius: Floats = column(np.float32)
    space: Ints = column(np.int64)


@dataclass(frozen=True, slots=True)
class Explanation:
    """Why a listener did or didn't get a pulse. `str()` gives it as a sentence."""

    delivered: bool
    """Whether any of the listener's handlers was called."""
    reason: str
    """`"delivered"`, or the name of what decided, such as `"range"` or `"acknowledged"`."""
    text: str
    """The same as a sentence."""
    margin: float | None = None
    """By how much a measured gate passed (above 0) or failed (below 0), in that gate's unit."""

    def __str__(self) -> str:
        return self.text


@dataclass(slots=True)
class DeliveryTable:
    """The work of a step or a send, in the order of its fields."""

    time: int
    number: int | None = None
    """Given if history wants a `Report` of this table."""
    activations: Activations | None = None
    votes: Votes | None = None
    followed: Followed | None = None
    ended: Ints | None = None
    runs: Runs | None = None
    rows: Deliveries | None = None
    links: Links | None = None
    warnings: list[str] = field(default_factory=list)
    trace_changes: TraceChanges | None = None
    """A host takes these in ahead of the rest, and fires their signals after it."""


@dataclass(frozen=True, slots=True)
class CategoryStats:
    """The state of one category's queue."""

    depth: int = 0
    """Pulses that are due and wait for a budget."""
    longest_wait: float = 0.0
    """The most seconds that a pulse has been held back, counting those that still wait."""
    refusals: int = 0
    """Emits turned away at the limit of live pings."""
    budget: int = -1
    """The category's own budget, or -1."""


@dataclass(frozen=True, slots=True)
class Stats:
    """How many of each thing the engine holds now."""

    live_pings: int
    anchors: int
    listeners: int
    responders: int
    handlers: int
    forwards: int
    components: int
    activators: int
    awake: int
    """The activators that are active."""
    deliveries: int
    """The deliveries that the last step planned."""
    waiting_rays: int
    """The rays that wait for a budget."""
    backlog: int
    """The waiting pulses of all categories."""
    categories: dict[str, CategoryStats]
    """Each category's queue, by its name."""
