"""The commands that add, change and remove the things of a world, with the fields that users set.

A `Put` command states the whole row: it adds the id or replaces what the core had for it.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from . import checks
from .columns import Bools, Columns, Floats, Identified, Ints, Objects, column
from .constants import ALL_LAYERS
from .enums import AiMode, Condition, PrePhysics, RaySense, Relation
from .field import ANGLE, LAYERS, REDRAW, RELIST, SHARE, SIDES, Field, field, slider, unit
from .ids import NO_ID
from .lights import PutGlows, PutLights  # noqa: F401 - for REMOVED_BY
from .meshes import PutDoors, PutLinks, PutMeshes, PutPolygons  # noqa: F401 - for REMOVED_BY
from .minds import PutMinds, PutSenses  # noqa: F401 - for REMOVED_BY
from .noises import PutNoises  # noqa: F401 - for REMOVED_BY
from .sight import PutBodyPoints, PutEyes, PutVisibles  # noqa: F401
from .tiles import PutTiles  # noqa: F401 - for REMOVED_BY

_REACH: dict[str, Any] = {
    "export": slider(50, 0.01, "m"),
    "in_2d": {"export": slider(1000, 0.1, "px")},
    "then": REDRAW,
}


class PutTypes(Identified):
    """Ping types. `lineage` holds the ids of the type and of all its bases."""

    name: Objects = column(object, "")
    lineage: Objects = column(object, ())
    sense: Ints = column(np.int32, RaySense.PLAIN)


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
    """`body` is the anchor of the object that the listener belongs to."""

    name: Objects = column(object, "")
    anchor: Ints = column(np.int64, NO_ID)
    body: Ints = column(np.int64, NO_ID)
    is_2d: Bools = column(bool, False)
    radius: Floats = field(np.float32, 0.0, checks.radius, **_REACH)
    """It hears a pulse within this distance plus the ping's radius. At infinity it is global.
    Godot: A sphere shape directly under it overrides this. Scale doesn't affect it.
    """
    enabled: Bools = field(bool, True, checks.flag)
    """Turning it off acts at once, even in the middle of a step."""
    categories: Objects = field(object, (), checks.names)
    """The categories that it keeps to; with none it hears all.
    Godot: Assign a new array to change them.
    """
    cone_angle: Floats = field(np.float64, 360.0, checks.angle, ANGLE, group="Senses", then=REDRAW)
    """The full width, in degrees, of the cone in which it senses.
    Godot: The cone lies along its -Z axis.
    Python: The cone lies along `facing`.
    """
    max_range: Floats = field(
        np.float32, np.inf, checks.radius, group="Senses", godot_default=0.0, **_REACH
    )
    """It senses nothing from further away, however large the ping. 0 is no such limit."""
    team: Objects = field(object, "", checks.text, group="Senses")
    """Its side, which its object's pings are on too. Responders can choose friends or enemies."""
    mask: Ints = field(np.int64, ALL_LAYERS, checks.mask, LAYERS, group="Senses")
    """It hears only pings that are on one of these layers."""


class PutMembers(Identified):
    """Objects that are on a team, whether they have a listener or not."""

    anchor: Ints = column(np.int64, NO_ID)
    team: Objects = field(object, "", checks.text)
    """The side of its object. Responders and minds can choose friends or enemies."""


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
    wakes_for: Floats = field(np.float64, 0.0, checks.seconds_or_forever, slider(60, 0.01, "s"))
    """Each delivery keeps the listener's object awake for this many seconds.
    Godot: See `PingActivator3D`.
    """
    threaded = Field(False, checks.flag)
    """Runs the handlers on a thread pool. Each pulse counts as acknowledged.
    Godot: It is for slow work that touches no node, and applies to those given to `on()`.
    Godot: The step doesn't wait; leaving the tree does.
    """
    ancestors_only: Bools = field(bool, False, checks.flag, group="Filters")
    """Takes only pings whose source is the listener or one of its ancestors, as a gun reloads only
    for its holder.
    """
    ignore_own: Bools = field(bool, False, checks.flag, group="Filters")
    """Takes no pings whose source is the listener's body or lies below it.
    Python: A listener's body is its parent.
    """
    relations: Ints = field(
        np.int32, Relation.ALL, checks.member_of(Relation), SIDES, group="Filters"
    )
    """Takes only the pings of these sides."""
    min_attenuation: Floats = field(np.float64, 0.0, checks.share, SHARE, group="Filters")
    """Takes only pulses that arrive at least this strong."""
    by_chance: Bools = field(bool, False, checks.flag, group="Filters", then=RELIST)
    """Takes each pulse with a seeded probability of its attenuation times `sensitivity`."""
    sensitivity: Floats = field(
        np.float64, 1.0, checks.finite_amount, slider(4, 0.01), group="Filters"
    )
    """Above 1 it rarely misses a pulse; below 1 it misses even strong ones."""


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

    class Box:
        """What the hosts work those out from."""

        size = Field(
            (4.0, 3.0, 4.0),
            checks.size,
            unit("m"),
            then=REDRAW,
            in_2d={"export": unit("px"), "default": (256.0, 256.0)},
        )
        """The size of the box.
        Godot: It lies round the node's origin, and turns and scales with the node.
        """


