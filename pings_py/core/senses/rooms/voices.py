"""The pulses that must go through portals, each with the listeners that are in other zones."""

import math

from ....protocol.columns import Bools
from ....protocol.ids import INDEX_MASK
from ....protocol.typed import (
    Bool,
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
from .doors import Door, Place
from .zones import Zones

_INDEX_MASK: Int = INDEX_MASK
_INFINITY: float = math.inf


@native
class Hearer(Place):
    """A pair's listener, with the way that has been found to it."""

    row: Int
    reach: float
    length: float
    transmission: float
    door: Door | None
    """The last on that way."""

    def __init__(self, row: Int, reach: float) -> None:
        self.row, self.reach = row, reach
        self.length, self.transmission, self.door = _INFINITY, 0.0, None


@native
class Voice(Place):
    """A pulse, with its hearers: those of endless reach, or the others."""

    falloff: Int
    hearers: list[Hearer]
    reach: float
    """The longest of theirs."""

    def __init__(self, falloff: Int) -> None:
        self.falloff, self.hearers, self.reach = falloff, [], 0.0


@native
def voices_of(
    zones: Zones, has_skin: Bool, entities: Entities, pulses: Pulses, pairs: Pairs
) -> list[Voice]:
    global_column, falloffs = pairs.peek("is_global"), pulses.peek("falloff")
    is_global, falloff, space = flags(global_column), int32s(falloffs), int64s(pulses.space)
    is_routed, centres = flags(pulses.through_portals), float32s(pulses.position)
    pulse_of, listener_of = int64s(pairs.pulse), int64s(pairs.listener)
    squared, reach = float64s(pairs.distance_squared), float64s(pairs.reach)
    anchors, anchor_of = entities.anchors, int64s(entities.listeners.anchor)
    places, anchor_space = float32s(anchors.position), int64s(anchors.space)

    voices: dict[int, Voice] = {}
    heard = []
    for row in range(len(reach)):
        pulse = pulse_of[row]
        if not is_routed[pulse] or is_global[row] or not squared[row] > 0:
            continue
        key = 2 * pulse + (reach[row] == _INFINITY)
        voice: Voice | None = voices.get(key)
        if voice is None:
            voice = voices[key] = Voice(falloff[pulse])
            _locate(voice, zones, has_skin, centres, pulse, space[pulse])
        anchor = anchor_of[listener_of[row]] & _INDEX_MASK
        hearer = Hearer(row, reach[row])
        _locate(hearer, zones, has_skin, places, anchor, anchor_space[anchor])
        if hearer.zone != voice.zone:
            if not voice.hearers:
                heard.append(voice)
            voice.hearers.append(hearer)
            voice.reach = max(voice.reach, hearer.reach)
    return heard


@native
def take_ways(pairs: Pairs, voices: list[Voice]) -> Bools:
    """Write the ways into the pairs, and say which pairs the pulses still reach."""
    squared, reach = float64s(pairs.distance_squared), float64s(pairs.reach)
    transmission, origin = float64s(pairs.transmission), float32s(pairs.origin)
    voice: Voice
    hearer: Hearer
    for voice in voices:
        for hearer in voice.hearers:
            row, door = hearer.row, hearer.door
            squared[row], transmission[row] = hearer.length * hearer.length, hearer.transmission
            if door is not None:
                origin[3 * row], origin[3 * row + 1], origin[3 * row + 2] = door.x, door.y, door.z
    passed = new_flags(len(reach))
    passes = flags(passed)
    for row in range(len(reach)):
        passes[row] = sqrt(squared[row]) <= reach[row] and transmission[row] > 0
    return passed


@native
def _locate(
    place: Place, zones: Zones, has_skin: Bool, points: Float32s, row: Int, space: Int
) -> None:
    place.x, place.y, place.z = points[3 * row], points[3 * row + 1], points[3 * row + 2]
    place.zone = zones.at(place.x, place.y, place.z, space, has_skin)
