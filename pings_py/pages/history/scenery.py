"""What the map shows, over time: who is where, what they sense with, and the level round them."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ...core.senses.minds import minds_by_listener
from ...core.senses.sight.views import Views
from ...core.state.history import Planned
from ...core.state.state import State
from ...core.tables.entities import Entities
from ...core.tables.table import Table as CoreTable
from ...formats.colliders.maps import outlines_of_maps
from ...formats.colliders.rows import Outlines
from ...protocol.columns import NO_INTS, Ints, as_int64s
from ...protocol.commands import PutAnchors
from ...protocol.constants import ALL_LAYERS
from ...protocol.enums import RaySense
from ...protocol.ids import INDEX_BITS, INDEX_MASK, NO_ID
from ...protocol.replies import Locate
from ...recordings.timeline_builder import names_of
from .tables import ChangeLog, Table, objects, table_of

MOST_OUTLINES = 1_000_000
"""Line segments, in all the times that the walls are traced."""
# The engine reads a node's place only when it needs it. One that it hasn't for so long is stale.
_SECONDS_FRESH = 1.5
_BOX = ("name", "space", "centre", "half_x", "half_y", "half_z")


class Scenery:
    def __init__(self) -> None:
        self._logs = {name: ChangeLog() for name in ("poses", "walls", *_READERS)}
        self._versions: dict[str, object] = {}
        self._places = _Places()
        self._pings: dict[int, tuple[int, int, bool]] = {}
        """By id: its source, its space, and whether it is a scent."""
        self._wall_mask = 0
        """The layers that have been walls to some ping."""
        self._outlines: Outlines | None = None
        self._segment_ids: dict[bytes, int] = {}
        self._segments_traced = 0
        self._walls_frozen_at: float | None = None

    @property
    def omissions(self) -> list[str]:
        found = []
        if grain := max(log.grain for log in self._logs.values()):
            found.append(f"So much moves that the map is exact only to {grain:g} s.")
        if (at := self._walls_frozen_at) is not None:
            found.append(f"The walls change so often that they stay the same from {at:.1f} s on.")
        return found

    def tables(self) -> dict[str, Table]:
        tables = {name: log.table for name, log in self._logs.items()}
        if walls := tables["walls"]:
            walls["is_wall"] = walls.pop("layers") & (self._wall_mask or ALL_LAYERS) != 0
        rows = [(ping, *rest) for ping, rest in self._pings.items()]
        sources = table_of(rows, ping=np.int64, anchor=np.int64, space=np.int64, is_scent=bool)
        return tables | {"sources": sources}

    def note(
        self, state: State, at: float, command: object, reply: object, plans: list[Planned]
    ) -> None:
        entities = state.scene.entities
        if isinstance(command, PutAnchors):
            self._places.forget_reading(entities, command.id & INDEX_MASK)
        if isinstance(reply, Locate):
            self._places.note_reading(entities, at, reply.index)
        for plan in plans:
            for row in plan.pulses.to_rows(
                "id", "type", "source", "space", "occluded", "wall_mask"
            ):
                is_scent = entities.types.peek("sense")[row["type"] & INDEX_MASK] == RaySense.SCENT
                self._pings[row["id"]] = row["source"], row["space"], is_scent
                self._places.sources.add(row["source"])
                self._wall_mask |= row["wall_mask"] * row["occluded"]

    def look(self, state: State, at: float, colliders: Outlines) -> None:
        entities = state.scene.entities
        self._logs["poses"].note(at, self._places.poses(entities, at))
        for name, (read, *tables) in _READERS.items():
            if self._has_changed(name, entities, *tables):
                self._logs[name].note(at, read(entities))
        maps_differ = self._has_changed("walls", entities, "tiles", "meshes", "polygons")
        if maps_differ or colliders is not self._outlines:
            self._outlines = colliders
            if self._segments_traced <= MOST_OUTLINES:
                self._logs["walls"].note(at, self._walls(entities, colliders))
            elif self._walls_frozen_at is None:
                self._walls_frozen_at = at

    def _has_changed(self, name: str, entities: Entities, *tables: str) -> bool:
        before = self._versions.get(name)
        self._versions[name] = [getattr(entities, table).version for table in tables]
        return self._versions[name] != before

    def _walls(self, entities: Entities, colliders: Outlines) -> Table:
        """A segment that differs in any way is another."""
        rows = Outlines.join(
            [colliders, outlines_of_maps(entities, colliders_too=not colliders.size)]
        )
        self._segments_traced += rows.size
        walls = {
            name: rows.read(name) for name in ("start", "end", "floor", "layers", "space", "is_2d")
        }
        walls["is_solid"] = rows.read("transmission") + rows.read("sight_transmission") == 0
        known, numbers = self._segment_ids, np.column_stack(list(walls.values()))
        ids = np.array([known.setdefault(x.tobytes(), len(known) + 1) for x in numbers], np.int64)
        firsts = as_int64s(np.unique(ids, return_index=True)[1])
        return {name: x[firsts] for name, x in (walls | {"id": ids << INDEX_BITS}).items()}


class _Places:
    """Of listeners and sources, as far as the engine knows them."""

    def __init__(self) -> None:
        self.sources: set[int] = set()
        self._read_ids, self._read_at = NO_INTS, np.zeros(0, np.float64)
        """By index: which anchor the host was last asked for, and when."""

    def note_reading(self, entities: Entities, at: float, indices: Ints) -> None:
        self._make_room(entities.anchors.size)
        self._read_ids[indices], self._read_at[indices] = entities.anchors.id[indices], at

    def forget_reading(self, entities: Entities, indices: Ints) -> None:
        """One that is put again, as under a new parent, is back at the origin."""
        self._make_room(entities.anchors.size)
        self._read_ids[indices] = NO_ID

    def poses(self, entities: Entities, at: float) -> Table:
        anchors, listeners = entities.anchors, entities.listeners
        self._make_room(anchors.size)
        sources = np.array(list(self.sources), np.int64)
        self.sources = set(sources[anchors.holds(sources)].tolist())
        is_local = (listeners.id != NO_ID) & np.isfinite(listeners.read("radius"))
        indices = anchors.indices_of(np.union1d(listeners.read("anchor")[is_local], sources))
        rows = anchors.take(indices)
        position, was_read = rows.read("position"), self._read_ids[indices] == rows.id
        is_recent = was_read & (self._read_at[indices] > at - _SECONDS_FRESH)
        # A polled anchor lies at the origin until it is first read.
        is_known = ~rows.read("polled") | was_read | position.any(axis=1)
        is_known &= rows.read("placed") & rows.read("present") & np.isfinite(position).all(axis=1)
        poses = {
            "id": rows.id,
            "space": rows.read("space"),
            "position": position.astype(np.float64).round(2),
            "facing": np.nan_to_num(rows.read("facing")).astype(np.float64).round(2),
            "is_stale": rows.read("polled") & ~is_recent,
        }
        return {name: values[is_known] for name, values in poses.items()}

    def _make_room(self, size: int) -> None:
        if (extra := size - len(self._read_ids)) > 0:
            self._read_ids = np.append(self._read_ids, np.zeros(extra, np.int64))
            self._read_at = np.append(self._read_at, np.zeros(extra, np.float64))


def _rows_of(table: CoreTable, *names: str) -> Table:
    rows = table.take(table.indices_by_age())
    found = {name: rows.read(name) for name in ("id", *names)}
    return found | {"name": objects(map(str, found["name"]))}


def _listeners(entities: Entities) -> Table:
    """`body` is the actor of a listener's mind, if it has one."""
    names = ("name", "anchor", "body", "radius", "is_2d", "enabled", "cone_angle", "max_range")
    rows, minds = _rows_of(entities.listeners, *names), minds_by_listener(entities)
    indices = (rows["id"] & INDEX_MASK).tolist()
    rows["mind"] = np.array([minds.get(index, [NO_ID])[0] for index in indices], np.int64)
    thinks = entities.minds.holds(rows["mind"])
    rows["body"][thinks] = entities.minds.read("anchor")[rows["mind"][thinks] & INDEX_MASK]
    rows["body_name"] = names_of(entities.anchors, rows["body"])
    views = Views(entities)
    # No eyes see further than a page can show.
    ranges = np.nan_to_num(views.zones["range"], posinf=1e9).round(2).tolist()
    zones = list(zip(np.nan_to_num(views.zones["angle"]).round(1).tolist(), ranges, strict=True))
    first = views.first.tolist()
    rows["zones"] = objects(tuple(zones[first[at] : first[at + 1]]) for at in indices)
    return rows


_READERS: dict[str, tuple[Callable[[Entities], Table], *tuple[Any, ...]]] = {
    # Each with the core's tables that it reads.
    "listeners": (_listeners, "listeners", "eyes", "senses"),
    "rooms": (lambda entities: _rows_of(entities.rooms, *_BOX), "rooms"),
    "doors": (lambda entities: _rows_of(entities.doors, *_BOX, "transmission"), "doors"),
    "portals": (
        lambda entities: _rows_of(entities.portals, "name", "space", "position", "openness"),
        "portals",
    ),
}
