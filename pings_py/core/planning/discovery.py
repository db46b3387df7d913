"""Which listeners are near each pulse, how near, and in what order."""

import math

from ...protocol.columns import Floats, Ints, wrap
from ...protocol.ids import INDEX_MASK
from ...protocol.typed import (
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
    take_rows,
)
from ..senses.scent.trail import reach_over_trails
from ..senses.sight.bodies import measure_bodies
from ..tables.anchors import Anchors
from ..tables.entities import Listeners
from ..tables.grid import Spheres, find_near
from ..tables.pairs import Pairs, Pulses
from ..tables.scene import Scene
from .audience import Audience

_INDEX_MASK: Int = INDEX_MASK
_INFINITY: float = math.inf


@native
class Discovery:
    """Finds every pair in range and a few more, a batch at a time."""

    end: Int
    """The pulse with which the next batch begins."""
    _spheres: list[Spheres]
    _radii: Floats

    def __init__(self, pulses: Pulses, audiences: list[Audience]) -> None:
        self.end, self._spheres, self._radii = 0, [], new_float64s(pulses.size)
        placed, radius = pulses.peek("placed"), float64s(self._radii)
        is_placed, given = flags(placed), float32s(pulses.radius)
        for each in range(len(radius)):
            audience: Audience = audiences[each]
            self._spheres.append(audience.spheres)
            radius[each] = given[each] if is_placed[each] else _INFINITY

    @native
    def next_batch(self, scene: Scene, pulses: Pulses, most: Int) -> tuple[Ints, Ints]:
        """Pulses and listeners, which lead to about `most` rows at most."""
        if not self.end and scene.entities.types.has("sense"):
            measure_bodies(scene, pulses, self._radii)
        if not self.end and pulses.has("trail"):
            reach_over_trails(scene, pulses, self._radii)
        places, version = scene.entities.anchors.position, scene.places_version
        pulse, listener, self.end = find_near(
            self._spheres, places, version, pulses.position, self._radii, self.end, most
        )
        return pulse, listener


@native
def measure(scene: Scene, pulses: Pulses, pulse_indices: Ints, listener_indices: Ints) -> Pairs:
    """Pairs with what the HEAR gates read. There is no distance between worlds or with no place."""
    listeners: Listeners = scene.entities.listeners
    anchors: Anchors = scene.entities.anchors
    pulse_of, listener_of = int64s(pulse_indices), int64s(listener_indices)
    placed, spaces = pulses.peek("placed"), pulses.peek("space")
    is_placed, space = flags(placed), int64s(spaces)
    centre, radius = float32s(pulses.position), float32s(pulses.radius)
    anchor_of, own_radius = int64s(listeners.anchor), float32s(listeners.radius)
    max_range, place = float32s(listeners.max_range), float32s(anchors.position)
    has_place, own_space = flags(anchors.placed), int64s(anchors.space)

    size = len(pulse_of)
    distances, reaches = new_float64s(size), new_float64s(size)
    squared, reach = float64s(distances), float64s(reaches)
    columns = {
        "pulse": pulse_indices,
        "listener": listener_indices,
        "distance_squared": distances,
        "reach": reaches,
    }
    pairs: Pairs = wrap(Pairs, size, columns)
    has_global = has_foreign = False
    for row in range(size):
        pulse, listener = pulse_of[row], listener_of[row]
        anchor = anchor_of[listener] & _INDEX_MASK
        own: float = own_radius[listener]
        reach[row], squared[row] = min(own + radius[pulse], max_range[listener]), 0.0
        if own == _INFINITY:
            if not has_global:
                has_global, is_global = True, flags(pairs.is_global)
            is_global[row] = True
        if own_space[anchor] != space[pulse]:
            if not has_foreign:
                has_foreign, is_foreign = True, flags(pairs.is_foreign)
            is_foreign[row] = True
        elif is_placed[pulse] and has_place[anchor]:
            x = place[3 * anchor] - centre[3 * pulse]
            y = place[3 * anchor + 1] - centre[3 * pulse + 1]
            z = place[3 * anchor + 2] - centre[3 * pulse + 2]
            squared[row] = x * x + y * y + z * z
    return pairs


@native
def in_order(scene: Scene, pairs: Pairs) -> Pairs:
    """Within each pulse: nearest first with global listeners last, then by the listener's age."""
    globals_, pulses = pairs.peek("is_global"), pairs.pulse
    order, keys = new_int64s(pairs.size), new_float64s(pairs.size)
    pulse, listener = int64s(pulses), int64s(pairs.listener)
    squared, is_global = float64s(pairs.distance_squared), flags(globals_)
    rows, nearness, ids = int64s(order), float64s(keys), int64s(scene.entities.listeners.id)
    start: Int = 0
    for row in range(len(rows)):
        rows[row], nearness[row] = row, _INFINITY if is_global[row] else squared[row]
        if row + 1 == len(rows) or pulse[row + 1] != pulse[row]:
            _sort(rows, nearness, start, row + 1, listener, ids)
            start = row + 1
    columns = {
        name: values if values is pulses else take_rows(values, order)
        for name, values in pairs.arrays.items()
    }
    ordered: Pairs = wrap(Pairs, pairs.size, columns)
    return ordered


@native
def _sort(
    rows: Int64s, nearness: Float64s, start: Int, end: Int, listener: Int64s, ids: Int64s
) -> None:
    """Shellsort, which for the usual handful is an insertion sort."""
    gap: Int = 1
    while gap < (end - start) // 6:
        gap = 3 * gap + 1
    while gap:
        for taken in range(start + gap, end):
            row, key, at = rows[taken], nearness[taken], taken
            while at - gap >= start and nearness[at - gap] >= key:
                if nearness[at - gap] == key and ids[listener[rows[at - gap]]] < ids[listener[row]]:
                    break
                rows[at], nearness[at] = rows[at - gap], nearness[at - gap]
                at -= gap
            rows[at], nearness[at] = row, key
        gap //= 3
