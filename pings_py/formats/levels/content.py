"""What a level file holds. A new field needs a default, which older files then have.

Places are in world space, and 2D lies in the plane z = 0. The scene's own world is space 0.
"""

from __future__ import annotations

from dataclasses import dataclass, field, fields
from typing import Any

import numpy as np

from ...core.state.snapshot import Snapshot
from ...protocol.columns import Bools, Columns, Floats, Ints, Objects, column
from ...protocol.commands import Emit
from ...protocol.ids import NO_ID
from ..colliders.rows import Colliders


class Nodes(Columns):
    """Those that have a place or a row, in tree order."""

    path: Objects = column(object, "")
    """From the scene's root, which is ".". That of a node outside the scene starts with "/root"."""
    anchor: Ints = column(np.int64, NO_ID)
    """NO_ID if the core has none for it."""
    placed: Bools = column(bool, True)
    position: Floats = column(np.float32, width=3)
    facing: Floats = column(np.float32, width=3)


@dataclass(slots=True)
class Patrol:
    """A node's timed poses, between which it moves evenly. What is below it goes with it.

    At `times[k]`, a point that the file has at `p` is at `positions[k] + turns[k] * (p - node's
    place in the file)`, and a direction `d` is `turns[k] * d`. The poses are those that it would
    have if no node above it moved, so a head on a walking guard is posed first, and then he is.
    """

    times: Floats
    """Rising, from 0."""
    positions: Floats
    turns: Floats
    """Unit quaternions as x, y, z, w. Neighbours are on the same side, so they can be blended."""
    loop_from: float = 0.0
    """The time that it goes back to at `times[-1]`. If it is that very time, the node stays."""
    is_cut_short: bool = False
    """It was still moving, with no loop found, when the watching ended."""


@dataclass(slots=True)
class PingType:
    id: int
    """That of its row in the core's table of types."""
    name: str
    script: str = ""
    """Its res path. Empty for an inner class or a type from Python."""
    parents: list[str] = field(default_factory=list)
    """The keys of all the types above it, nearest first. They come before it in the file."""
    built_in: dict[str, Any] = field(default_factory=dict)
    """The default of each of the fields that are columns of `Emit`."""
    own: dict[str, Any] = field(default_factory=dict)
    """The defaults of its other exported fields. A resource is its path, other objects are None."""


@dataclass(slots=True)
class Preset:
    type: str
    """A key of `ping_types`."""
    built_in: dict[str, Any] = field(default_factory=dict)
    own: dict[str, Any] = field(default_factory=dict)


@dataclass(slots=True)
class LevelContent:
    snapshot: Snapshot
    """The core's rows at time 0, with no live pings and no beliefs. Nothing in it is polled."""
    scene: str = ""
    """Its res path."""
    is_2d: bool = False
    nodes: Nodes = field(default_factory=Nodes)
    colliders: Colliders = field(default_factory=Colliders)
    paths_of_rows: dict[str, dict[int, str]] = field(default_factory=dict)
    """By a table's name, such as "lights", the node path of each row that has a node, by its id."""
    patrols: dict[str, Patrol] = field(default_factory=dict)
    """By node path, in tree order."""
    ping_types: dict[str, PingType] = field(default_factory=dict)
    """By key: the class_name, or else the script's path."""
    presets: dict[str, Preset] = field(default_factory=dict)
    """By res path, and by the node path of each emitter."""
    endless_pings: Emit = field(default_factory=Emit)
    """The live pings that never end, such as each visible body's sight."""
    own_of_endless_pings: list[dict[str, Any]] = field(default_factory=list)
    collision_masks: dict[int, int] = field(default_factory=dict)
    """By its anchor's id, the layers that stop each visible body that physics moves."""
    project: str = ""
    """The way from the file's folder to the game's. Empty if the file was written inside that."""
    sources: dict[str, str] = field(default_factory=dict)
    """The digest of each file that the scene is made from, by res path."""

    def check(self) -> None:
        """Raises ValueError if its parts don't fit together."""
        blank = LevelContent(self.snapshot)
        for name in (each.name for each in fields(self)):
            if not isinstance(getattr(self, name), type(getattr(blank, name))):
                raise ValueError(f"its {name} is of the wrong type")
        self.colliders.check()
        paths = set(self.nodes.path)
        for path, patrol in self.patrols.items():
            count = len(patrol.times)
            fits = (patrol.positions.shape, patrol.turns.shape) == ((count, 3), (count, 4))
            if not (count and fits and path in paths and 0 <= patrol.loop_from <= patrol.times[-1]):
                raise ValueError(f"the patrol of {path!r} makes no sense")
        named = [each.type for each in self.presets.values()]
        named += [key for each in self.ping_types.values() for key in each.parents]
        if missing := set(named) - self.ping_types.keys():
            raise ValueError(f"it lacks the ping type {min(missing)!r}")
