"""From points to the shadow rays that they need, and from those to the light on each."""

import numpy as np

from ....protocol.columns import Floats, Ints, wrap
from ....protocol.enums import RaySense
from ....protocol.ids import NO_ID
from ....protocol.replies import CastRays, ReadLights
from ....protocol.typed import (
    Bool,
    Int,
    float32s,
    float64s,
    int32s,
    int64s,
    native,
    new_float64s,
    new_int32s,
    new_int64s,
    new_points,
    take_rows,
)
from ...tables.scene import Scene
from ..casting import AsksHost
from ..gate import decimal
from .lamp import Lamp
from .lamps import Lamps

_NO_ID: Int = NO_ID
_SIGHT: Int = RaySense.SIGHT.value
_MOST_NAMED = 4


@native
def is_fully_lit(scene: Scene) -> Bool:
    """Whether every point has the light 1, whatever the host may say."""
    lamps: Lamps = scene.kept(Lamps)
    lamps.catch_up()
    return lamps.ambient >= 1 and not lamps.count


def light_on(
    scene: Scene, points: Floats, spaces: Ints, sources: Ints, read: Ints | None = None
) -> AsksHost["Lighting"]:
    """A source's bodies don't shade its points.

    It asks the host to read the lamps near them again, unless it has just `read` those.
    """
    lamps: Lamps = scene.kept(Lamps)
    near = _near_each(lamps, points, spaces)
    if len(points) and lamps.count and lamps.lights.has("polled"):
        moves, indices = lamps.moves, set().union(*near)
        if read is None or not indices <= set(read.tolist()):
            yield ReadLights(np.array(sorted(indices), np.int32))
        lamps.catch_up()
        if lamps.moves != moves:
            near = _near_each(lamps, points, spaces)
    return Lighting(lamps, near, points, spaces, sources)


@native
class Lighting:
    """A beam is what one lamp would give to one point."""

    rays: CastRays
    first_ray: Ints
    """Point n has the rays from item n up to item n + 1."""
    _ambient: float
    _first_beam: Ints
    _lamps: list[Lamp]
    _amounts: Floats
    _transmissions: Floats
    _levels: Floats

    def __init__(
        self, lamps: Lamps, near: list[list[int]], points: Floats, spaces: Ints, sources: Ints
    ) -> None:
        self._ambient = lamps.ambient
        self._find_beams(lamps, near, points)
        self._aim_rays(points, spaces, sources)

    def levels(self, transmissions: Floats) -> Floats:
        """From 0 to 1, given what each of `rays` lets through. NaN where one of those is."""
        self._transmissions, self._levels = transmissions, new_float64s(len(self.first_ray) - 1)
        first_beam, amount = int64s(self._first_beam), float64s(self._amounts)
        through, level = float64s(transmissions), float64s(self._levels)
        ray: Int = 0
        lamp: Lamp
        for point in range(len(level)):
            total = self._ambient
            for beam in range(first_beam[point], first_beam[point + 1]):
                lamp = self._lamps[beam]
                total += amount[beam] * (through[ray] if lamp.wall_mask else 1.0)
                ray += lamp.wall_mask != 0
            level[point] = 0.0 if total < 0 else 1.0 if total > 1 else total
        return self._levels

    def describe(self, point: int) -> str:
        """After `levels`. The lamps that give most come first. Full light with no lamp is ""."""
        if self._ambient >= 1 and self._first_beam[point] == self._first_beam[point + 1]:
            return ""
        shares = iter(self._transmissions[self.first_ray[point] :].tolist())
        beams = []
        for beam in range(self._first_beam[point], self._first_beam[point + 1]):
            lamp: Lamp = self._lamps[beam]
            share = next(shares) if lamp.wall_mask else 1.0
            beams.append((float(self._amounts[beam]) * share, lamp.name))
        beams.sort(key=_strength, reverse=True)
        parts = [
            f"{name} {decimal(given)}" if given else f"{name} in shadow" for given, name in beams
        ]
        if len(parts) > _MOST_NAMED:
            parts[_MOST_NAMED:] = [f"{len(parts) - _MOST_NAMED} more"]
        causes = ", ".join([f"ambient {decimal(self._ambient)}", *parts])
        return f"light {decimal(self._levels[point])} ({causes})"

    def nbytes(self) -> int:
        beams: int = 3 * self._amounts.nbytes
        return beams + 2 * self.first_ray.nbytes + self.rays.nbytes()

    @native
    def _find_beams(self, lamps: Lamps, near: list[list[int]], points: Floats) -> None:
        count: Int = 0
        for indices in near:
            count += len(indices)
        amounts, self._first_beam = new_float64s(count), new_int64s(len(near) + 1)
        amount, first_beam, at = float64s(amounts), int64s(self._first_beam), float32s(points)
        self._lamps, first_beam[0], count = [], 0, 0
        lamp: Lamp
        for point in range(len(first_beam) - 1):
            surely = self._ambient
            for index in near[point]:
                lamp = lamps.at(index)
                given: float = lamp.light_on(at[3 * point], at[3 * point + 1], at[3 * point + 2])
                if given:
                    self._lamps.append(lamp)
                    amount[count] = given
                    count += 1
                    surely += min(given, 0.0)
            if surely >= 1:  # No shadow could matter.
                count = first_beam[point]
                del self._lamps[count:]
            first_beam[point + 1] = count
        self._amounts = amounts[:count]

    @native
    def _aim_rays(self, points: Floats, spaces: Ints, sources: Ints) -> None:
        count: Int = 0
        lamp: Lamp
        for lamp in self._lamps:
            count += lamp.wall_mask != 0
        ends, masks, of_point = new_points(count), new_int64s(count), new_int64s(count)
        lights, senses = new_int64s(count), new_int32s(count)
        self.first_ray = new_int64s(len(points) + 1)
        end, mask, owner = float32s(ends), int64s(masks), int64s(of_point)
        light, sense, at = int64s(lights), int32s(senses), float32s(points)
        first_beam, first_ray = int64s(self._first_beam), int64s(self.first_ray)
        ray: Int = 0
        first_ray[0] = 0
        for point in range(len(first_ray) - 1):
            for beam in range(first_beam[point], first_beam[point + 1]):
                lamp = self._lamps[beam]
                if not lamp.wall_mask:
                    continue
                if lamp.is_directional:
                    end[3 * ray] = at[3 * point] + lamp.to_x
                    end[3 * ray + 1] = at[3 * point + 1] + lamp.to_y
                    end[3 * ray + 2] = at[3 * point + 2] + lamp.to_z
                    light[ray] = _NO_ID
                else:
                    end[3 * ray], end[3 * ray + 1], end[3 * ray + 2] = lamp.x, lamp.y, lamp.z
                    light[ray] = lamp.id
                mask[ray], owner[ray], sense[ray] = lamp.wall_mask, point, _SIGHT
                ray += 1
            first_ray[point + 1] = ray
        columns = {
            "start": take_rows(points, of_point),
            "end": ends,
            "space": take_rows(spaces, of_point),
            "mask": masks,
            "source": take_rows(sources, of_point),
            "sense": senses,
            "light": lights,
        }
        self.rays = wrap(CastRays, count, columns)


@native
def _near_each(lamps: Lamps, points: Floats, spaces: Ints) -> list[list[int]]:
    lamps.catch_up()
    at, space, near = float32s(points), int64s(spaces), []
    for row in range(len(space)):
        x, y, z = at[3 * row], at[3 * row + 1], at[3 * row + 2]
        near.append(lamps.near(space[row], x, y, z))
    return near


def _strength(beam: tuple[float, str]) -> float:
    return abs(beam[0])
