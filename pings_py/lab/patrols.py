"""Who walks which patrol in a world, and moving them with all that they carry."""

import math
import warnings
from collections.abc import Iterable, Iterator, Sequence
from typing import cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..api.anchor import Anchor, anchor_entry
from ..api.errors import PingWarning
from ..api.eyes import Eyes
from ..api.lights import Light
from ..api.tables.anchors import AnchorEntry
from ..api.tables.host import Entry
from ..api.world import World, host_of, runner_of
from ..protocol import checks
from ..protocol.checks import ORIGIN, Point
from ..protocol.clock import to_seconds
from ..protocol.ids import INDEX_MASK
from ..protocol.lights import PutLights
from .poses import NO_MOVE, Move, Walk, moved, undo, walk_round
from .walls import LevelWalls


class Patrols:
    """Those of one world, which calls this before each step.

    Things are moved on from where they are, so what is added below a guard later goes with him too.
    """

    def __init__(self, world: World) -> None:
        self._host, self._walls = host_of(world), runner_of(world).occluder
        self._walks: dict[AnchorEntry, Walk] = {}
        self._made: dict[AnchorEntry, Move] = {}
        """How far each walker has moved from where the level had him."""
        self._start = 0.0
        """The patrols' time when the world's was 0."""
        self._known_until = math.inf

    def __call__(self, world_time: float) -> None:
        seconds = self._start + world_time
        self.pose(seconds)
        if seconds > self._known_until:
            self._known_until = math.inf
            self._warn_of_the_unknown(seconds)

    @property
    def walks(self) -> dict[AnchorEntry, Walk]:
        """Without those who have only been put somewhere."""
        return {x: walk for x, walk in self._walks.items() if x.id and walk.lead_in + walk.period}

    @property
    def longest(self) -> float:
        """The seconds after which each has gone once round his loop."""
        return max((walk.lead_in + walk.period for walk in self.walks.values()), default=0.0)

    def add(self, walker: AnchorEntry, walk: Walk) -> None:
        self._made.setdefault(walker, self._made_by(walker))
        self._walks[walker] = walk
        self._known_until = min(self._known_until, walk.known_until)

    def add_round(
        self, walker: AnchorEntry, points: Sequence[Point], speed: float, wait: float, is_2d: bool
    ) -> None:
        """In place of any that he has. He is at once where he would be by now."""
        eyes = [each for each in self._carried_by(walker) if isinstance(each.owner, Eyes)]
        facing = min(eyes, key=lambda each: each.id, default=walker).facing
        start = moved(undo(self._made_by(walker)), walker.position, facing)
        self.add(walker, walk_round(points, speed, wait, *start, is_2d))
        self._pose([each for each in walker.subtree() if each in self._walks], self._now())

    def put(self, anchor: AnchorEntry, position: Point) -> None:
        """Move a node as Godot does: with its children, lamps, colliders and the patrols below."""
        if (walk := self._walks.get(anchor)) and walk.lead_in + walk.period:
            raise ValueError(
                f"{anchor.key} is on a patrol, which would take him back. To have him stand "
                f"somewhere, call level.set_patrol({anchor.key!r}, [place])"
            )
        if walk or anchor.children or lights_on(anchor) or self._walls_of(anchor):
            above = self._move_at(anchor.parent, self._now()) if anchor.parent else NO_MOVE
            self.add_round(anchor, [moved(undo(above), position, ORIGIN)[0]], 1.0, 0.0, False)
        anchor.move(position)

    def take_over(self, other: "Patrols", start: float) -> None:
        """Those of the world that this one is a copy of. It warns of none: routes do that."""
        anchors = self._host.registry(AnchorEntry)
        for walker, walk in other._walks.items():
            if walker.id:
                own = anchors.named_by(walker.id & INDEX_MASK)
                self._walks[own], self._made[own] = walk, other._made[walker]
        self._start = start
        self.pose(start)

    def pose(self, seconds: float) -> None:
        """Put each walker, and all that he carries, where he is by then."""
        self._pose([each for each in self._walks if each.id], seconds)

    def track(self, anchor: Anchor, times: ArrayLike) -> NDArray[np.float64]:
        """The positions and the facings that any anchor has at those times, as (2, n, 3)."""
        entry = anchor_entry(anchor)
        start = moved(undo(self._made_by(entry)), entry.position, entry.facing)
        poses = [moved(self._move_at(entry, each), *start) for each in np.ravel(times).tolist()]
        return np.array(poses, np.float64).reshape(-1, 2, 3).swapaxes(0, 1)

    def _pose(self, walkers: Iterable[AnchorEntry], seconds: float) -> None:
        for walker in walkers:
            move, made = self._move_at(walker, seconds), self._made[walker]
            if move.tobytes() != made.tobytes():
                self._made[walker] = move
                _shift(self._carried_by(walker), move @ undo(made))
                if walls := self._walls_of(walker):
                    walls.move(walker.key or "", move[:3, 3].tolist(), move[:3, :3])

    def _now(self) -> float:
        return self._start + to_seconds(self._host.now)

    def _walls_of(self, anchor: AnchorEntry) -> LevelWalls | None:
        """None unless it has colliders. The key of a level's node is its path."""
        walls = self._walls
        return walls if isinstance(walls, LevelWalls) and walls.has(anchor.key or "") else None

    def _warn_of_the_unknown(self, seconds: float) -> None:
        for walker, walk in self.walks.items():
            if seconds > walk.known_until:
                warnings.warn(
                    f"{walker.key} was watched for {walk.known_until:g} s with no loop found, and "
                    "now stands still. Export with a longer watch, or call set_patrol for it",
                    PingWarning,
                    stacklevel=5,
                )
            else:
                self._known_until = min(self._known_until, walk.known_until)

    def _move_at(self, anchor: AnchorEntry, seconds: float) -> Move:
        move = NO_MOVE
        for each in anchor.lineage():
            if walk := self._walks.get(each):
                move = walk.move_at(seconds) @ move
        return move

    def _made_by(self, anchor: AnchorEntry) -> Move:
        return next((self._made[x] for x in anchor.lineage() if x in self._made), NO_MOVE)

    def _carried_by(self, walker: AnchorEntry) -> Iterator[AnchorEntry]:
        """He, and all below him that has no patrol of its own."""
        waiting = [walker]
        while waiting:
            yield (anchor := waiting.pop())
            waiting += (child for child in anchor.children if child not in self._walks)


