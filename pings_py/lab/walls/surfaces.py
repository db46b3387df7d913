"""Moves each end that lies on a surface to the open side, with the probes of surfaces.gd."""

from itertools import product

import numpy as np

from ...protocol.columns import Bools, Floats, Ints
from .ends import Ends
from .scenery import Hits, Scenery
from .ties import Tie

# The first half have one of each opposite pair.
_SIDES_3D = np.array(list(product((1, -1), repeat=3)), np.float32)
_SIDES_2D = np.array(list(product((1, -1), (1, -1), (0,))), np.float32)
# Probes pass just beside the point, which may lie on a seam, where a normal means nothing.
_SKEW = np.array([0.94, 1.0, 0.97], np.float32)
_FACES_OF_A_CORNER = 3
# Beyond this cosine, two normals are opposite.
_OPPOSITE = -0.95
# As a share of the skin: lengths that differ by less are the same.
_SAME = 0.02


def move_off_surfaces(scenery: Scenery, ends: Ends) -> None:
    geometry = scenery.geometry
    reaches = (_SIDES_2D if geometry.is_2d else _SIDES_3D) * np.float32(2 * geometry.skin)
    is_near = np.zeros(ends.size, bool)
    for reach in reaches[: len(reaches) // 2]:
        is_near |= scenery.meets(ends.place + reach, -reach * (1 + _SKEW))
    rows = np.flatnonzero(is_near)
    faces = np.empty((len(rows), 0, 4), np.float32)
    for _ in range(_FACES_OF_A_CORNER):
        if not len(rows):
            break
        faces = np.concatenate([faces, _faces_near(scenery, ends, rows, reaches)], axis=1)
        moved = ends.place[rows] + _off(scenery, faces[..., :3], faces[..., 3])
        goes_on = np.abs(moved - ends.open_side[rows]).max(axis=1) >= _SAME * geometry.skin
        ends.open_side[rows] = moved
        rows, faces = rows[goes_on], faces[goes_on]


def _faces_near(scenery: Scenery, ends: Ends, rows: Ints, reaches: Floats) -> Floats:
    """By end and probe: a face's normal, or zeros, and how far behind it the end's place is."""
    geometry, end_of = scenery.geometry, rows.repeat(len(reaches))
    starts = (ends.open_side[rows, None] + reaches).reshape(-1, 3)
    length = np.linalg.norm(reaches[0] * (1 + _SKEW))
    ways = np.tile(-reaches * (1 + _SKEW) / length, (len(rows), 1))

    def is_surface(hits: Hits) -> Bools:
        """It looks past the end's own prop, at the floor that this stands on."""
        if not ends.has_excuses:
            return hits.enters
        end = end_of[hits.ray]
        ties = ends.ties_to(end, hits.piece)
        is_met = hits.enters & (ties != Tie.OWN)
        rests = is_met & ends.may_rest_on(end, hits.piece, ties) & ~_is_floor(scenery, hits.normal)
        ends.touched = np.append(ends.touched, ends.pairs(end[rests], hits.piece[rests]))
        counts: Bools = is_met & ~rests
        return counts

    _, faces = scenery.along(starts, ways, np.full(len(starts), length), is_surface)
    # Within a solid, a probe finds only what is hidden, such as the foot of a wall.
    others = faces.ray[~_is_floor(scenery, faces.normal)]
    row, piece = scenery.round(starts[others])
    end = end_of[others[row]]
    is_solid = ~ends.may_be_inside(end, piece, ends.ties_to(end, piece)) & (
        scenery.shares[piece] == 0
    )

    found = np.zeros((len(starts), 4), np.float32)
    normals, depths = found[:, :3], found[:, 3]
    normals[faces.ray] = normal = faces.normal / np.linalg.norm(faces.normal, axis=1, keepdims=True)
    offsets = starts[faces.ray] - ends.place[end_of[faces.ray]]
    offsets += ways[faces.ray] * faces.distance[:, None]

    depths[faces.ray] = np.einsum("ij,ij->i", normal, offsets) - geometry.growth[faces.piece]
    normals[others[row[is_solid]]] = 0
    return found.reshape(len(rows), -1, 4)


def _off(scenery: Scenery, normals: Floats, depths: Floats) -> Floats:
    """Of the two faces of a thin wall, a point belongs to the one that it is further in front of.
    With nothing to choose it stays where it is, unless one is a floor.
    """
    geometry = scenery.geometry
    counts, shifts = depths <= geometry.skin, np.zeros((len(depths), 3), np.float32)
    row, face, other = np.nonzero(normals @ normals.swapaxes(1, 2) <= _OPPOSITE)
    lead = depths[row, face] - depths[row, other]
    wins_a_tie = _is_floor(scenery, normals[row, face]) & (not geometry.is_2d)
    loses = np.where(np.abs(lead) > _SAME * geometry.skin, lead > 0, ~wins_a_tie)
    counts[row[loses], face[loses]] = False
    for normal, depth, does_count in zip(normals.swapaxes(0, 1), depths.T, counts.T, strict=True):
        gap = geometry.clearance + depth - np.einsum("ij,ij->i", normal, shifts)
        shifts += normal * (np.maximum(gap, 0) * does_count)[:, None]
    return shifts


def _is_floor(scenery: Scenery, normals: Floats) -> Bools:
    up = -normals[:, 1] if scenery.geometry.is_2d else normals[:, 1]
    is_floor: Bools = up > 0.5 * np.sqrt(np.einsum("ij,ij->i", normals, normals))
    return is_floor
