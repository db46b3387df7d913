"""The rays of sights: one from each point that eyes could see, and those for its light."""

import math

import numpy as np

from ....protocol.columns import Floats, Ints, indices_where, wrap
from ....protocol.enums import RaySense
from ....protocol.ids import INDEX_MASK
from ....protocol.replies import CastRays, Explanation
from ....protocol.typed import (
    Int,
    flags,
    float32s,
    float64s,
    int32s,
    int64s,
    native,
    new_flags,
    new_float64s,
    new_int32s,
    new_int64s,
    new_points,
    put_rows,
    repeat_row,
    take_rows,
)
from ...tables.pairs import Pairs, Pulses
from ...tables.scene import Scene
from ..casting import AsksHost, Volley, crossings_in_maps
from ..crossings import crossings_on
from ..gate import Case
from ..light.lighting import Lighting, light_on
from .bodies import Bodies, sights_among
from .views import Gaze
from .wording import Glimpse, word_seen, word_unseen

_INDEX_MASK: Int = INDEX_MASK
_SIGHT = np.array([RaySense.SIGHT], np.int32)
_NOT_CAST = np.array([math.nan], np.float64)
_NONE = np.array([-1], np.int64)
_ZERO = np.zeros(1)


def aim_at_bodies(scene: Scene, pulses: Pulses, pairs: Pairs) -> AsksHost[Volley]:
    lines: _Lines = _Lines(scene, pulses, pairs)
    spaces = take_rows(pulses.peek("space"), lines.pulse_of_point)
    sources = take_rows(pulses.peek("source"), lines.pulse_of_point)
    lighting = yield from light_on(scene, lines.points, spaces, sources)
    return _Sighting(scene, pulses, pairs, lines, lighting)


@native
class _Lines:
    """Each joins a pair's eyes to a point that one of its zones holds. They go by pair."""

    pair_count: Int
    pair: Ints
    point: Ints
    number: Ints
    """That of its point within the body."""
    strength: Floats
    # The points that have a line.
    points: Floats
    pulse_of_point: Ints

    def __init__(self, scene: Scene, pulses: Pulses, pairs: Pairs) -> None:
        sights = sights_among(scene, pulses)
        assert sights is not None
        bodies: Bodies = Bodies(scene, pulses, sights)
        self.pair_count = pairs.size
        self._find(Gaze(scene), bodies, pulses, pairs)
        self._keep_their_points(bodies)

    @native
    def _find(self, gaze: Gaze, bodies: Bodies, pulses: Pulses, pairs: Pairs) -> None:
        pulse_of, listener, first = int64s(pairs.pulse), int64s(pairs.listener), bodies.first
        count: Int = 0
        for row in range(len(pulse_of)):
            count += first[pulse_of[row] + 1] - first[pulse_of[row]]
        rows, points, numbers = new_int64s(count), new_int64s(count), new_int64s(count)
        strengths, watchers = new_float64s(count), pulses.peek("watchers")
        pair, point_of, number = int64s(rows), int64s(points), int64s(numbers)
        strength = float64s(strengths)
        count = 0
        for row in range(len(pulse_of)):
            pulse = pulse_of[row]
            gaze.turn_to(listener[row], watchers[pulse])
            for point in range(first[pulse], first[pulse + 1]):
                pair[count], point_of[count], number[count] = row, point, point - first[pulse]
                strength[count] = gaze.strength(bodies.point, point) * bodies.visibility[point]
                count += strength[count] > 0
        self.pair, self.point = rows[:count], points[:count]
        self.number, self.strength = numbers[:count], strengths[:count]

    @native
    def _keep_their_points(self, bodies: Bodies) -> None:
        wanted, places = new_flags(len(bodies.visibility)), new_int64s(len(bodies.visibility))
        is_wanted, place, point_of = flags(wanted), int64s(places), int64s(self.point)
        for point in range(len(is_wanted)):
            is_wanted[point] = False
        for line in range(len(point_of)):
            is_wanted[point_of[line]] = True
        self.points = take_rows(bodies.points, indices_where(wanted))
        self.pulse_of_point = new_int64s(len(self.points))
        pulse_of = int64s(self.pulse_of_point)
        count: Int = 0
        for pulse in range(len(bodies.is_sight)):
            for point in range(bodies.first[pulse], bodies.first[pulse + 1]):
                if is_wanted[point]:
                    place[point], pulse_of[count] = count, pulse
                    count += 1
        for line in range(len(point_of)):
            point_of[line] = place[point_of[line]]