def patrols_of(world: World) -> Patrols:
    runner = runner_of(world)
    if not isinstance(runner.before_step, Patrols):
        runner.before_step = Patrols(world)
    return runner.before_step


def carry(anchor: Anchor, position: Sequence[float]) -> None:
    """Put an anchor somewhere with all that lies below it, as Godot does a node."""
    move = NO_MOVE.copy()
    move[:3, 3] = np.subtract(position, anchor.position)
    _shift(anchor_entry(anchor).subtree(), move)
    anchor_entry(anchor).move(checks.point("position", position))


def hang(lights: Iterable[Light], bearer: AnchorEntry) -> None:
    """From now on they move, and are removed, with this anchor and no other."""
    own = {entry.owner: entry for entry in bearer.host.entries(PutLights)}

    def entry_of(field: str, light: object) -> Entry[Light]:
        if not (isinstance(light, Light) and light in own):
            raise checks.wrong_type(field, "one of this world's lights", light)
        return cast("Entry[Light]", own[light])

    for entry in checks.list_of("carries", lights, entry_of):
        for anchor in bearer.host.entries(AnchorEntry.put):
            anchor.attachments.pop(entry, None)
        bearer.attachments[entry] = None


def lights_on(anchor: AnchorEntry) -> list[Entry[Light]]:
    return [each for each in anchor.attachments if each.id and isinstance(each.owner, Light)]


def _shift(anchors: Iterator[AnchorEntry], move: Move) -> None:
    for anchor in anchors:
        if anchor.placed:
            position, facing = moved(move, anchor.position, anchor.facing)
            anchor.move(position)
            anchor.turn(facing)
        for light in (each.owner for each in lights_on(anchor)):
            position, facing = moved(move, light.position or ORIGIN, light.facing or ORIGIN)
            light.position = light.position and position
            light.facing = light.facing and facing
