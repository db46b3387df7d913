"""Navigation meshes and their links, and the doors that sounds pay for on any map."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..protocol import checks
from ..protocol.constants import FLOAT32_OVERFLOW, MOST_POLYGONS, SKIN
from ..protocol.meshes import PutDoors, PutLinks, PutMeshes, PutPolygons
from .setting import Setting
from .tables.host import Entry, Host

_UNBAKED = "is empty. If it comes from a NavigationMesh, bake that first"
_AXES = {"axis_x": (1, 0, 0), "axis_y": (0, 1, 0), "axis_z": (0, 0, 1)}


class NavMesh:
    """The floor, by which a `Sound` goes round walls. Made by `World.add_navmesh`."""

    position = Setting(checks.point)
    """What is added to each of its vertices."""

    def __init__(
        self, host: Host, vertices: object, polygons: object, stops_rays: bool, **lengths: object
    ) -> None:
        Setting.fill(self, position=checks.ORIGIN)
        checked = {name: checks.finite_amount(name, value) for name, value in lengths.items()}
        points, is_2d = _as_points(vertices)
        corners, counts = _as_polygons(polygons, len(points))
        _check_shapes(points[corners][:, (0, 1) if is_2d else (0, 2)].astype(np.float64), counts)
        if any(
            each and each.fixed["is_2d"] != is_2d for each in host.registry(_MeshEntry).by_index
        ):
            raise ValueError(
                f"vertices must have {2 + is_2d} numbers each, as the other meshes' do"
            )
        self._shape = _ShapeEntry(host, self, vertices=points, corners=corners, counts=counts)
        self._entry = _MeshEntry(
            host, self, polygons=self._shape.id, is_2d=is_2d, stops_rays=stops_rays, **checked
        )

    def remove(self) -> None:
        """Take it out of the world, as before adding it again in another shape."""
        self._entry.remove()
        self._shape.remove()

    def _setting_changed(self) -> None:
        self._entry.changed()


class _ShapeEntry(Entry[NavMesh]):
    put = PutPolygons


class _MeshEntry(Entry[NavMesh]):
    put = PutMeshes

    def row(self) -> dict[str, object]:
        return {**self.fixed, **_AXES, "origin": self.owner.position}


class NavLink:
    """A way, both ways, between two places on meshes. Made by `World.add_navlink`."""

    start = Setting(checks.point)
    """One end."""
    end = Setting(checks.point)
    """The other."""

    def __init__(self, host: Host, **settings: object) -> None:
        Setting.fill(self, **settings)
        self._entry = _LinkEntry(host, self)

    def remove(self) -> None:
        """Close the way."""
        self._entry.remove()

    def _setting_changed(self) -> None:
        self._entry.changed()


class _LinkEntry(Entry[NavLink]):
    put = PutLinks

    def row(self) -> dict[str, object]:
        return Setting.values(self.owner)


def _solid_size(field: str, value: object) -> checks.Point:
    if min(size := checks.point(field, value)) <= 0:
        raise ValueError(f"{field} must be more than 0 along each axis, not {size}")
    return size


class Door:
    """A box that muffles both rays and the ways round walls. Made by `World.add_door`."""

    position = Setting(checks.point)
    """Its centre."""
    size = Setting(_solid_size)
    """Along each axis."""
    transmission = Setting(checks.share)
    """The share that passes. Set it to 1 to open the door."""

    def __init__(self, host: Host, name: object, **settings: object) -> None:
        Setting.fill(self, **settings)
        name = "a door" if name is None else checks.name("name", name)
        self._entry = _DoorEntry(host, self, name=name, stops_rays=True)

    def remove(self) -> None:
        """Leave the doorway open for good."""
        self._entry.remove()

    def _setting_changed(self) -> None:
        self._entry.changed()


class _DoorEntry(Entry[Door]):
    put = PutDoors

    def row(self) -> dict[str, object]:
        door, (x, y, z) = self.owner, np.diag(self.owner.size) / 2
        box = {"centre": door.position, "half_x": x, "half_y": y, "half_z": z}
        return {**self.fixed, **box, "transmission": door.transmission}


def _as_points(vertices: Any) -> tuple[NDArray[np.float32], bool]:
    """And whether they are 2D."""
    try:
        given = np.asarray(vertices)
    except ValueError:
        given = np.empty(1, object)
    if not given.size:
        raise ValueError(f"vertices {_UNBAKED}")
    if given.dtype.kind not in "iuf":
        raise checks.wrong_type("vertices", "rows of three numbers, or of two", vertices)
    if given.ndim != 2 or given.shape[1] not in (2, 3):
        raise ValueError(f"vertices must be rows of three numbers, or of two, not {given.shape}")
    if not (is_finite := (np.abs(given.astype(np.float64)) < FLOAT32_OVERFLOW).all(axis=1)).all():
        row = int(is_finite.argmin())
        raise ValueError(f"vertices[{row}] must be finite as float32, not {given[row].tolist()}")
    points = np.zeros((len(given), 3), np.float32)
    points[:, : given.shape[1]] = given
    return points, given.shape[1] == 2


def _as_polygons(polygons: Any, vertex_count: int) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """The indices of all their corners, and how many each has."""
    try:
        if len(polygons) > MOST_POLYGONS:
            raise ValueError(
                f"polygons must be at most {MOST_POLYGONS:,}, not {len(polygons):,}: split the mesh"
            )
        counts = [len(polygon) for polygon in polygons]
        indices = [index for polygon in polygons for index in polygon]
    except TypeError:
        raise checks.wrong_type("polygons", "lists of indices of vertices", polygons) from None
    if not counts:
        raise ValueError(f"polygons {_UNBAKED}")
    if (fewest := min(counts)) < 3:
        raise ValueError(f"polygons[{counts.index(fewest)}] needs 3 corners or more, not {fewest}")
    is_whole = all(kind is int or issubclass(kind, np.integer) for kind in set(map(type, indices)))
    if not (is_whole and min(indices) >= 0 and max(indices) < vertex_count):
        for number, polygon in enumerate(polygons):
            for index in polygon:
                checks.whole(
                    f"each index of a vertex in polygons[{number}]", index, 0, vertex_count - 1
                )
    return np.array(indices, np.int32), np.array(counts, np.int32)


def _check_shapes(corners: NDArray[np.float64], counts: NDArray[np.int32]) -> None:
    """`corners` are in plan, one polygon after another."""
    ends = np.cumsum(counts, dtype=np.int64)
    following = np.arange(1, len(corners) + 1, dtype=np.int64)
    following[ends - 1] = ends - counts
    edges = corners[following] - corners
    after = edges[following]
    turns = edges[:, 0] * after[:, 1] - edges[:, 1] * after[:, 0]
    slack = SKIN / 10 * (np.abs(edges).sum(axis=1) + np.abs(after).sum(axis=1))
    owners = np.arange(len(counts), dtype=np.int64).repeat(counts)
    if not turns.any():
        raise ValueError(
            "polygons have no area from above: y is up. A 2D mesh has two numbers a vertex"
        )
    if len(bent := np.intersect1d(owners[turns > slack], owners[turns < -slack])):
        raise ValueError(f"polygons[{bent[0]}] must be convex, with its corners in order: split it")