class _Sighting(Volley):
    """The rays go by point, its light's first, since a host looks round each start just once."""

    def __init__(
        self, scene: Scene, pulses: Pulses, pairs: Pairs, lines: _Lines, lighting: Lighting
    ) -> None:
        self._lines, self._lighting = lines, lighting
        known = lighting.levels(repeat_row(_NOT_CAST, lighting.rays.size))
        self._ray_of_line, self._ray_of_light, point_of_ray, self.needed_by = _number_rays(
            lines, lighting.first_ray, known
        )
        self.rays = _rays_to_eyes(scene, pulses, pairs, lines, point_of_ray, self.needed_by)
        if lighting.rays.size:
            _put_at(self.rays, self._ray_of_light, lighting.rays)

    def shares(self, through: Floats) -> Floats:
        self._through = through
        self._levels = self._lighting.levels(take_rows(through, self._ray_of_light))
        return _shares(self._lines, self._ray_of_line, through, self._levels)

    def describe(self, case: Case, row: int) -> str:
        return word_seen(case, self._glimpses(case.scene, row))

    def explain(self, case: Case, row: int) -> Explanation:
        return word_unseen(case, self._glimpses(case.scene, row))

    def nbytes(self) -> int:
        lines: _Lines = self._lines
        return 2 * super().nbytes() + self._lighting.nbytes() + 5 * lines.pair.nbytes

    def _glimpses(self, scene: Scene, row: int) -> dict[int, Glimpse]:
        lines: _Lines = self._lines
        glimpses = {}
        for line in indices_where(lines.pair == row).tolist():
            ray, point = int(self._ray_of_line[line]), int(lines.point[line])
            glimpses[int(lines.number[line])] = Glimpse(
                walls=self._walls_on(scene, ray) if ray >= 0 else [],
                through=float(self._through[ray]) if ray >= 0 else 1.0,
                light=float(self._levels[point]),
                lamps=self._lighting.describe(point),
            )
        return glimpses

    def _walls_on(self, scene: Scene, ray: int) -> list[tuple[str, float]]:
        assert scene.rays
        crossed = crossings_on(scene.rays.spans, int(self.asked_as[ray]))
        in_maps = crossings_in_maps(scene, self.rays.take(np.array([ray], np.int64)))
        walls = zip(crossed.name, crossed.transmission.tolist(), strict=True)
        return [*walls, *((what, share) for _, what, share in in_maps)]


@native
def _number_rays(
    lines: _Lines, first_of_light: Ints, known_levels: Floats
) -> tuple[Ints, Ints, Ints, Ints]:
    """The ray of each line and of each of the light's; and each ray's point and first pair.

    A line to a point that is surely dark has the ray -1.
    """
    point_of, pair_of, level = int64s(lines.point), int64s(lines.pair), float64s(known_levels)
    first_light, cursors = int64s(first_of_light), repeat_row(_NONE, len(level))
    counts, earliest = new_int64s(len(level)), int64s(cursors)
    free = int64s(counts)
    for point in range(len(free)):
        free[point] = 0
    size: Int = first_light[len(level)]
    for line in range(len(point_of)):
        if level[point_of[line]] != 0:
            free[point_of[line]] += 1
            size += 1
        if earliest[point_of[line]] < 0:
            earliest[point_of[line]] = pair_of[line]

    of_lines, of_lights = new_int64s(len(point_of)), new_int64s(first_light[len(level)])
    points, pairs = new_int64s(size), new_int64s(size)
    ray_of_line, ray_of_light = int64s(of_lines), int64s(of_lights)
    point_of_ray, needed_by = int64s(points), int64s(pairs)
    ray: Int = 0
    for point in range(len(free)):
        for light in range(first_light[point], first_light[point + 1]):
            ray_of_light[light], point_of_ray[ray], needed_by[ray] = ray, point, earliest[point]
            ray += 1
        count = free[point]
        free[point] = ray
        ray += count
    for line in range(len(point_of)):
        point, ray_of_line[line] = point_of[line], -1
        if level[point] != 0:
            ray = free[point]
            ray_of_line[line], point_of_ray[ray], needed_by[ray] = ray, point, pair_of[line]
            free[point] += 1
    return of_lines, of_lights, points, pairs


@native
def _rays_to_eyes(
    scene: Scene, pulses: Pulses, pairs: Pairs, lines: _Lines, points: Ints, rows: Ints
) -> CastRays:
    ends, eyes = new_points(len(rows)), new_int32s(len(rows))
    end, listener_of_ray, row = float32s(ends), int32s(eyes), int64s(rows)
    listener, anchor_of = int64s(pairs.listener), int64s(scene.entities.listeners.anchor)
    place = float32s(scene.entities.anchors.position)
    for ray in range(len(row)):
        listener_of_ray[ray] = listener[row[ray]]
        at = 3 * (anchor_of[listener[row[ray]]] & _INDEX_MASK)
        for axis in range(3):
            end[3 * ray + axis] = place[at + axis]
    of_ray = take_rows(lines.pulse_of_point, points)
    columns = {
        "start": take_rows(lines.points, points),
        "end": ends,
        "space": take_rows(pulses.peek("space"), of_ray),
        "mask": take_rows(pulses.peek("wall_mask"), of_ray),
        "source": take_rows(pulses.peek("source"), of_ray),
        "listener": eyes,
        "sense": repeat_row(_SIGHT, len(rows)),
    }
    rays: CastRays = wrap(CastRays, len(rows), columns)
    return rays


@native
def _put_at(rays: CastRays, places: Ints, others: CastRays) -> None:
    for name in rays.arrays | others.arrays:
        put_rows(getattr(rays, name), places, others.read(name))


@native
def _shares(lines: _Lines, rays: Ints, cast: Floats, levels: Floats) -> Floats:
    """For each pair: what walls and darkness leave of the strength of its lines."""
    totals, shares = repeat_row(_ZERO, lines.pair_count), repeat_row(_ZERO, lines.pair_count)
    total, share, through, level = (
        float64s(totals),
        float64s(shares),
        float64s(cast),
        float64s(levels),
    )
    pair, point, strength = int64s(lines.pair), int64s(lines.point), float64s(lines.strength)
    ray = int64s(rays)
    for line in range(len(pair)):
        total[pair[line]] += strength[line]
        if ray[line] >= 0:
            share[pair[line]] += strength[line] * through[ray[line]] * level[point[line]]
    for row in range(len(share)):
        share[row] /= total[row]
    return shares
