"""Everything that a host can tell the core. Each column is declared here and nowhere else.

A `Put` command states the whole row: it adds the id or replaces what the core had for it.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from .columns import Bools, Columns, Floats, Identified, Ints, Objects, column
from .enums import AiMode, Relation
from .ids import NO_ID

DEFAULT_CATEGORY = "default"
NO_BUDGET = -1
ALL_LAYERS = 0xFFFFFFFF
UPDATE_SLOTS = 4


class PutTypes(Identified):
    """Ping types. `lineage` holds the ids of the type and of all its bases."""

    name: Objects = column(object, "")
    lineage: Objects = column(object, ())


class PutAnchors(Identified):
    """Objects' identities. The core asks for a `polled` position whenever it needs it."""

    name: Objects = column(object, "")
    parent: Ints = column(np.int64, NO_ID)
    space: Ints = column(np.int64)
    position: Floats = column(np.float32, width=3)
    facing: Floats = column(np.float32, width=3)
    placed: Bools = column(bool, True)
    polled: Bools = column(bool, False)
    present: Bools = column(bool, True)


class PutListeners(Identified):
    """`body` is the anchor of the object that the listener belongs to. No categories means all."""

    name: Objects = column(object, "")
    anchor: Ints = column(np.int64, NO_ID)
    body: Ints = column(np.int64, NO_ID)
    radius: Floats = column(np.float32)
    enabled: Bools = column(bool, True)
    categories: Objects = column(object, ())
    is_2d: Bools = column(bool, False)
    mask: Ints = column(np.int64, ALL_LAYERS)
    team: Objects = column(object, "")
    max_range: Floats = column(np.float32, np.inf)
    cone_angle: Floats = column(np.float64, 360.0)


class PutResponders(Identified):
    """Within a listener, responders run by `rank`."""

    name: Objects = column(object, "")
    listener: Ints = column(np.int64, NO_ID)
    rank: Ints = column(np.int64)


class PutHandlers(Identified):
    """Within a responder, handlers run by `depth` in its class hierarchy, then by id."""

    responder: Ints = column(np.int64, NO_ID)
    type: Ints = column(np.int64, NO_ID)
    depth: Ints = column(np.int64)
    ancestors_only: Bools = column(bool, False)
    ignore_own: Bools = column(bool, False)
    min_attenuation: Floats = column(np.float64)
    by_chance: Bools = column(bool, False)
    sensitivity: Floats = column(np.float64, 1.0)
    relations: Ints = column(np.int32, Relation.ALL)
    wakes_for: Floats = column(np.float64)


class PutForwards(Identified):
    """From `listener` to the ids in `targets`, in order. No types means all."""

    listener: Ints = column(np.int64, NO_ID)
    targets: Objects = column(object, ())
    types: Objects = column(object, ())
    shields: Bools = column(bool, False)


class PutRooms(Identified):
    """Boxes, each given by its centre and the three vectors from there to its faces."""

    name: Objects = column(object, "")
    space: Ints = column(np.int64)
    centre: Floats = column(np.float32, width=3)
    half_x: Floats = column(np.float32, width=3)
    half_y: Floats = column(np.float32, width=3)
    half_z: Floats = column(np.float32, width=3)


class PutPortals(Identified):
    """Openings between two rooms. NO_ID is the outside."""

    name: Objects = column(object, "")
    space: Ints = column(np.int64)
    position: Floats = column(np.float32, width=3)
    room_a: Ints = column(np.int64, NO_ID)
    room_b: Ints = column(np.int64, NO_ID)
    openness: Floats = column(np.float64, 1.0)
    open_loss: Floats = column(np.float64)
    shut_loss: Floats = column(np.float64, 1.0)


class PutActivators(Identified):
    """`anchor` is where it is, and `body` the object whose components it wakes."""

    name: Objects = column(object, "")
    anchor: Ints = column(np.int64, NO_ID)
    body: Ints = column(np.int64, NO_ID)
    ai_mode: Ints = column(np.int32, AiMode.VISIBLE_OR_IN_RANGE)
    on_screen: Bools = column(bool, False)
    enabled: Bools = column(bool, True)


class PutObservers(Identified):
    """`grid` is what its region snaps to. A change of `teleports` moves the region at once."""

    anchor: Ints = column(np.int64, NO_ID)
    radius: Floats = column(np.float32)
    grid: Floats = column(np.float64)
    teleports: Ints = column(np.int64)
    enabled: Bools = column(bool, True)


class PutComponents(Identified):
    """Byte n of `conditions` is slot n's Condition, and bit n of `ignores_ai` is its flag."""

    name: Objects = column(object, "")
    anchor: Ints = column(np.int64, NO_ID)
    conditions: Ints = column(np.int64)
    ignores_ai: Ints = column(np.int32)
    pre_physics: Ints = column(np.int32)


class PutTraces(Identified):
    """What one memory holds of one source, with that memory's settings."""

    gain: Floats = column(np.float64, 1.0)
    decay: Floats = column(np.float64)
    threshold: Floats = column(np.float64)
    span: Floats = column(np.float64)


class RemoveAnchors(Identified):
    pass


class RemoveListeners(Identified):
    pass


class RemoveResponders(Identified):
    pass


class RemoveHandlers(Identified):
    pass


class RemoveForwards(Identified):
    pass


class RemoveRooms(Identified):
    pass


class RemovePortals(Identified):
    pass


class RemoveActivators(Identified):
    pass


class RemoveObservers(Identified):
    pass


class RemoveComponents(Identified):
    pass


class RemoveTraces(Identified):
    pass


