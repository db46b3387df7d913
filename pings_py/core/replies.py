"""Everything that the core can answer."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from .columns import Bools, Columns, Floats, Ints, column
from .table import Identified

NO_LINK = -1


@dataclass(frozen=True, slots=True)
class Locate:
    """The core needs these anchors' positions, as a `MoveAnchors`, before it can go on."""

    slot: Ints


class Runs(Identified):
    """A table's pulses in order. Each has the rows up to `end`; after a `last` its ping ends."""

    end: Ints = column(np.int32)
    last: Bools = column(bool, False)


class Deliveries(Columns):
    """One row for each call of a handler. Handlers and listeners are given by slot."""

    handler: Ints = column(np.int32)
    head: Ints = column(np.int32)
    distance_squared: Floats = column(np.float64)
    attenuation: Floats = column(np.float64)
    is_global: Bools = column(bool, False)
    link: Ints = column(np.int32, NO_LINK)


class Links(Columns):
    """The forwards that a table crosses: who forwarded, and the link that had reached them."""

    forwarder: Ints = column(np.int32)
    before: Ints = column(np.int32, NO_LINK)


class Followed(Identified):
    position: Floats = column(np.float32, width=3)


@dataclass(slots=True)
class DeliveryTable:
    """The work of a step or a send: move `followed`, end `ended`, then run the rows."""

    time: int
    followed: Followed | None = None
    ended: Ints | None = None
    runs: Runs | None = None
    rows: Deliveries | None = None
    links: Links | None = None
    warnings: list[str] = field(default_factory=list)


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
    """What the engine holds now."""

    live_pings: int
    anchors: int
    listeners: int
    responders: int
    handlers: int
    forwards: int
    deliveries: int
    """The deliveries that the last step planned."""
    backlog: int
    """The waiting pulses of all categories."""
    categories: dict[str, CategoryStats]
