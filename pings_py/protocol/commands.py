"""Everything that a host can tell the core. Each column is declared here or in entities.py."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from . import checks, settings
from .columns import Bools, Columns, Floats, Identified, Ints, Objects, column
from .constants import DEFAULT_CATEGORY
from .entities import *  # noqa: F403
from .enums import Falloff
from .field import LAYERS, RELIST, SHARE, argument, field, slider, unit
from .ids import NO_ID

_SECONDS = slider(10, 0.001, "s")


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
    cause: Ints = column(np.int64, NO_ID)
    echo: Ints = column(np.int64)

    # The fields of Ping, which the network numbers in this order.
    position: Floats = field(np.float32, checks.ORIGIN, checks.point, blank=0)
    """Where it is. If none is given, `emit` takes the position of a source that has one."""
    radius: Floats = field(np.float32, 1.0, checks.radius, slider(50, 0.01))
    """A listener hears a pulse within this distance plus its own radius.
    Godot: Scale doesn't affect it.
    """
    falloff: Ints = field(np.int32, Falloff.LINEAR, checks.member_of(Falloff))
    """How the signal weakens with distance."""
    delay: Floats = field(np.float64, 0.0, checks.seconds, _SECONDS, group="Timing")
    """The seconds from the step that admits the ping to its first pulse."""
    duration: Floats = field(np.float64, 0.0, checks.seconds_or_forever, unit("s"), group="Timing")
    """The seconds for which it pulses: 0 for a single pulse, infinity for ever."""
    interval: Floats = field(np.float64, 0.0, checks.seconds_or_forever, _SECONDS, group="Timing")
    """The seconds between pulses, or 0 for every step."""
    follows_source: Bools = field(bool, False, checks.flag)
    """Whether the ping moves with its source."""
    category: Objects = field(object, DEFAULT_CATEGORY, checks.name, group="Hub")
    """The queue that its pulses wait in when a budget holds them back."""
    priority: Ints = field(np.int64, 0, checks.whole, group="Hub")
    """Pulses of higher priority go first."""
    merges: Bools = field(bool, False, checks.flag, group="Hub")
    """Whether it replaces a waiting ping of the same type and source that also merges."""
    layers: Ints = field(np.int64, 1, checks.mask, LAYERS, group="Senses")
    """Only listeners whose `mask` has one of these layers hear it."""
    team: Objects = field(object, "", checks.text, group="Senses")
    """Whose side it is on. If empty, its source's."""
    occluded: Bools = field(bool, False, checks.flag, group="Senses", then=RELIST)
    """Whether walls muffle or block it.
    Godot: See `PingWall`.
    """
    wall_mask: Ints = field(np.int64, 1, checks.mask, "@export_flags_3d_physics", group="Senses")
    """Godot's physics layers, 3D or 2D, that are walls to it."""
    through_portals: Bools = field(bool, False, checks.flag, group="Senses")
    """Whether it reaches other rooms only by way of portals.
    Godot: See `PingRoom3D`.
    """
    goes_round: Bools = field(bool, False, checks.flag, of="Sound")
    """Whether, if it is `occluded`, it also goes round walls."""
    corner_loss: Floats = field(np.float64, 0.0, checks.share, SHARE, of="Sound")
    """The share that it loses in turning a right angle. A gentler turn takes less."""
    friends_only: Bools = field(bool, False, checks.flag, of="Report")
    """Whether only listeners on its own team get it, as by radio. Having no team counts as one."""
    lasts: Floats = field(
        np.float64, 60.0, checks.seconds_or_forever, slider(300, 0.1, "s"), of="Scent"
    )
    """The seconds in which a mark fades to nothing."""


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


class OpenPortals(Identified):
    """Portals of which nothing but the openness has changed."""

    openness: Floats = column(np.float64, 1.0)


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
    max_deliveries: int = settings.MAX_DELIVERIES.default
    history: bool = False
    visibility_timeout: float = settings.VISIBILITY_TIMEOUT.default
    region_interval: float = settings.REGION_INTERVAL.default
    layer_names: Sequence[str] = ()
    """From layer 1 on. One that has no name is empty."""


@dataclass(frozen=True, slots=True)
class SetRayBudget:
    """Caps the rays that a step casts for occluded pings. Pairs over the budget wait, oldest first.
    0 holds them all; -1 lifts the cap.
    """

    rays: int = argument(checks.budget)


@dataclass(frozen=True, slots=True)
class SetBudget:
    """Caps the pulses of a step, for one category or for all. 0 holds everything; -1 lifts the cap.
    Pulses over the budget wait, and are never dropped.
    """

    pulses: int = argument(checks.budget)
    category: str | None = argument(checks.name, default=None)


@dataclass(slots=True)  # A frozen one takes twice as long to make.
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
    """After a step's table has run, if a trace has changed or may have lapsed."""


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
