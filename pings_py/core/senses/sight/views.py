"""The view zones of all eyes, and which of them holds a point."""

import math
from collections.abc import Sequence

import numpy as np

from ....protocol.columns import Bools, Floats, Ints
from ....protocol.field import fields_of
from ....protocol.ids import INDEX_MASK, NO_ID
from ....protocol.sight import PutEyes
from ....protocol.typed import (
    Bool,
    Float32s,
    Float64s,
    Int,
    Int64s,
    float32s,
    float64s,
    int64s,
    native,
    sqrt,
)
from ...tables.entities import Entities
from ...tables.scene import Scene
from ..falloff import attenuate

_INDEX_MASK: Int = INDEX_MASK
_FIELDS = tuple(fields_of(PutEyes.Zone))
# Directions arrive as float32, and a point exactly on an edge should be inside.
_TOLERANCE = 1e-4
# In the margin, a watched point keeps the strength that it had at this share of the range.
_NEARLY: float = 0.99
_UPRIGHT: float = 1e-6
# A zone's limits: its range, and the cosines of half its width and height. Then its margin's.
_RANGE: Int = 0
_WIDTH: Int = 1
_HEIGHT: Int = 2
_MARGIN: Int = 3
_LIMITS: Int = 6
_ANY_ANGLE: float = -2.0
_ROUND: float = 2.0


@native
class Views:
    """Listener n has the zones from `first[n]` up to `first[n + 1]`."""

    are_eyes: Bools
    bodies: Ints
    reach: Floats
    """By listener: it sees nothing further away, even in a margin."""
    first: Ints
    zones: dict[str, Floats]
    """By the name of a field."""
    names: list[str]
    limits: Floats

    def __init__(self, entities: Entities) -> None:
        size, eyes = entities.listeners.size, entities.eyes.take(entities.eyes.used_indices())
        eyes = eyes.keep(entities.listeners.holds(eyes.listener))
        eyes = eyes.take(np.argsort(eyes.listener & INDEX_MASK).astype(np.int64))
        owners, counts = eyes.listener & INDEX_MASK, np.zeros(size, np.int64)
        counts[owners] = list(map(len, eyes.zone_names))
        self.first = np.append(0, counts.cumsum(dtype=np.int64)).astype(np.int64)
        self.are_eyes, self.reach = np.zeros(size, bool), np.zeros(size)
        self.are_eyes[owners] = True
        self.bodies = entities.listeners.read("body").copy()
        self.bodies[owners[eyes.is_body_a_guess]] = NO_ID
        self.names = [name for names in eyes.zone_names for name in names]
        numbers = np.concatenate([np.zeros(0), *eyes.zones]).reshape(len(self.names), len(_FIELDS))
        zones = self.zones = dict(zip(_FIELDS, numbers.T.copy(), strict=True))
        wider = 1 + eyes.margin.repeat(counts[owners])
        self.limits = np.stack(_limits(zones, 1.0) + _limits(zones, wider), 1)
        np.maximum.at(self.reach, owners.repeat(counts[owners]), zones["range"] * wider)


@native
def bodies_of(scene: Scene) -> Ints:
    """By listener: the anchor below which all is its own, if any."""
    if not scene.entities.eyes.has("is_body_a_guess"):
        return scene.entities.listeners.body
    views: Views = scene.cached(Views)
    return views.bodies


def _limits(zones: dict[str, Floats], scale: Floats | float) -> list[Floats]:
    width, height = zones["angle"] * scale, zones["height"] * scale
    heights = np.where(height > 0, _half_cosines(height), _ROUND)
    return [zones["range"] * scale, _half_cosines(width), heights]


def _half_cosines(angles: Floats) -> Floats:
    halves = angles / 2 + _TOLERANCE
    return np.where(halves < 180, np.cos(np.radians(halves)), _ANY_ANGLE)


