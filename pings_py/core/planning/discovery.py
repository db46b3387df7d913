"""Which listeners are near each pulse, how near, and in what order: where a step's time goes.

Planning calls only `Hearers.candidates`, `spell_out`, `Hearers.measure` and `delivery_order`. The
candidates are every pair in range, and as few others as is cheap.
"""

import math
from typing import NamedTuple

import numpy as np

from ...protocol.columns import NO_INTS, Floats, Ints, are_alike, expand, greatest, least
from ...protocol.ids import INDEX_MASK
from ..senses.falloff import squared_distances_of
from ..tables.entities import Entities
from ..tables.pairs import Pairs, Pulses
from ..tables.scene import Scene
from .grid import Grid

# Below this many pairs, testing them all beats asking a grid.
_FEW_PAIRS = 3000
# Radii within this factor of each other share a grid.
_BAND_FACTOR = 4.0
_SMALLEST_CELL = 2.0**-10
# A grid is kept until a listener has strayed by this many cells from where it was indexed.
_MOST_DRIFT = 1 / 8


class Candidates(NamedTuple):
    """Pairs before they are spelled out: each pulse with all of `listeners`, or with a slice."""

    size: int
    pulses: Ints
    listeners: Ints
    slices: tuple[Ints, Ints] | None = None
    """Their starts and counts."""

    def spell_out(self) -> tuple[Ints, Ints]:
        _, pulses, listeners, slices = self
        if slices:
            return pulses.repeat(slices[1]), listeners.take(expand(*slices))
        return pulses.repeat(len(listeners)), listeners[None].repeat(len(pulses), 0).ravel()


def _all_pairs(pulses: Ints, listeners: Ints) -> Candidates:
    return Candidates(len(pulses) * len(listeners), pulses, listeners)


def spell_out(candidates: list[Candidates]) -> tuple[Ints, Ints]:
    """The pulse and the listener of each candidate."""
    if len(candidates) == 1:
        return candidates[0].spell_out()
    parts = (part.spell_out() for part in candidates)
    pulses, listeners = zip((NO_INTS, NO_INTS), *parts, strict=True)
    return np.concatenate(pulses), np.concatenate(listeners)


def _by_size(sizes: Floats, floor: float) -> list[Ints]:
    """The indices of the finite sizes, in groups of like size. Those up to `floor` are one."""
    levels = np.ceil(np.log(np.maximum(sizes / floor, 1)) / math.log(_BAND_FACTOR))
    return [(levels == level).nonzero()[0] for level in np.unique(levels)]


class _Band(NamedTuple):
    """Listeners of like radius."""

    listeners: Ints
    anchors: Ints
    radius: float
    grids: dict[float, tuple[int, Grid]]
    """By cell size, each with the version of the places that it last saw."""

    def near(
        self, places: Floats, version: int, pulses: Ints, centres: Floats, reach: Floats
    ) -> Candidates:
        """`reach` is each pulse's radius plus the band's."""
        if len(pulses) * len(self.listeners) <= _FEW_PAIRS:
            return _all_pairs(pulses, self.listeners)
        # Rounded up to a few sizes, so that pings of slightly different radii find the same grid.
        cell_size = 2 ** (math.ceil(2 * math.log2(max(greatest(reach), _SMALLEST_CELL))) / 2)
        seen, grid = self.grids.get(cell_size, (None, None))
        if not grid or seen != version:
            points = places.take(self.anchors, 0)
            if not (grid and grid.follow(points) <= _MOST_DRIFT * cell_size):
                grid = Grid(self.listeners, points, cell_size)
            self.grids[cell_size] = version, grid
        box, starts, counts = grid.slices(centres, reach)
        return Candidates(int(counts.sum()), pulses.take(box), grid.listeners, (starts, counts))


