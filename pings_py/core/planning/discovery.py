"""Which listeners are near each pulse, how near, and in what order."""

import math
from collections.abc import Iterator

from ...protocol.columns import Floats, Ints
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
    new_flags,
    new_float64s,
    new_int64s,
)
from ..tables.pairs import Pairs, Pulses
from ..tables.scene import Scene
from .audience import Audience
from .grid import find_near

_INDEX_MASK: Int = INDEX_MASK
_INFINITY: float = math.inf


def discover(scene: Scene, pulses: Pulses, audiences: list[Audience], most: Int) -> Iterator[Pairs]:
    """Every pair in range and a few more, in batches that lead to about `most` rows at most."""
    spheres = [audience.spheres for audience in audiences]
    places, version, radii = scene.entities.anchors.position, scene.places_version, _radii(pulses)
    end: Int = 0
    while end < pulses.size:
        pulse, listener, end = find_near(
            spheres, places, version, pulses.position, radii, end, most
        )
        yield measure(scene, pulses, pulse, listener)


@native
def _radii(pulses: Pulses) -> Floats:
    placed, radii = pulses.read("placed"), new_float64s(pulses.size)
    is_placed, given, radius = flags(placed), float32s(pulses.radius), float64s(radii)
    for each in range(len(radius)):
        radius[each] = given[each] if is_placed[each] else _INFINITY
    return radii


def measure(scene: Scene, pulses: Pulses, pulse_indices: Ints, listener_indices: Ints) -> Pairs:
    """Pairs with what the HEAR gates read. There is no distance between worlds or with no place."""
    listeners, anchors = scene.entities.listeners, scene.entities.anchors
    pulse_of, listener_of = int64s(pulse_indices), int64s(listener_indices)
    placed, spaces = pulses.read("placed"), pulses.read("space")
    is_placed, space = flags(placed), int64s(spaces)
    centre, radius = float32s(pulses.position), float32s(pulses.radius)
    anchor_of, own_radius = int64s(listeners.anchor), float32s(listeners.radius)
    max_range, place = float32s(listeners.max_range), float32s(anchors.position)
    has_place, own_space = flags(anchors.placed), int64s(anchors.space)

    size = len(pulse_of)
    distances, reaches = new_float64s(size), new_float64s(size)
    globals_, foreign = new_flags(size), new_flags(size)
    squared, reach = float64s(distances), float64s(reaches)
    is_global, is_foreign = flags(globals_), flags(foreign)
    has_global = has_foreign = False
    for row in range(size):
        pulse, listener = pulse_of[row], listener_of[row]
        anchor = anchor_of[listener] & _INDEX_MASK
        own: float = own_radius[listener]
        reach[row] = min(own + radius[pulse], max_range[listener])
        is_global[row], is_foreign[row] = own == _INFINITY, own_space[anchor] != space[pulse]
        has_global, has_foreign = has_global | is_global[row], has_foreign | is_foreign[row]
        total = 0.0
        if is_placed[pulse] and has_place[anchor] and not is_foreign[row]:
            for axis in range(3):
                offset: float = place[3 * anchor + axis]
                offset -= centre[3 * pulse + axis]
                total += offset * offset
        squared[row] = total

    columns = {"pulse": pulse_indices, "listener": listener_indices}
    columns["distance_squared"], columns["reach"] = distances, reaches
    if has_global:
        columns["is_global"] = globals_
    if has_foreign:
        columns["is_foreign"] = foreign
    return Pairs.of(size, columns)


def in_order(scene: Scene, pairs: Pairs) -> Pairs:
    """Within each pulse: nearest first with global listeners last, then by the listener's age.

    The rows of one pair keep their order.
    """
    globals_, order, keys = (
        pairs.read("is_global"),
        new_int64s(pairs.size),
        new_float64s(pairs.size),
    )
    pulse, listener, ids = int64s(pairs.pulse), int64s(pairs.listener), scene.entities.listeners.id
    squared, is_global = float64s(pairs.distance_squared), flags(globals_)
    rows, nearness = int64s(order), float64s(keys)
    start: Int = 0
    for row in range(len(rows)):
        rows[row], nearness[row] = row, _INFINITY if is_global[row] else squared[row]
        if row + 1 == len(rows) or pulse[row + 1] != pulse[row]:
            _sort(rows, nearness, start, row + 1, listener, int64s(ids))
            start = row + 1
    return pairs.take(order)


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
                if nearness[at - gap] == key:
                    other = rows[at - gap]
                    age, its_age = ids[listener[row]], ids[listener[other]]
                    if its_age < age or (its_age == age and other < row):
                        break
                rows[at], nearness[at] = rows[at - gap], nearness[at - gap]
                at -= gap
            rows[at], nearness[at] = row, key
        gap //= 3
