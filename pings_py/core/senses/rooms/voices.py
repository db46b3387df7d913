"""The pulses that must go through portals, each with the listeners that are in other zones."""

import math
from typing import TypeAlias

from ....protocol.columns import Bools
from ....protocol.ids import INDEX_MASK
from ....protocol.typed import (
    Float32s,
    Int,
    flags,
    float32s,
    float64s,
    int32s,
    int64s,
    native,
    new_flags,
    sqrt,
)
from ...tables.entities import Entities
from ...tables.pairs import Pairs, Pulses
from .ways import Point
from .zones import Finder

_INDEX_MASK: Int = INDEX_MASK
_INFINITY: float = math.inf

Hearer: TypeAlias = tuple[int, int, Point, float]
"""A pair's row, its listener's zone and position, and its reach."""
Voice: TypeAlias = tuple[int, Point, int, list[Hearer]]
"""A pulse's zone, position and falloff, and its hearers: those of endless reach, or the others."""
Arrival: TypeAlias = tuple[int, tuple[float, float, Point]]
"""A pair's row, and its way's length, transmission and last door."""


def voices_of(finder: Finder, entities: Entities, pulses: Pulses, pairs: Pairs) -> list[Voice]:
    global_column, falloffs = pairs.read("is_global"), pulses.read("falloff")
    is_global, falloff, space = flags(global_column), int32s(falloffs), int64s(pulses.space)
    is_routed, centres = flags(pulses.through_portals), float32s(pulses.position)
    pulse_of, listener_of = int64s(pairs.pulse), int64s(pairs.listener)
    squared, reach = float64s(pairs.distance_squared), float64s(pairs.reach)
    anchor_of = int64s(entities.listeners.anchor)
    places, anchor_space = float32s(entities.anchors.position), int64s(entities.anchors.space)

    zone_at = finder.zone_at
    voices: dict[int, Voice] = {}
    for row in range(len(reach)):
        pulse = pulse_of[row]
        if is_routed[pulse] and not is_global[row] and squared[row] > 0:
            key = 2 * pulse + (reach[row] == _INFINITY)
            if (voice := voices.get(key)) is None:
                centre = _point(centres, pulse)
                voice = voices[key] = (zone_at(centre, space[pulse]), centre, falloff[pulse], [])
            anchor = anchor_of[listener_of[row]] & _INDEX_MASK
            place = _point(places, anchor)
            if (zone := zone_at(place, anchor_space[anchor])) != voice[0]:
                voice[3].append((row, zone, place, reach[row]))
    return [voice for voice in voices.values() if voice[3]]


def take_ways(pairs: Pairs, voices: list[Voice], arrivals: list[Arrival]) -> Bools:
    """Write the ways into the pairs, and say which pairs the pulses still reach."""
    squared, reach = float64s(pairs.distance_squared), float64s(pairs.reach)
    transmission, origin = float64s(pairs.transmission), float32s(pairs.origin)
    row: Int
    length: float
    for voice in voices:
        for row, _, _, _ in voice[3]:
            squared[row], transmission[row] = _INFINITY, 0.0
    for row, (length, share, door) in arrivals:
        squared[row], transmission[row] = length * length, share
        origin[3 * row], origin[3 * row + 1], origin[3 * row + 2] = door
    passed = new_flags(len(reach))
    passes = flags(passed)
    for row in range(len(reach)):
        passes[row] = sqrt(squared[row]) <= reach[row] and transmission[row] > 0
    return passed


@native
def _point(points: Float32s, row: Int) -> Point:
    return points[3 * row], points[3 * row + 1], points[3 * row + 2]
