"""A level: its one world, and the ways to what is in it."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence, Sized
from pathlib import Path
from typing import Any, TypeAlias, cast

from ..api.anchor import Anchor, anchor_entry, member
from ..api.lights import Light
from ..api.listener import Listener
from ..api.meshes import Door
from ..api.minds.mind import Mind, entry_of
from ..api.ping import Ping
from ..api.rooms import Portal, Room
from ..api.sight import Visible
from ..api.world import World, host_of, runner_of
from ..formats.levels.content import LevelContent
from ..formats.levels.file import LevelError, read
from ..protocol import checks
from .drawing.plan import Parts
from .drawing.saving import save_picture
from .heat.heat_map import HeatMap
from .heat.making import Mapper
from .heat.moments import Subject
from .loading import anchor_paths, world_in
from .names import Names, listed, the_one, unknown
from .patrols import hang, patrols_of
from .progress import Progress
from .routes.planning import RouteFinder, Stop
from .routes.route import Route
from .walls import LevelWalls
from .worlds.copying import minds_of
from .worlds.doors import ColliderDoors
from .worlds.ping_types import OURS, classes_of, make_ping

Place: TypeAlias = str | Sequence[float]
"""A node's path, or a point. In 2D, x and y are enough."""


class Level:
    """A scene's walls, lamps, guards and patrols, with no Godot."""

    def __init__(self, world: World, *, name: str = "level", is_2d: bool = False) -> None:
        """Wrap a world that was built in Python. A 2D one lies along x and y."""
        if not isinstance(world, World):
            raise checks.wrong_type("world", "a World; for a file, call Level.load", world)
        self.name: str = checks.name("name", name)
        """What messages and pictures call it: the file's name, without its ending."""
        self.is_2d: bool = checks.flag("is_2d", is_2d)
        """Whether it lies in the plane z = 0, in pixels."""
        self._world = world
        self._content: LevelContent | None = None
        self._types = OURS
        self._places: dict[str, checks.Point] = {}
        self._names = Names(host_of(world), {}, {})
        self._colliders: ColliderDoors | None = None

    def __repr__(self) -> str:
        return f"<Level {self.name}>"

    @classmethod
    def load(cls, path: str | os.PathLike[str], *, allow_stale: bool = False) -> Level:
        """Read a level file. A damaged one raises `LevelError`, as does one whose scene has changed
        since, unless that is allowed.
        """
        content = read(path, allow_stale=allow_stale)
        try:
            types = classes_of(content.ping_types)
            world = world_in(content, types)
        except (LookupError, TypeError, ValueError) as error:
            raise LevelError(f"{path} is damaged ({error!r:.200}); export it again") from error
        level = cls(world, name=Path(path).stem, is_2d=content.is_2d)
        level._content, level._types = content, types
        level._names = Names(host_of(world), anchor_paths(content), content.paths_of_rows)
        doors = content.paths_of_rows.get("doors", {}).values()
        level._colliders = ColliderDoors(cast("LevelWalls", runner_of(world).occluder), doors)
        placed = content.nodes.keep(content.nodes.placed).to_rows("path", "position")
        level._places = {node["path"]: tuple(node["position"]) for node in placed}
        return level

    def world(self) -> World:
        """Its one world, the same on each call. As that is stepped, the guards patrol."""
        return self._world

    def listener(self, path: str) -> Listener:
        """The listener or the eyes at a node path from the scene's root, or the only one below."""
        return cast("Listener", self._names.find(Listener, "listener", path))

    def mind(self, path: str) -> Mind:
        """A mind, by its own path or its character's."""
        return cast("Mind", self._names.find(Mind, "mind", path))

    def visible(self, path: str) -> Visible:
        """A body that can be seen, by the path of its object, such as the player."""
        return cast("Visible", self._names.find(Visible, "visible body", path))

    def light(self, path: str) -> Light:
        """A lamp, by the path of its `PingLight` or of a node above only that one."""
        return cast("Light", self._names.find(Light, "light", path))

    def door(self, path: str) -> Door:
        """A door or any other collider, by its body's path. A `transmission` of 1 opens it."""
        if self._colliders and not self._names.at_or_below(checks.name("path", path), Door):
            paths = self._colliders.paths()
            if below := [each for each in paths if f"{each}/".startswith(f"{path}/")]:
                return self._colliders.at(the_one("collider", path, below))
            raise unknown("door or collider", path, [*dict(self._names.things(Door)), *paths])
        return cast("Door", self._names.find(Door, "door", path))

    def node(self, path: str) -> Any:
        """What stands for any other node: an `Anchor` of some kind, a `Room` or a `Portal`."""
        return self._names.find((Anchor, Room, Portal), "anchor, room or portal", path)

    def place(self, place: Place) -> checks.Point:
        """Where a node is, such as a marker. A point is given back, in 2D with a z of 0."""
        if not isinstance(place, str):
            is_pair = self.is_2d and isinstance(place, Sized) and len(place) == 2
            return checks.point("place", (*place, 0) if is_pair else place)
        anchor = self._names.at_or_below(place, Anchor).get(place)
        if anchor and anchor_entry(anchor).placed:
            return cast("checks.Point", anchor.position)
        if place not in self._places:
            added = [x for x, each in self._names.things(Anchor) if anchor_entry(each).placed]
            raise unknown("node with a place", place, {*self._places, *added})
        return self._places[place]

    def ping_type(self, name: str) -> type[Any]:
        """A subclass of `Ping` with the type's fields and defaults, by its `class_name` or path."""
        described = self._content.ping_types.items() if self._content else ()
        keys = {name: key for key, each in described for name in (each.name, each.script)}
        key = name if checks.name("name", name) in self._types else keys.get(name)
        if key is None:
            raise unknown("ping type", name, self._types)
        return self._types[key]

    def preset(self, path: str) -> Ping:
        """A new ping with a preset's values, by its res path or by the path of its emitter."""
        presets = self._content.presets if self._content else {}
        if not (found := presets.get(checks.name("path", path))):
            raise unknown("preset", path, presets)
        return make_ping(self._types[found.type], found.built_in, found.own)

    def set_patrol(
        self,
        guard: Anchor | str,
        points: Iterable[Place],
        speed: float = 1.0,
        *,
        wait: float = 0.0,
        carries: Iterable[Light] = (),
    ) -> None:
        """Have a guard walk from point to point and back to the first, looking where he goes.

        He stops at each for `wait` seconds, and stands still if there is only one. What is below
        him goes with him, and so do the lights that he `carries`.
        """
        host = host_of(self._world)
        walker = member(host, "guard", self.node(guard) if isinstance(guard, str) else guard)
        if not (places := checks.list_of("points", points, lambda _, each: self.place(each))):
            raise ValueError("points must have at least one place")
        if not checks.finite_amount("speed", speed):
            raise ValueError("speed must be above 0; to have him stand, give one point")
        wait = checks.seconds("wait", wait)
        hang(carries, walker)
        patrols_of(self._world).add_round(walker, places, speed, wait, self.is_2d)

    def noise_map(
        self,
        noise: Ping,
        *,
        thief: Visible | str | None = None,
        at: float = 0.0,
        worst: bool = False,
        every: float = 0.5,
        cell: float | None = None,
        progress: Progress | None = None,
    ) -> HeatMap:
        """How well the noise is heard if the thief makes it at each place, `cell` apart.

        The guards stand as `at` seconds into their patrols. With `worst`, each place has its worst
        over a whole round, looked at `every` so many seconds. `progress(done, total)` is called
        now and then.
        """
        mapper = Mapper(self._subject(thief), at, worst, every, cell, progress)
        return mapper.of_noise(noise)

    def sight_map(
        self,
        *,
        stage: str | None = None,
        thief: Visible | str | None = None,
        at: float = 0.0,
        worst: bool = False,
        every: float = 0.5,
        cell: float | None = None,
        progress: Progress | None = None,
    ) -> HeatMap:
        """The seconds for which the thief can stand at each place before a mind is in that stage,
        or by default in its first. The other arguments are as for `noise_map`.
        """
        mapper = Mapper(self._subject(thief), at, worst, every, cell, progress)
        return mapper.of_sight(stage)

    def safest_route(
        self,
        start: Place,
        goal: Place,
        *,
        via: Iterable[Place] = (),
        noise: Ping | Iterable[Ping] | None = None,
        speed: float | None = None,
        stride: float | None = None,
        radius: float | None = None,
        stage: str | None = None,
        thief: Visible | str | None = None,
        within: float | None = None,
        cell: float | None = None,
        progress: Progress | None = None,
    ) -> Route:
        """An unseen way through the patrols, by each place of `via`, or else the least exposed.

        The thief makes the `noise` at each `stride`, and waits where that helps. He is noticed once
        a mind reaches `stage`, by default its first, as the route is played in a copy of the world.
        It raises `ValueError` if an end is off the floor, or if there is no way at all.
        """
        ends = [("the start", start), *checks.list_of("via", via, _stop_on_the_way)]
        stops = [
            Stop(f"{role} {place!r}" if isinstance(place, str) else role, self.place(place))
            for role, place in [*ends, ("the goal", goal)]
        ]
        options = noise, speed, stride, radius, stage, within, cell, progress
        return RouteFinder(self._subject(thief), doors_of(self), *options).find(stops)

    def save_picture(
        self,
        path: str | os.PathLike[str],
        *,
        heat: HeatMap | None = None,
        route: Route | None = None,
        marks: Mapping[str, Place] | None = None,
        at: float | None = None,
        title: str | None = None,
    ) -> None:
        """Write a PNG of the level from above, with a heat map, a route and named places.

        The guards stand as `at` seconds into their patrols: by default as when the thief is
        noticed, or as the heat map has them.
        """
        if not (marks is None or isinstance(marks, Mapping)):
            raise checks.wrong_type("marks", "a dict of words and places", marks)
        points = {checks.text("marks", x): self.place(to) for x, to in (marks or {}).items()}
        save_picture(parts_of(self), path, heat, route, points, at, title)

    def _subject(self, thief: Visible | str | None) -> Subject:
        body, masks = self._thief(thief), self._content.collision_masks if self._content else {}
        mask = masks.get(anchor_entry(body).id, 1) if body else 1
        return Subject(self._world, body, self.is_2d, mask, self._names.path_of)

    def _thief(self, thief: Visible | str | None) -> Visible | None:
        """The one that is named, or else the only body that is no part of a guard, if any."""
        if thief is not None:
            thief = self.visible(thief) if isinstance(thief, str) else thief
            member(host_of(self._world), "thief", thief, Visible)
            return thief
        if len(free := self._thieves()) > 1:
            raise ValueError(f"name the thief: thief= can be {listed(dict(free), ' or ')}")
        return free[0][1] if free else None

    def _thieves(self) -> list[tuple[str, Visible]]:
        guards = {entry_of(mind).actor() for mind in minds_of(self._world)}
        bodies = self._names.things(Visible)
        return [(x, body) for x, body in bodies if guards.isdisjoint(anchor_entry(body).lineage())]


def doors_of(level: Level) -> list[tuple[str, Door]]:
    """With their paths, for advice on what to open."""
    return level._names.things(Door) + (level._colliders.likely() if level._colliders else [])


def parts_of(level: Level, thief: Visible | None = None) -> Parts:
    """For pictures and the page. The thief is by default the first that it has."""
    content, thieves = level._content, dict(level._thieves())
    return Parts(
        level.name,
        level._subject(thief or next(iter(thieves.values()), None)),
        thieves,
        places=list(level._places),
        presets=list(content.presets) if content else [],
        doors=content.paths_of_rows.get("doors", {}) if content else {},
        types=list(level._types),
    )


def _stop_on_the_way(field: str, place: Place) -> tuple[str, Place]:
    if not isinstance(place, Iterable):
        raise checks.wrong_type(field, "a place, as in via=[(4, 0, 15)]", place)
    return "the stop", place