class TurnAnchors(Columns):
    """New directions, unasked or ahead of the answer to `Locate`."""

    index: Ints = column(np.int32)
    facing: Floats = column(np.float32, width=3)


class MoveAnchors(Columns):
    """New positions, unasked or as the answer to `Locate`."""

    index: Ints = column(np.int32)
    position: Floats = column(np.float32, width=3)


class Emit(Identified):
    """Pings for the next step to admit. A broadcast is not `placed`.

    `cause` is the ping whose responder emitted this one, and `echo` counts such emits in a row.
    """

    type: Ints = column(np.int64, NO_ID)
    source: Ints = column(np.int64, NO_ID)
    space: Ints = column(np.int64)
    is_2d: Bools = column(bool, False)
    placed: Bools = column(bool, True)
    position: Floats = column(np.float32, width=3)
    radius: Floats = column(np.float32, 1.0)
    falloff: Ints = column(np.int32)
    delay: Floats = column(np.float64)
    duration: Floats = column(np.float64)
    interval: Floats = column(np.float64)
    follows_source: Bools = column(bool, False)
    category: Objects = column(object, DEFAULT_CATEGORY)
    priority: Ints = column(np.int64)
    merges: Bools = column(bool, False)
    layers: Ints = column(np.int64, 1)
    team: Objects = column(object, "")
    occluded: Bools = column(bool, False)
    wall_mask: Ints = column(np.int64, 1)
    through_portals: Bools = column(bool, False)
    cause: Ints = column(np.int64, NO_ID)
    echo: Ints = column(np.int64)


class ReshapePings(Identified):
    """With `source`, the pings get that source, and with `space` they move to that space."""

    position: Floats = column(np.float32, width=3)
    radius: Floats = column(np.float32)
    source: Ints = column(np.int64, NO_ID)
    space: Ints = column(np.int64)


class Cancel(Identified):
    pass


class Refuse(Columns):
    """Emits that the host turned away at the limit of live pings."""

    type: Ints = column(np.int64, NO_ID)
    category: Objects = column(object, DEFAULT_CATEGORY)
    echo: Ints = column(np.int64)
    count: Ints = column(np.int64, 1)


class Respond(Columns):
    """Responses other than NONE. `head` is the listener that began the chain."""

    ping: Ints = column(np.int64, NO_ID)
    responder: Ints = column(np.int64, NO_ID)
    head: Ints = column(np.int64, NO_ID)
    response: Ints = column(np.int32)


class RayResults(Columns):
    """The answer to `CastRays`. If it is short, the other pairs go on waiting."""

    transmission: Floats = column(np.float64)


class WallSpans(Columns):
    """Stretches of rays that lie in walls, as distances along them. Pieces of a wall share `wall`.

    One `is_own` if it is round an end of the ray, and is that actor's body or that portal's door.
    """

    ray: Ints = column(np.int32)
    wall: Ints = column(np.int64)
    enters: Floats = column(np.float64)
    leaves: Floats = column(np.float64)
    transmission: Floats = column(np.float64)
    is_own: Bools = column(bool, False)
    name: Objects = column(object, "")
    point: Floats = column(np.float32, width=3)


@dataclass(frozen=True, slots=True)
class RayHits:
    """The other answer to `CastRays`: what the first `cast` rays met."""

    cast: int
    spans: WallSpans


class Perceive(Identified):
    """Pulses that reached memories, by the id of the trace that each feeds."""

    attenuation: Floats = column(np.float64)


class ReviseTraces(Identified):
    """What the game has written into traces. A default leaves that field as it is."""

    awareness: Floats = column(np.float64, np.nan)
    is_noticed: Ints = column(np.int32, -1)


class Report(Columns):
    """For history: the Outcome of rows of the tables that have run, by the tables' numbers."""

    table: Ints = column(np.int64)
    row: Ints = column(np.int32)
    outcome: Ints = column(np.int32)


class DescribePings(Identified):
    """For history: the fields that a game has added to its pings, as a dict of text each."""

    payload: Objects = column(object, ())


@dataclass(frozen=True, slots=True)
class Configure:
    seed: int = 0
    max_deliveries: int = 1_000_000
    history: bool = False
    visibility_timeout: float = 5.0
    region_interval: float = 1.0


@dataclass(frozen=True, slots=True)
class SetRayBudget:
    rays: int


@dataclass(frozen=True, slots=True)
class SetBudget:
    """Cap the pulses of a step, in one category or, with none, overall."""

    pulses: int
    category: str | None = None


@dataclass(frozen=True, slots=True)
class Step:
    dt: float


@dataclass(frozen=True, slots=True)
class Send:
    """Plan one ping's direct delivery to a listener's chain or, with none, to every global one."""

    ping: Emit
    listener: int = NO_ID
    to_all: bool = False
    """To whoever a broadcast reaches, instead."""


@dataclass(frozen=True, slots=True)
class AskAttenuation:
    ping: Emit
    point: tuple[float, float, float]
    listener_radius: float


@dataclass(frozen=True, slots=True)
class Recollect:
    """After a step's table has run: bring the memories up to date."""


@dataclass(frozen=True, slots=True)
class AskPreview:
    ping: Emit


@dataclass(frozen=True, slots=True)
class AskExplanation:
    """Of the ping's latest pulse, or of its latest in the tables up to number `table`."""

    ping: int
    listener: int
    table: int | None = None


@dataclass(frozen=True, slots=True)
class AskWhyAwake:
    activator: int


@dataclass(frozen=True, slots=True)
class AskRegions:
    pass


@dataclass(frozen=True, slots=True)
class AskStats:
    pass
