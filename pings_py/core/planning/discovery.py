"""Which listeners are near each pulse, how near, and in what order: where a step's time goes.

Planning calls only `Hearers.candidates`, `spell_out`, `Hearers.measure` and `delivery_order`. The
candidates are every pair in range, and as few others as is cheap.
"""

from __future__ import annotations

import math
from functools import cached_property
from typing import TypeAlias

import numpy as np

from ...protocol.columns import NO_INTS, Floats, Ints, are_alike, expand, greatest, least
from ...protocol.ids import INDEX_MASK
from ..senses.falloff import squared_distances_of
from ..tables.entities import Entities
from ..tables.pairs import Pairs, Pulses
from ..tables.scene import Scene
from .grid import ListenerGrid

# Below this many pairs, testing them all beats asking a grid.
_FEW_PAIRS = 3000
# Radii within this factor of each other share a grid.
_BAND_FACTOR = 4.0
_SMALLEST_CELL = 2.0**-10
# A grid is kept until a listener has strayed by this many cells from where it was indexed.
_MOST_DRIFT = 1 / 8


class Slices:
    """Candidates before they are spelled out: each pulse with a slice of `listeners`."""

    __slots__ = ("_counts", "_ends", "_listeners", "_pulses", "_starts", "size")

    def __init__(self, pulses: Ints, starts: Ints, counts: Ints, listeners: Ints) -> None:
        self._pulses, self._listeners = pulses, listeners
        self._starts, self._counts, self._ends = starts, counts, counts.cumsum()
        self.size: int = self._ends.item(-1) if len(counts) else 0

    def spell_out(self) -> tuple[Ints, Ints]:
        listeners = self._listeners.take(expand(self._starts, self._counts, self._ends))
        return self._pulses.repeat(self._counts), listeners


class AllPairs:
    """Candidates before they are spelled out: each pulse with each listener."""

    def __init__(self, pulses: Ints, listeners: Ints) -> None:
        self._pulses, self._listeners = pulses, listeners
        self.size = len(pulses) * len(listeners)

    def spell_out(self) -> tuple[Ints, Ints]:
        listeners = self._listeners[None].repeat(len(self._pulses), 0).ravel()
        return self._pulses.repeat(len(self._listeners)), listeners


Candidates: TypeAlias = Slices | AllPairs


def spell_out(candidates: list[Candidates]) -> tuple[Ints, Ints]:
    """The pulse and the listener of each candidate."""
    if len(candidates) == 1:
        return candidates[0].spell_out()
    parts = (part.spell_out() for part in candidates)
    pulses, listeners = zip((NO_INTS, NO_INTS), *parts, strict=True)
    return np.concatenate(pulses), np.concatenate(listeners)


def _bands(sizes: Floats, floor: float) -> list[Ints]:
    """The indices of the finite sizes, in groups of like size. Those up to `floor` are one."""
    levels = np.ceil(np.log(np.maximum(sizes / floor, 1)) / math.log(_BAND_FACTOR))
    return [(levels == level).nonzero()[0] for level in np.unique(levels)]


class _Band:
    """Listeners of like radius, with their grids by cell size."""

    def __init__(self, listeners: Ints, anchors: Ints, radius: float) -> None:
        self.listeners = listeners
        self.radius = radius
        self._anchors = anchors
        self._current: dict[float, ListenerGrid] = {}
        self._earlier: dict[float, ListenerGrid] = {}

    def moved(self) -> None:
        self._earlier, self._current = self._current, {}

    def near(self, places: Floats, pulses: Ints, centres: Floats, reach: Floats) -> Candidates:
        """`reach` is each pulse's radius plus the band's."""
        if len(pulses) * len(self.listeners) <= _FEW_PAIRS:
            return AllPairs(pulses, self.listeners)
        # Rounded up to a few sizes, so that pings of slightly different radii find the same grid.
        cell_size = 2 ** (math.ceil(2 * math.log2(max(greatest(reach), _SMALLEST_CELL))) / 2)
        if cell_size not in self._current:
            points = places.take(self._anchors, 0)
            grid = self._earlier.get(cell_size)
            if not (grid and grid.follow(points) <= _MOST_DRIFT * cell_size):
                grid = ListenerGrid(self.listeners, points, cell_size)
            self._current[cell_size] = grid
        grid = self._current[cell_size]
        box, starts, counts = grid.near(centres, reach)
        return Slices(pulses.take(box), starts, counts, grid.listeners)


class Discovery:
    """The grids of some listeners of finite radius.

    Listeners and pulses are both grouped by radius, so that one huge sphere doesn't coarsen the
    grid for all the small ones.
    """

    def __init__(self, listeners: Ints, anchors: Ints, radii: Floats) -> None:
        self._listeners, self._anchors, self._radii = listeners, anchors, radii
        self._places_version = -1

    @cached_property
    def _bands(self) -> list[_Band]:
        radii = self._radii.astype(np.float64)
        typical = float(np.partition(radii, len(radii) // 2)[len(radii) // 2])
        return [
            _Band(self._listeners[index], self._anchors[index], float(radii[index].max()))
            for index in _bands(radii, max(2 * typical, _SMALLEST_CELL))
        ]

    def candidates(
        self, places: Floats, places_version: int, pulses: Ints, centres: Floats, radii: Floats
    ) -> list[Candidates]:
        """`places` are the anchors' positions; `centres` and `radii` belong to `pulses`."""
        if len(pulses) * len(self._listeners) <= _FEW_PAIRS:
            return [AllPairs(pulses, self._listeners)]
        if places_version != self._places_version:
            self._places_version = places_version
            for band in self._bands:
                band.moved()
        found: list[Candidates] = []
        smallest, most = least(radii), greatest(radii)
        if math.isinf(most):
            finite = np.isfinite(radii)
            found.append(AllPairs(pulses[~finite], self._listeners))
            if not finite.any():
                return found
            pulses, centres, radii = pulses[finite], centres[finite], radii[finite]
            most = greatest(radii)
        for band in self._bands:
            reach = radii + band.radius
            floor = max(smallest + band.radius, _SMALLEST_CELL) * _BAND_FACTOR
            if most + band.radius <= floor:
                found.append(band.near(places, pulses, centres, reach))
                continue
            found += [
                band.near(places, pulses[index], centres[index], reach[index])
                for index in _bands(reach, floor)
            ]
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
            found.append(AllPairs(indices, self.globals))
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
