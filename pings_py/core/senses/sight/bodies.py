"""Where the points of the bodies are that some sights stand for."""

import math

from ....protocol.columns import Bools, Floats, Ints
from ....protocol.enums import RaySense
from ....protocol.ids import INDEX_MASK
from ....protocol.typed import (
    Bool,
    Flags,
    Float32s,
    Float64s,
    Int,
    Int64s,
    flags,
    float32s,
    float64s,
    int64s,
    native,
    new_float64s,
    new_int64s,
    new_points,
    sqrt,
)
from ...tables.entities import Entities
from ...tables.pairs import Probes, Pulses
from ...tables.pings import Pings
from ...tables.scene import Scene
from ..of_sense import of_sense

_INDEX_MASK: Int = INDEX_MASK
_INFINITY: float = math.inf
_SIGHT: Int = RaySense.SIGHT.value


@native
def sights_among(scene: Scene, pulses: Pulses) -> Bools | None:
    """Which pulses are sights with a place, or None if none is."""
    return of_sense(scene, pulses, _SIGHT)


def anchors_of_points(entities: Entities, type_id: int) -> Ints:
    """The indices of those that the host must locate before a sight of this type is planned."""
    points, anchors = entities.body_points, entities.anchors
    used = points.used_indices()
    indices = anchors.indices_of(points.anchor[used[points.type[used] == type_id]])
    polled: Ints = indices[anchors.polled[indices]]
    return polled


def count_points(scene: Scene, pings: Pings, ids: Ints) -> Ints:
    """For each of these live pings: those of the body whose sight it is, or 0."""
    by_body, counts = scene.cached(_points_by_body), new_int64s(len(ids))
    sources, types = pings.peek("source"), pings.peek("type")
    source, type_of, ping, count = int64s(sources), int64s(types), int64s(ids), int64s(counts)
    for row in range(len(count)):
        index = ping[row] & _INDEX_MASK
        count[row] = len(by_body.get((source[index], type_of[index]), ())) if by_body else 0
    return counts


@native
class Bodies:
    """Pulse n has the points from `first[n]` up to `first[n + 1]`: none unless it is a sight.

    A sight that follows no body is one point, at its own position.
    """

    is_sight: Flags
    first: Int64s
    points: Floats
    point: Float32s
    visibility: Float64s
    _arrays: tuple[Bools, Ints, Floats]

    def __init__(self, scene: Scene, pulses: Pulses, sights: Bools) -> None:
        self.is_sight, firsts = flags(sights), new_int64s(pulses.size + 1)
        self.first = int64s(firsts)
        bodies = self._find(scene, pulses)
        count = self.first[len(self.first) - 1]
        self.points, visibilities = new_points(count), new_float64s(count)
        self.point, self.visibility = float32s(self.points), float64s(visibilities)
        self._arrays = sights, firsts, visibilities
        self._place(scene.entities, pulses, bodies)

    @native
    def _find(self, scene: Scene, pulses: Pulses) -> list[list[int] | None]:
        """Fills `first`, and gives each pulse's rows in the table of points."""
        by_body, follows = scene.cached(_points_by_body), pulses.peek("follows_source")
        sources, bodies = pulses.peek("source"), []
        follows_source, source, type_of = flags(follows), int64s(sources), int64s(pulses.type)
        self.first[0] = 0
        for pulse in range(len(self.is_sight)):
            has_body = self.is_sight[pulse] and follows_source[pulse]
            rows = by_body.get((source[pulse], type_of[pulse])) if has_body else None
            count: Int = len(rows) if rows else self.is_sight[pulse]
            self.first[pulse + 1] = self.first[pulse] + count
            bodies.append(rows)
        return bodies

    @native
    def _place(self, entities: Entities, pulses: Pulses, bodies: list[list[int] | None]) -> None:
        table = entities.body_points
        anchors, visibles, offsets = (
            table.peek("anchor"),
            table.peek("visible"),
            table.peek("offset"),
        )
        anchor_of, visible_of, offset = int64s(anchors), int64s(visibles), float32s(offsets)
        shares = entities.visibles.peek("visibility")
        share, place = float64s(shares), float32s(entities.anchors.position)
        centre = float32s(pulses.position)
        are_probes: Bool = isinstance(pulses, Probes)
        if are_probes:
            place = centre
        for pulse in range(len(self.is_sight)):
            point: Int = self.first[pulse]
            if bodies[pulse]:
                row: Int
                for row in bodies[pulse] or ():
                    at = 3 * (pulse if are_probes else anchor_of[row] & _INDEX_MASK)
                    for axis in range(3):
                        self.point[3 * point + axis] = place[at + axis] + offset[3 * row + axis]
                    self.visibility[point] = share[visible_of[row] & _INDEX_MASK]
                    point += 1
            elif self.is_sight[pulse]:
                for axis in range(3):
                    self.point[3 * point + axis] = centre[3 * pulse + axis]
                self.visibility[point] = 1.0


@native
def measure_bodies(scene: Scene, pulses: Pulses, radii: Floats) -> None:
    """Give each sight the radius that holds its points. The eyes' own ranges do the rest."""
    sights = sights_among(scene, pulses)
    if sights is None:
        return
    bodies: Bodies = Bodies(scene, pulses, sights)
    radius, centre = float64s(radii), float32s(pulses.position)
    for pulse in range(len(radius)):
        most = 0.0
        for point in range(bodies.first[pulse], bodies.first[pulse + 1]):
            squared = 0.0
            for axis in range(3):
                offset: float = bodies.point[3 * point + axis]
                offset -= centre[3 * pulse + axis]
                squared += offset * offset
            most = max(most, squared) if squared < _INFINITY else most
        if bodies.is_sight[pulse]:
            radius[pulse] = sqrt(most)


def _points_by_body(entities: Entities) -> dict[tuple[int, int], list[int]]:
    """By source and type, the oldest first."""
    table = entities.body_points
    rows = table.indices_by_age()
    sources, types = table.read("source")[rows].tolist(), table.read("type")[rows].tolist()
    by_body: dict[tuple[int, int], list[int]] = {}
    for row, source, kind in zip(rows.tolist(), sources, types, strict=True):
        by_body.setdefault((source, kind), []).append(row)
    return by_body
