"""Everything that a host can tell the core. Each column is declared here and nowhere else.

A `Put` command states the whole row: it adds the id or replaces what the core had for it.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from .columns import Bools, Columns, Floats, Ints, Objects, column
from .ids import NO_ID
from .table import Identified

DEFAULT_CATEGORY = "default"
NO_BUDGET = -1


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


class PutForwards(Identified):
    """From `listener` to the ids in `targets`, in order. No types means all."""

    listener: Ints = column(np.int64, NO_ID)
    targets: Objects = column(object, ())
    types: Objects = column(object, ())
    shields: Bools = column(bool, False)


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


class MoveAnchors(Columns):
    """New positions, unasked or as the answer to `Locate`."""

    slot: Ints = column(np.int32)
    position: Floats = column(np.float32, width=3)


class Emit(Identified):
    """Pings for the next step to admit. A broadcast is not `placed`.

    `cause` is the ping whose responder emitted this one, and `echo` counts such emits in a row.
    """

    type: Ints = column(np.int64, NO_ID)
    source: Ints = column(np.int64, NO_ID)
    space: Ints = column(np.int64)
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
    cause: Ints = column(np.int64, NO_ID)
    echo: Ints = column(np.int64)


class ReshapePings(Identified):
    position: Floats = column(np.float32, width=3)
    radius: Floats = column(np.float32)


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


@dataclass(frozen=True, slots=True)
class Configure:
    seed: int = 0
    max_deliveries: int = 1_000_000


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


@dataclass(frozen=True, slots=True)
class AskAttenuation:
    ping: Emit
    point: tuple[float, float, float]
    listener_radius: float


@dataclass(frozen=True, slots=True)
class AskStats:
    pass