class PutPortals(Identified):
    """Openings between two rooms. NO_ID is the outside."""

    name: Objects = column(object, "")
    space: Ints = column(np.int64)
    position: Floats = column(np.float32, width=3)
    room_a: Ints = column(np.int64, NO_ID)
    room_b: Ints = column(np.int64, NO_ID)
    openness: Floats = field(np.float64, 1.0, checks.share, SHARE)
    """From 0, shut, to 1, open. The loss lies that far from `shut_loss` towards `open_loss`.
    Godot: Animate it with the door.
    """
    open_loss: Floats = field(np.float64, 0.0, checks.share, SHARE)
    """The share of the signal that it takes when open."""
    shut_loss: Floats = field(np.float64, 1.0, checks.share, SHARE)
    """The share that it takes when shut. At 1 it is then no way at all."""


class PutActivators(Identified):
    """`anchor` is where it is, and `body` the object whose components it wakes."""

    name: Objects = column(object, "")
    anchor: Ints = column(np.int64, NO_ID)
    body: Ints = column(np.int64, NO_ID)
    ai_mode: Ints = field(np.int32, AiMode.VISIBLE_OR_IN_RANGE, checks.member_of(AiMode))
    """When the object's AI is active."""
    on_screen: Bools = column(bool, False)
    enabled: Bools = column(bool, True)


class PutObservers(Identified):
    """`grid` is what its region snaps to. A change of `teleports` moves the region at once."""

    anchor: Ints = column(np.int64, NO_ID)
    radius: Floats = field(
        np.float32,
        30.0,
        checks.radius,
        slider(200, 0.1, "m"),
        blank=0,
        then=REDRAW,
        in_2d={"export": slider(4000, 1, "px"), "default": 1000.0},
    )
    """The radius of the region.
    Godot: Scale doesn't affect it.
    """
    grid: Floats = column(np.float64)
    teleports: Ints = column(np.int64)
    enabled: Bools = field(bool, True, checks.flag)
    """Whether it has a region."""


class PutComponents(Identified):
    """Byte n of `conditions` is slot n's Condition, and bit n of `ignores_ai` is its flag."""

    name: Objects = column(object, "")
    anchor: Ints = column(np.int64, NO_ID)
    conditions: Ints = column(np.int64)
    ignores_ai: Ints = column(np.int32)
    pre_physics: Ints = field(np.int32, PrePhysics.NEVER, checks.member_of(PrePhysics))
    """When it gets a tick before the physics step. This is no vote."""

    class Slots:
        """How Godot shows `conditions`."""

        slot_0 = Field(Condition.NEVER, checks.member_of(Condition), group="Updates")
        """When slot 0 votes and is ticked."""
        slot_1 = Field(Condition.NEVER, checks.member_of(Condition), group="Updates")
        """When slot 1 votes and is ticked."""
        slot_2 = Field(Condition.NEVER, checks.member_of(Condition), group="Updates")
        """When slot 2 votes and is ticked."""
        slot_3 = Field(Condition.NEVER, checks.member_of(Condition), group="Updates")
        """When slot 3 votes and is ticked."""


class PutTraces(Identified):
    """What one memory holds of one source, with that memory's settings."""

    span: Floats = field(np.float64, 5.0, checks.seconds_or_forever, slider(60, 0.01, "s"), blank=0)
    """The seconds of silence after which a source is forgotten."""
    gain: Floats = field(np.float64, 1.0, checks.finite_amount, slider(4, 0.01))
    """Each pulse adds this, times its attenuation, to the awareness."""
    decay: Floats = field(np.float64, 0.2, checks.finite_amount, slider(4, 0.01, "/s"), blank=0)
    """What the awareness loses in a second."""
    threshold: Floats = field(np.float64, 0.0, checks.share, SHARE)
    """The awareness at which a source is noticed."""


REMOVED_BY: dict[type[Columns], type[Columns]] = {
    put: type(name.replace("Put", "Remove"), (Identified,), {})
    for name, put in list(globals().items())
    if name.startswith("Put") and put is not PutTypes
}
"""RemoveRooms for PutRooms, and so on. In the order above: a row follows those that it names."""