class Discovery:
    """The grids of some listeners of finite radius.

    Listeners and pulses are both grouped by radius, so that one huge sphere doesn't coarsen the
    grid for all the small ones.
    """

    def __init__(self, listeners: Ints, anchors: Ints, radii: Floats) -> None:
        self._listeners, radii = listeners, radii.astype(np.float64)
        typical = float(np.partition(radii, len(radii) // 2)[len(radii) // 2]) if len(radii) else 0
        self._bands = [
            _Band(listeners[index], anchors[index], float(radii[index].max()), {})
            for index in _by_size(radii, max(2 * typical, _SMALLEST_CELL))
        ]

    def candidates(
        self, places: Floats, version: int, pulses: Ints, centres: Floats, radii: Floats
    ) -> list[Candidates]:
        """`places` are the anchors' positions, and `version` changes when they do.

        `centres` and `radii` belong to `pulses`.
        """
        if len(pulses) * len(self._listeners) <= _FEW_PAIRS:
            return [_all_pairs(pulses, self._listeners)]
        smallest, most = least(radii), greatest(radii)
        if math.isinf(most):
            finite = np.isfinite(radii)
            found = self.candidates(places, version, pulses[finite], centres[finite], radii[finite])
            return [_all_pairs(pulses[~finite], self._listeners), *found]
        found = []
        for band in self._bands:
            reach = radii + band.radius
            floor = max(smallest + band.radius, _SMALLEST_CELL) * _BAND_FACTOR
            for rows in [slice(None)] if most + band.radius <= floor else _by_size(reach, floor):
                found.append(band.near(places, version, pulses[rows], centres[rows], reach[rows]))
        return found


class Hearers:
    """The listeners that can hear one kind of ping by themselves. Arrays go by listener index."""

    def __init__(self, entities: Entities, heads: Ints) -> None:
        listeners, anchors = entities.listeners, entities.anchors
        self.anchor_of: Ints = listeners.anchor & INDEX_MASK
        self.radius_of = listeners.radius.astype(np.float64)
        is_global = np.isinf(self.radius_of[heads])
        local, self.globals = heads[~is_global], heads[is_global]
        self._discovery = Discovery(local, self.anchor_of[local], self.radius_of[local])
        spaces = anchors.space[self.anchor_of[heads]]
        alike = len(spaces) and are_alike(spaces) and anchors.placed[self.anchor_of[heads]].all()
        self._only_space = int(spaces[0]) if alike else None

    def candidates(self, scene: Scene, pulses: Pulses) -> list[Candidates]:
        indices = np.arange(pulses.size)
        radii = pulses.radius.astype(np.float64)
        if pulses.has("placed"):
            radii[~pulses.placed] = np.inf
        found = self._discovery.candidates(
            scene.entities.anchors.position, scene.places_version, indices, pulses.position, radii
        )
        if len(self.globals):
            found.append(_all_pairs(indices, self.globals))
        return found

    def measure(self, scene: Scene, pulses: Pulses, pulse: Ints, listener: Ints) -> Pairs:
        """Pairs with what the HEAR gates read."""
        listeners, anchors = scene.entities.listeners, scene.entities.anchors
        anchor = self.anchor_of.take(listener)
        pairs = Pairs.of(len(pulse), {"pulse": pulse, "listener": listener})
        squared = squared_distances_of(pulses.position, pulse, anchors.position, anchor)
        pairs.distance_squared = squared
        pairs.reach = self.radius_of.take(listener)
        if len(self.globals):
            pairs.is_global = np.isinf(pairs.reach)
        pairs.reach += pulses.radius.astype(np.float64).take(pulse)
        if listeners.has("max_range"):
            np.minimum(pairs.reach, listeners.max_range.take(listener), out=pairs.reach)

        if not (are_alike(pulses.space) and pulses.space.item(0) == self._only_space):
            pairs.is_foreign = anchors.space.take(anchor) != pulses.space.take(pulse)
            squared[pairs.is_foreign | ~anchors.placed.take(anchor)] = 0
        if pulses.has("placed"):
            squared[~pulses.placed.take(pulse)] = 0
        return pairs


def delivery_order(scene: Scene, pulses: Pulses, pairs: Pairs) -> Ints:
    """By pulse, then nearest first with global listeners last, then by the listener's age.

    The rows of one pair keep their order.
    """
    nearness = pairs.distance_squared
    if pairs.has("is_global"):
        nearness = np.where(pairs.is_global, np.inf, nearness)
    ages = scene.entities.listeners.id
    if pairs.size < 200:
        return np.lexsort((ages.take(pairs.listener), nearness, pairs.pulse))

    # lexsort is ten times slower than one plain sort, so pack each pair into one integer: its
    # pulse, the leading bits of its distance (positive floats order like their bits), its index.
    index_bits, pulse_bits = pairs.size.bit_length(), pulses.size.bit_length()
    keys = nearness.view(np.int64) >> (pulse_bits + index_bits) << index_bits
    keys |= pairs.pulse << (63 - pulse_bits)
    keys |= np.arange(pairs.size)
    keys.sort()
    order = keys & ((1 << index_bits) - 1)

    # Only neighbours that those bits can't tell apart need the exact comparison.
    keys >>= index_bits
    ties = (keys[1:] == keys[:-1]).nonzero()[0]
    if len(ties):
        tied = np.zeros(pairs.size, bool)
        tied[ties] = tied[ties + 1] = True
        rows = order[tied]
        exact = np.lexsort((ages[pairs.listener[rows]], nearness[rows], pairs.pulse[rows]))
        order[tied] = rows[exact]
    return order
