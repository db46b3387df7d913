"""The lamps, doors, rooms and maps of a world that is made of rows."""

import math
from collections.abc import Mapping

import numpy as np

from ...api.lights import Light
from ...api.rooms import Portal, Room
from ...core.tables.tiles import CHUNK_BITS, Tiles
from ...protocol import commands as c
from ...protocol.lights import PutLights
from ...protocol.meshes import PutDoors
from ...protocol.tiles import PaintTiles
from .doors import GivenDoor
from .rows import Row, Rows, settings_in

_HALVES = ("half_x", "half_y", "half_z")
_SIDE = 1 << CHUNK_BITS


def add_lights(rows: Rows, bearers: Mapping[int, int]) -> None:
    """`bearers` has, by a lamp's id, the anchor that it moves with and is removed with."""
    for row_id, row in rows.take(PutLights).items():
        is_aimed = any(row["facing"])
        with rows.giving(PutLights, row_id):
            Light(
                rows.host,
                row["name"] or None,
                position=None if row["is_directional"] and is_aimed else row["position"],
                facing=row["facing"] if is_aimed else None,
                angle=min(row["angle"], 360.0) if is_aimed else 360.0,
                range=row["range"],
                energy=row["energy"],
                decay=max(row["decay"], 0.0),
                shadows=row["wall_mask"] != 0,
                enabled=True,
            )
        light = rows.keep(PutLights, row_id, row, _with_texture_turned)
        if bearer := rows.entry(c.PutAnchors, bearers.get(row_id, 0)):
            bearer.attachments[light] = None


def add_doors(rows: Rows) -> None:
    for row_id, row in rows.take(PutDoors).items():
        size = [length or 1.0 for length in _size_of(row)]  # In 2D it has no depth.
        box = {"position": row["centre"], "size": size, "transmission": row["transmission"]}
        with rows.giving(PutDoors, row_id):
            GivenDoor(rows.host, row["name"] or None, **box)
        rows.keep(PutDoors, row_id, row, _with_own_axes)


def add_rooms(rows: Rows) -> None:
    rooms = {}
    for row_id, row in rows.take(c.PutRooms).items():
        with rows.giving(c.PutRooms, row_id):
            rooms[row_id] = Room(rows.host, position=row["centre"], size=_size_of(row))
        rows.keep(c.PutRooms, row_id, row, _with_own_axes)
    for row_id, row in rows.take(c.PutPortals).items():
        sides = rooms.get(row["room_a"]), rooms.get(row["room_b"])
        if sides[0] is not sides[1]:  # Or it leads nowhere.
            with rows.giving(c.PutPortals, row_id):
                Portal(
                    rows.host, *sides, position=row["position"], **settings_in(row, c.PutPortals)
                )
            rows.keep(c.PutPortals, row_id, row)


def cells_of(tiles: Tiles) -> PaintTiles:
    """What paints every grid as it is, up to the bounds that it has."""
    patches = []
    for grid in tiles.take(tiles.used_indices()).to_rows():
        low_u, low_v, high_u, high_v = (grid[x] for x in ("low_u", "low_v", "high_u", "high_v"))
        for u, v in ((low_u, low_v), (high_u, high_v)) if low_u <= high_u else ():
            patches.append({"id": grid["id"], "u": u, "v": v, "width": 1, "cells": bytes(2)})
        for band, chunks in (grid["chunks"] or {}).items():
            for place, chunk in chunks.items():
                left, top = place * _SIDE, band * _SIDE
                u, v = max(left, low_u), max(top, low_v)
                kinds = np.frombuffer(chunk, np.uint16).reshape(_SIDE, _SIDE)
                kinds = kinds[v - top : high_v + 1 - top, u - left : high_u + 1 - left]
                patch = {"u": u, "v": v, "width": kinds.shape[1], "cells": kinds.tobytes()}
                patches.append({"id": grid["id"], **patch})
    return PaintTiles.from_rows(patches)


def _size_of(box: Row) -> list[float]:
    return [2 * math.hypot(*box[name]) for name in _HALVES]


def _with_own_axes(given: Row, changed: Row) -> Row:
    """Python's boxes lie along the world's axes, but a given one keeps its own when resized."""
    for name in changed.keys() & _HALVES:
        if length := math.hypot(*given[name]):
            changed[name] = np.multiply(given[name], math.hypot(*changed[name]) / length)
        else:
            del changed[name]
    return changed


def _with_texture_turned(given: Row, changed: Row) -> Row:
    if not (given["glow"] and "facing" in changed):
        return changed
    before, after = (math.atan2(each["facing"][1], each["facing"][0]) for each in (given, changed))
    cos, sin = math.cos(after - before), math.sin(after - before)
    for name in ("centre", "half_x", "half_y"):
        x, y, z = given[name]
        changed[name] = (x * cos - y * sin, x * sin + y * cos, z)
    return changed
