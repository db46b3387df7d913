"""The anchors of a world that is made of rows: listeners, eyes, visible bodies and the rest."""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, TypeVar

import numpy as np

from ...api.activator import Activator, Observer
from ...api.anchor import Anchor, AnchorSpec, anchor_entry
from ...api.eyes import Eyes, ViewZone
from ...api.listener import Listener
from ...api.noise import Noise
from ...api.ping import Ping
from ...api.setting import Setting
from ...api.sight import Sight, Visible
from ...api.tables.anchors import AnchorEntry
from ...api.tables.live_pings import LivePings
from ...protocol import commands as c
from ...protocol.checks import ORIGIN
from ...protocol.columns import Columns
from ...protocol.field import fields_of
from ...protocol.noises import PutNoises
from ...protocol.sight import PutBodyPoints, PutEyes, PutVisibles
from .rows import Row, Rows, fixed_entry, settings_in

_Anchor = TypeVar("_Anchor", bound=Anchor)
_AHEAD = (0.0, 0.0, -1.0)
_BLIND = ViewZone(gain=0.0)


def add_anchors(
    rows: Rows,
    live: LivePings,
    types: Mapping[int, type[Ping]],
    sights: dict[tuple[int, type[Ping]], Sight],
    keys: Mapping[int, str | None],
) -> None:
    """It takes out of `sights`, which are by source and type, those that a body now emits."""
    anchors = _Anchors(rows, keys)
    eyes = {row["listener"]: (row_id, row) for row_id, row in rows.take(PutEyes).items()}
    listeners = rows.take(c.PutListeners)
    for row_id, row in listeners.items():
        _add_listener(anchors, row_id, row, eyes.get(row_id))
    _add_roles(anchors)
    visibles = rows.read(PutVisibles)
    bodies = defaultdict(list)
    for point in rows.read(PutBodyPoints).values():
        if (
            point["visible"] in visibles
            and {point["source"], point["anchor"]} <= anchors.given.keys()
        ):
            bodies[point["source"], types[point["type"]]].append(point | visibles[point["visible"]])
    for (source, kind), points in bodies.items():
        _add_body(anchors, live, source, sights.pop((source, kind), None) or kind(), points)
    anchors.finish()
    for row_id, row in listeners.items():
        listener, body = rows.entry(c.PutListeners, row_id), rows.entry(c.PutAnchors, row["body"])
        if body is not listener.body:
            listener.given_body = body
        rows.keep(c.PutListeners, row_id, row)
    for member in reversed(rows.read(c.PutMembers).values()):  # The oldest of an anchor stands.
        if member["team"] and (anchor := rows.entry(c.PutAnchors, member["anchor"])):
            anchor.join(member["team"])


class _Anchors:
    def __init__(self, rows: Rows, keys: Mapping[int, str | None]) -> None:
        self.rows, self._keys = rows, keys
        self.given = rows.take(c.PutAnchors)

    def make(
        self, anchor_id: int, make: Callable[[AnchorSpec], _Anchor], name: str = ""
    ) -> _Anchor:
        """An object for an anchor. A node that is two things has the second below the first."""
        row = self.given.get(anchor_id)
        if row is None:
            return make(AnchorSpec(None, None, name or None, None))
        called, key = name or row["name"] or None, self._keys.get(anchor_id)
        if first := self.rows.entry(c.PutAnchors, anchor_id):
            return make(AnchorSpec(None, first.owner, called, None))
        position = row["position"] if math.isfinite(sum(row["position"])) else ORIGIN
        with self.rows.giving(c.PutAnchors, anchor_id):
            return make(AnchorSpec(position, None, called, key))

    def finish(self) -> None:
        """The other anchors are plain ones."""
        entry_of = partial(self.rows.entry, c.PutAnchors)
        for anchor_id in self.given:
            if not entry_of(anchor_id):
                self.make(anchor_id, partial(Anchor, self.rows.host))
        for anchor_id, row in self.given.items():
            anchor: AnchorEntry = entry_of(anchor_id)
            anchor.placed = row["placed"]
            anchor.facing = tuple(row["facing"]) if any(row["facing"]) else anchor.facing
            # A damaged file could make the parents a cycle.
            if (parent := entry_of(row["parent"])) and anchor not in parent.lineage():
                anchor.set_parent(parent)
            self.rows.keep(c.PutAnchors, anchor_id, row)


def _add_listener(anchors: _Anchors, row_id: int, row: Row, eyes: tuple[int, Row] | None) -> None:
    rows, settings = anchors.rows, settings_in(row, c.PutListeners)
    with rows.giving(c.PutListeners, row_id):
        if eyes is None:
            plain = partial(Listener, rows.host, facing=_AHEAD, **settings)
            anchors.make(row["anchor"], plain, row["name"])
            return
        eyes_id, view = eyes
        own = {"zones": _zones_in(view), **settings_in(view, PutEyes)}
        with rows.giving(PutEyes, eyes_id):
            seeing = partial(Eyes, rows.host, facing=_AHEAD, **own)
            Setting.fill(anchors.make(row["anchor"], seeing, row["name"]), **settings)
    rows.keep(PutEyes, eyes_id, view)


def _zones_in(eyes: Row) -> list[ViewZone]:
    """Without those that see nothing, which Godot only warns of."""
    names = list(fields_of(PutEyes.Zone))
    numbers = np.reshape(eyes["zones"], (-1, len(names))).tolist()
    zones = []
    for name, values in zip(eyes["zone_names"], numbers, strict=True):
        zone = dict(zip(names, values, strict=True))
        if zone["angle"] and zone["range"]:
            zone["falloff"] = int(zone["falloff"])
            zones.append(ViewZone(name=name, **settings_in(zone, PutEyes.Zone)))
    return zones or [_BLIND]


def _add_roles(anchors: _Anchors) -> None:
    rows = anchors.rows
    kinds: dict[type[Columns], Any] = {
        PutNoises: Noise,
        c.PutActivators: Activator,
        c.PutObservers: Observer,
    }
    for put, kind in kinds.items():
        for row_id, row in rows.take(put).items():
            settings = settings_in(row, put) | ({"grid": row["grid"]} if kind is Observer else {})
            with rows.giving(put, row_id):
                made = anchors.make(row["anchor"], partial(kind, rows.host, **settings))
            if kind is Activator:
                made.visible = row["on_screen"]
            rows.keep(put, row_id, row)


def _add_body(
    anchors: _Anchors, live: LivePings, source: int, sight: Any, points: list[Row]
) -> None:
    """In Python a body is its sight's source, and its points are offsets from that."""
    host, origin = live.host, anchors.given[source]["position"]
    parts = defaultdict(list)
    for point in points:
        offset = np.subtract(anchors.given[point["anchor"]]["position"], origin) + point["offset"]
        parts[point["visibility"]].append(tuple(np.nan_to_num(offset).tolist()))
    visibility = max(parts)
    settings = {name: getattr(sight, name) for name in fields_of(PutVisibles.Pulse)}
    settings |= {"points": parts.pop(visibility), "visibility": visibility}
    anchor = anchor_entry(anchors.make(source, partial(Visible, live, ping=sight, **settings)))
    body = {"source": anchor.id, "anchor": anchor.id, "type": host.type_id(type(sight))}
    for share, offsets in parts.items():  # Parts that are hidden, or harder to see, stay so.
        part = fixed_entry(host, PutVisibles, {"visibility": share})
        anchor.attachments[part] = None
        for offset in offsets:
            point = body | {"visible": part.id, "offset": offset}
            anchor.attachments[fixed_entry(host, PutBodyPoints, point)] = None
