"""The outlines of the walls that the core itself holds: tiles, and the edges of meshes."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ...core.tables.entities import Entities
from ...core.tables.tiles import CHUNK_BITS
from ...protocol.columns import Floats, as_int64s
from ...protocol.ids import INDEX_MASK
from ...protocol.tiles import OfKind
from .outlines import joined
from .rows import Outlines

# In cells. The sum of an edge's two corners is the step to the cell beyond it.
_SQUARE = np.array([(1, -1), (1, 1), (-1, 1), (-1, -1)], np.float64) / 2
_HEXAGON = np.array([(2, -1), (1, 1), (-1, 2), (-2, 1), (-1, -1), (1, -2)], np.float64) / 3
_SIDE = 1 << CHUNK_BITS
_STOREY = 2.0


def outlines_of_maps(entities: Entities, *, colliders_too: bool = False) -> Outlines:
    """Where the host's colliders aren't known, `colliders_too` draws what stands for them."""
    parts = [Outlines()]
    for grid in entities.tiles.take(entities.tiles.used_indices()).to_rows():
        parts += _of_tiles(grid, colliders_too)
    for mesh in entities.meshes.take(entities.meshes.used_indices()).to_rows():
        is_there = entities.polygons.holds(np.array([mesh["polygons"]], np.int64))[0]
        if is_there and (mesh["stops_rays"] or colliders_too):
            index = np.array([mesh["polygons"] & INDEX_MASK], np.int64)
            parts += _of_mesh(mesh, *entities.polygons.take(index).to_rows())
    return Outlines.join(parts)


def _of_tiles(grid: dict[str, Any], colliders_too: bool) -> Iterator[Outlines]:
    chunks = {(u, v): each for v, band in dict(grid["chunks"]).items() for u, each in band.items()}
    if not chunks:
        return
    kinds = np.array(grid["kinds"], np.float64).reshape(-1, len(OfKind))
    shares = kinds[:, [OfKind.PLAIN, OfKind.SIGHT]]
    if colliders_too:
        has_collider = (shares == 1).all(axis=1)
        shares[has_collider] = kinds[has_collider, OfKind.AT_MOST, None]
    # Kinds with the same shares are one wall.
    first_like: dict[bytes, int] = {}
    like = [first_like.setdefault(each.tobytes(), kind) for kind, each in enumerate(shares)]
    wall_of = np.where(shares.min(axis=1) == 1, -1, like).astype(np.int32)
    cells = wall_of[
        np.array([np.frombuffer(each, np.uint16) for each in chunks.values()], np.uint16)
    ]
    cells = cells.reshape(-1, _SIDE, _SIDE)
    padded = np.pad(cells, ((0, 0), (1, 1), (1, 1)), constant_values=-1)
    origins = np.array(list(chunks), np.int64) * _SIDE
    corners = _HEXAGON if grid["is_hex"] else _SQUARE
    lines, walls = [], []
    for edge in np.stack([corners, np.roll(corners, -1, axis=0)], axis=1):
        u, v = np.rint(edge.sum(axis=0)).astype(np.int64) + 1
        is_edge = (cells >= 0) & (cells != padded[:, v : v + _SIDE, u : u + _SIDE])
        chunk, row, column = [as_int64s(each) for each in is_edge.nonzero()]
        lines.append((origins[chunk] + np.stack([column, row], axis=1))[:, None] + edge)
        walls.append(cells[is_edge])
    wall = np.concatenate(walls)
    everywhere = np.ones(len(wall), bool)
    starts, ends, rows = joined(np.concatenate(lines), wall, everywhere, ~everywhere)
    frame = np.array(grid["frame"], np.float64).reshape(3, 2)
    starts, ends = (points @ frame[1:] + frame[0] for points in (starts, ends))
    part = _part(starts, ends, grid["name"], grid["space"], grid["is_upright"])
    part.transmission[:], part.sight_transmission[:] = shares[wall[rows]].T
    yield part


def _of_mesh(mesh: dict[str, Any], polygons: dict[str, Any]) -> Iterator[Outlines]:
    counts = np.asarray(polygons["counts"], np.int64)
    if not len(counts):
        return
    vertices = np.asarray(polygons["vertices"], np.float64).reshape(-1, 3)
    axes = np.array([mesh["axis_x"], mesh["axis_y"], mesh["axis_z"]], np.float64)
    points = (vertices @ axes + mesh["origin"])[np.asarray(polygons["corners"], np.int64)]
    points = points if mesh["is_2d"] else points[:, [0, 2, 1]]
    firsts = counts.cumsum(dtype=np.int64) - counts
    after = np.arange(1, len(points) + 1, dtype=np.int64)
    after[firsts + counts - 1] = firsts
    lines = np.stack([points, points[after]], axis=1)
    areas = lines[:, 0, 0] * lines[:, 1, 1] - lines[:, 0, 1] * lines[:, 1, 0]
    is_turned = (
        np.diff(areas.cumsum(dtype=np.float64)[firsts + counts - 1], prepend=0) < 0
    ).repeat(counts)
    lines[is_turned] = lines[is_turned, ::-1]
    heights, everywhere = lines[..., 2].mean(axis=1), np.ones(len(lines), bool)
    storeys = np.rint(heights / _STOREY).astype(np.int64)
    starts, ends, rows = joined(lines[..., :2], storeys, everywhere, everywhere & mesh["is_2d"])
    part = _part(starts, ends, "the edge of a navigation mesh", mesh["space"], mesh["is_2d"])
    part.floor[:] = heights[rows]
    yield part


def _part(starts: Floats, ends: Floats, name: str, space: int, is_2d: bool) -> Outlines:
    size = len(starts)
    return Outlines(
        start=starts, end=ends, name=[name] * size, space=[space] * size, is_2d=[is_2d] * size
    )