@native
class Gaze:
    """Looks at points through one pair of eyes after another."""

    zone: Int
    """The one that held the last point, or -1."""
    is_in_margin: Bool
    # The last point: how far it was, and how far ahead and to the right.
    distance: float
    ahead: float
    aside: float
    views: Views
    _first: Int64s
    _limits: Float64s
    _gain: Float64s
    _falloff: Float64s
    _ids: Int64s
    _anchor_of: Int64s
    _places: Float32s
    _facings: Float32s
    # Of the eyes in hand.
    _listener: Int
    _watchers: Sequence[int]
    _from_x: float
    _from_y: float
    _from_z: float
    _x: float
    _y: float
    _z: float
    _right_x: float
    _right_z: float

    def __init__(self, scene: Scene) -> None:
        views: Views = scene.cached(Views)
        listeners, anchors = scene.entities.listeners, scene.entities.anchors
        self.views, self._first, self._limits = views, int64s(views.first), float64s(views.limits)
        gains, falloffs = views.zones["gain"], views.zones["falloff"]
        self._gain, self._falloff = float64s(gains), float64s(falloffs)
        self._ids, self._anchor_of = int64s(listeners.id), int64s(listeners.anchor)
        self._places, self._facings = float32s(anchors.position), float32s(anchors.facing)

    @native
    def turn_to(self, listener: Int, watchers: Sequence[int]) -> None:
        """`watchers` are the sorted ids of the eyes that were watching the body."""
        self.pose(listener, self._places, self._facings, self._anchor_of[listener] & _INDEX_MASK)
        self._watchers = watchers

    @native
    def pose(self, listener: Int, places: Float32s, facings: Float32s, row: Int) -> None:
        """As if the eyes were at one of these places, and watched nobody."""
        self._listener, self._watchers, at = listener, (), 3 * row
        self._from_x, self._from_y, self._from_z = places[at], places[at + 1], places[at + 2]
        x: float = facings[at]
        y: float = facings[at + 1]
        z: float = facings[at + 2]
        length, level = sqrt(x * x + y * y + z * z), sqrt(x * x + z * z)
        scale = 1 / length if length > 0 else 0.0
        self._x, self._y, self._z = x * scale, y * scale, z * scale
        self._right_x, self._right_z = 1.0, 0.0
        if level > _UPRIGHT * length:
            self._right_x, self._right_z = -z / level, x / level

    @native
    def strength(self, points: Float32s, point: Int) -> float:
        """The gain of the zone that holds it, times the falloff."""
        x: float = points[3 * point]
        y: float = points[3 * point + 1]
        z: float = points[3 * point + 2]
        x -= self._from_x
        y -= self._from_y
        z -= self._from_z
        distance = self.distance = sqrt(x * x + y * y + z * z)
        self.ahead = x * self._x + y * self._y + z * self._z
        self.aside = x * self._right_x + z * self._right_z
        self.zone = self._first_to_hold(_MARGIN)  # Most points are outside even those.
        if self.zone < 0:
            return 0.0
        zone = self._first_to_hold(0)
        self.is_in_margin = zone < 0
        if self.is_in_margin:
            zone = self.zone if self._is_watching() else -1
        self.zone = zone
        if zone < 0:
            return 0.0
        reach = self._limits[_LIMITS * zone + _RANGE]
        if distance > _NEARLY * reach and self._is_watching():
            distance = _NEARLY * reach
        falloff: Int = int(self._falloff[zone])
        return self._gain[zone] * attenuate(distance, reach, falloff)

    def degrees_outside(self, zone: int) -> float:
        """Of the last point. Below 0 it is within the zone's angles."""
        width, height = self.views.zones["angle"][zone], self.views.zones["height"][zone]
        level = math.hypot(self.ahead, self.aside)
        above = math.sqrt(max(self.distance**2 - level**2, 0.0))
        if not height:
            off = math.atan2(math.hypot(self.aside, above), self.ahead)
            return float(math.degrees(off) - width / 2)
        sideways = math.degrees(math.atan2(abs(self.aside), self.ahead)) - width / 2
        return float(max(sideways, math.degrees(math.atan2(above, level)) - height / 2))

    @native
    def _first_to_hold(self, margin: Int) -> Int:
        limits, distance, ahead = self._limits, self.distance, self.ahead
        for zone in range(self._first[self._listener], self._first[self._listener + 1]):
            at = _LIMITS * zone + margin
            if not distance <= limits[at + _RANGE]:
                continue
            if limits[at + _HEIGHT] == _ROUND:
                if ahead >= limits[at + _WIDTH] * distance:
                    return zone
                continue
            level = sqrt(ahead * ahead + self.aside * self.aside)
            if ahead >= limits[at + _WIDTH] * level and level >= limits[at + _HEIGHT] * distance:
                return zone
        return -1

    @native
    def _is_watching(self) -> Bool:
        eyes, watchers = self._ids[self._listener], self._watchers
        low: Int = 0
        high: Int = len(watchers)
        while low < high:
            middle = (low + high) >> 1
            other: Int = watchers[middle]
            if other == eyes:
                return True
            if other < eyes:
                low = middle + 1
            else:
                high = middle
        return False
