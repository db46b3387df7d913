"""The loudest ways from one sound to its ears, at any angle.

A beam spreads from the sound through the openings between cells, and finds all that is in a
straight line. Each corner that it finds sends on a beam of its own, into the shadow behind it.
Corners are taken nearest first, and only while they may still better the way to some ear.
"""

from __future__ import annotations

import math

from .....protocol.checks import Point
from .....protocol.typed import Bool, Int, native, sqrt
from ...meshes.cells import Cell, Corner, Side
from ...meshes.doors import Door
from ...meshes.footing import Footing, link_footing, sides_of
from ...meshes.ground import Ground
from ..heap import Heap
from ..ways import Loss, Route, Ways, left_after_turn

_INFINITY: float = math.inf
_ROUNDING: float = 1e-9
# Times the corner loss: by how much a longer way must be louder to go on from a corner too.
_WORTH_A_DETOUR: float = 0.05
# A way that turns by less than about half a degree goes straight on.
_STRAIGHT: float = 0.99996


@native
class End:
    """The sound or an ear, on one of its footings."""

    ear: Int
    footing: Footing
    x: float
    y: float
    z: float
    share: float
    """What passes between the point and the footing."""

    def __init__(
        self, ear: Int, footing: Footing, x: float, y: float, z: float, share: float
    ) -> None:
        self.ear, self.footing, self.x, self.y, self.z, self.share = ear, footing, x, y, z, share


@native
class _Passed:
    """The doors that a way has entered, the last first."""

    doors: list[Door]
    before: _Passed | None

    def __init__(self, doors: list[Door], before: _Passed | None) -> None:
        self.doors, self.before = doors, before


@native
class _Way:
    """Up to a point on the floor: below the sound, or at a corner."""

    x: float
    y: float
    z: float
    length: float
    flat_length: float
    share: float
    """Without the loss of turning here."""
    sound: End
    corner: Corner | None
    before: _Way | None
    passed: _Passed | None

    @native
    def onwards(self, x: float, y: float, z: float, share: float, passed: _Passed | None) -> _Way:
        way: _Way = _Way.__new__(_Way)
        way.x, way.y, way.z, way.share, way.passed = x, y, z, share, passed
        way.sound, way.corner, way.before = self.sound, None, self
        way.length = self.length + self.distance_to(x, y, z)
        way.flat_length = self.flat_length + self.distance_to(x, self.y, z)
        return way

    @native
    def distance_to(self, x: float, y: float, z: float) -> float:
        x, y, z = x - self.x, y - self.y, z - self.z
        return sqrt(x * x + y * y + z * z)

    @native
    def length_to(self, end: End) -> float:
        """That along the floor, but rising from the sound's own height to the ear's."""
        along = self.length + self.distance_to(end.x, end.footing.y, end.z)
        climb, rise = end.footing.y - self.sound.footing.y, end.y - self.sound.y
        return sqrt(max(along * along - climb * climb, 0.0) + rise * rise)

    @native
    def cosine_to(self, x: float, y: float, z: float) -> float:
        """Of the turn that it makes here, to go on to a point."""
        before: _Way | None = self.before
        if before is None:
            return 1.0
        legs = self.distance_to(x, y, z) * self.distance_to(before.x, before.y, before.z)
        onwards = (self.x - before.x) * (x - self.x) + (self.z - before.z) * (z - self.z)
        return (onwards + (self.y - before.y) * (y - self.y)) / legs if legs > 0 else 1.0


@native
class _Beam:
    """The rays that enter one cell: from one direction, leftwards by at most a half turn."""

    cell: Cell
    came_from: Cell | None
    """None while the cell holds the beam's own start."""
    depth: Int
    right_x: float
    right_z: float
    left_x: float
    left_z: float
    """With all four 0, it goes every way."""
    share: float
    passed: _Passed | None

    @native
    def holds(self, x: float, z: float) -> Bool:
        return self.right_x * z >= self.right_z * x and x * self.left_z >= z * self.left_x

    @native
    def touches(self, x: float, z: float, skin: float) -> Bool:
        right, left = self.right_x * z - self.right_z * x, x * self.left_z - z * self.left_x
        right_size = self.right_x * self.right_x + self.right_z * self.right_z
        if right < 0 and right * right > skin * skin * right_size:
            return False
        left_size = self.left_x * self.left_x + self.left_z * self.left_z
        return left >= 0 or left * left <= skin * skin * left_size


@native
class Search:
    """It can be run again and again, and then makes few objects."""

    least_share: float
    """Ways enter only the doors that let more pass."""
    _ground: Ground
    _ways: Ways
    _ears: list[End]
    _number: Int
    _heap: Heap
    _waiting: list[_Way]
    _beams: list[_Beam]

    # Of the point from which beams now spread.
    _way: _Way
    _x: float
    _z: float
    _furthest: float
    _visit: Int
    _beam_count: Int
    _beams_done: Int

    def __init__(self) -> None:
        self.least_share, self._heap, self._beams = 0.0, Heap(), []

    @native
    def run(self, ground: Ground, ways: Ways, sounds: list[End], ears: list[End]) -> None:
        self._ground, self._ways, self._ears, self._waiting = ground, ways, ears, []
        self._number, self._heap.size = ground.new_number(), 0
        end: End
        cell: Cell
        for end in ears:
            for cell in end.footing.cells:
                if cell.search != self._number:
                    cell.search, cell.ears = self._number, []
                cell.ears.append(end)
        for end in sounds:
            way: _Way = _Way.__new__(_Way)
            way.x, way.y, way.z, way.share, way.sound = end.x, end.footing.y, end.z, end.share, end
            way.length = way.flat_length = 0.0
            way.corner, way.before, way.passed = None, None, None
            self._spread_all_round(way, end.footing)
        while self._heap.size:
            self._go_on(self._waiting[self._heap.pop()])

    @native
    def _go_on(self, way: _Way) -> None:
        corner, before = way.corner, way.before
        if corner is None or before is None or way.share <= corner.share_to_beat:
            return
        corner.share_to_beat = way.share * (
            1 + _ROUNDING + _WORTH_A_DETOUR * self._ways.corner_loss
        )
        if corner.leads_to is not None:
            self._follow_link(way, corner.leads_to)
        elif self._begin(way, corner.x, corner.z):
            beam: _Beam = self._start_in(corner.cell, way.share, way.passed)
            if corner.turn:
                _aim_into_shadow(beam, corner, before)
            self._spread()

    @native
    def _follow_link(self, way: _Way, end: Point) -> None:
        footing: Footing | None = link_footing(self._ground, end[0], end[1], end[2])
        if footing is None:
            return
        x, y, z, passed = footing.x, footing.y, footing.z, way.passed
        share = way.share * self._left_after_turn(way, x, y, z)
        door: Door
        for door in self._ground.doors_entered(way.x, way.y, way.z, x, y, z):
            share *= door.transmission if door.transmission > self.least_share else 0.0
            passed = _Passed([door], passed)
        self._spread_all_round(way.onwards(x, y, z, share, passed), footing)

    @native
    def _spread_all_round(self, way: _Way, footing: Footing) -> None:
        if self._begin(way, footing.x, footing.z):
            for cell in footing.cells:
                self._start_in(cell, way.share, way.passed)
            self._spread()

    @native
    def _begin(self, way: _Way, x: float, z: float) -> Bool:
        """Whether going on from here may better some ear's way. If so, notes how far to look."""
        ways, furthest = self._ways, -1.0
        end: End
        for end in self._ears:
            share = way.share * end.share
            if ways.is_better(end.ear, way.length_to(end), share):
                longest = ways.reach[end.ear]
                if share <= ways.transmission[end.ear]:
                    longest = ways.length[end.ear]
                # A corner that is further off than this is too far from the ear.
                left = longest - way.flat_length + way.distance_to(end.x, way.y, end.z)
                furthest = max(furthest, left / 2 + end.footing.aside)
        self._way, self._x, self._z = way, x, z
        self._furthest = furthest + way.distance_to(x, way.y, z) + _ROUNDING
        self._visit, self._beam_count, self._beams_done = self._ground.new_number(), 0, 0
        return furthest >= 0

    @native
    def _start_in(self, cell: Cell, share: float, passed: _Passed | None) -> _Beam:
        cell.visit, cell.visit_share = self._visit, share
        beam: _Beam = self._add_beam(cell, share, passed)
        beam.came_from, beam.depth = None, 0
        beam.right_x = beam.right_z = beam.left_x = beam.left_z = 0.0
        return beam

    @native
    def _add_beam(self, cell: Cell, share: float, passed: _Passed | None) -> _Beam:
        if self._beam_count == len(self._beams):
            self._beams.append(_Beam())
        beam: _Beam = self._beams[self._beam_count]
        beam.cell, beam.share, beam.passed, cell.beam = cell, share, passed, self._beam_count
        self._beam_count += 1
        return beam

    @native
    def _spread(self) -> None:
        side: Side
        corner: Corner
        end: End
        while self._beams_done < self._beam_count:
            beam: _Beam = self._beams[self._beams_done]
            self._beams_done += 1
            cell, skin = beam.cell, beam.cell.floor.skin
            for side in sides_of(self._ground, cell):
                if side.share > self.least_share and side.beyond is not beam.came_from:
                    self._pass(beam, side, skin)
            for corner in cell.corners:
                if beam.touches(corner.x - self._x, corner.z - self._z, skin):
                    self._queue(beam, corner, skin)
            if cell.search == self._number:
                for end in cell.ears:
                    if beam.touches(end.footing.x - self._x, end.footing.z - self._z, skin):
                        self._offer(beam, end)

    @native
    def _pass(self, beam: _Beam, side: Side, skin: float) -> None:
        """Sends on the part of a beam that goes out through one side."""
        beyond: Cell | None = side.beyond
        squared, share = side.squared_distance(self._x, self._z), beam.share * side.share
        if beyond is None or squared > self._furthest * self._furthest:
            return
        onward: _Beam
        if squared <= skin * skin:
            is_new: Bool = beyond.visit != self._visit or share > beyond.visit_share
            if beam.came_from is None and is_new:
                onward = self._start_in(beyond, share, _through(side, beam.passed))
                onward.right_x, onward.right_z = beam.right_x, beam.right_z
                onward.left_x, onward.left_z = beam.left_x, beam.left_z
            return
        right_x, right_z = side.x0 - self._x, side.z0 - self._z
        left_x, left_z = side.x1 - self._x, side.z1 - self._z
        if right_x * left_z <= right_z * left_x:
            return
        is_left_held = beam.holds(left_x, left_z)
        if not beam.holds(right_x, right_z):
            x, z = beam.right_x, beam.right_z
            if right_x * z < right_z * x or x * left_z < z * left_x:
                return
            right_x, right_z = x, z
        if not is_left_held:
            left_x, left_z = beam.left_x, beam.left_z
        # A ray crosses no cell twice, but rounding could lead one round in a ring.
        if right_x * left_z <= right_z * left_x or beam.depth > self._ground.cells_made:
            return
        if not self._widens(beyond, share, right_x, right_z, left_x, left_z):
            onward = self._add_beam(beyond, share, _through(side, beam.passed))
            onward.came_from, onward.depth = beam.cell, beam.depth + 1
            onward.right_x, onward.right_z, onward.left_x, onward.left_z = (
                right_x,
                right_z,
                left_x,
                left_z,
            )

    @native
    def _widens(
        self, cell: Cell, share: float, right_x: float, right_z: float, left_x: float, left_z: float
    ) -> Bool:
        """Whether rays could join a beam beside them, which has yet to cross the same cell."""
        if not self._beams_done <= cell.beam < self._beam_count:
            return False
        beam: _Beam = self._beams[cell.beam]
        if beam.cell is not cell or beam.share != share or beam.came_from is None:
            return False
        is_left_of_it: Bool = beam.left_x == right_x and beam.left_z == right_z
        is_right_of_it: Bool = beam.right_x == left_x and beam.right_z == left_z
        if is_left_of_it and beam.right_x * left_z > beam.right_z * left_x:
            beam.left_x, beam.left_z = left_x, left_z
            return True
        if is_right_of_it and right_x * beam.left_z > right_z * beam.left_x:
            beam.right_x, beam.right_z = right_x, right_z
            return True
        return False

    @native
    def _queue(self, beam: _Beam, corner: Corner, skin: float) -> None:
        way, x, z = self._way, corner.x - self._x, corner.z - self._z
        if corner.leads_to is None and x * x + z * z <= skin * skin:
            return
        if corner.turn:
            # Only a wall that faces the beam, or that the beam has run along, casts a shadow.
            facing = corner.turn * (x * corner.wall_z - z * corner.wall_x)
            if facing < -skin or (facing <= skin and x * corner.wall_x + z * corner.wall_z > 0):
                return
        if corner.search != self._number:
            corner.search, corner.queued_length = self._number, _INFINITY
            corner.queued_share = corner.share_to_beat = 0.0
        length = way.length + way.distance_to(corner.x, corner.y, corner.z)
        share = beam.share * self._left_after_turn(way, corner.x, corner.y, corner.z)
        if share <= corner.share_to_beat:
            return
        if length < corner.queued_length - _ROUNDING:
            corner.queued_length, corner.queued_share = length, share
        elif share <= corner.queued_share:
            return
        onward: _Way = way.onwards(corner.x, corner.y, corner.z, share, beam.passed)
        onward.corner = corner
        self._heap.push(length, len(self._waiting))
        self._waiting.append(onward)

    @native
    def _left_after_turn(self, way: _Way, x: float, y: float, z: float) -> float:
        loss = self._ways.corner_loss
        return left_after_turn(loss, way.cosine_to(x, y, z)) if loss > 0 else 1.0

    @native
    def _offer(self, beam: _Beam, end: End) -> None:
        ways, way, y = self._ways, self._way, end.footing.y
        share = beam.share * end.share * self._left_after_turn(way, end.x, y, end.z)
        length = way.length_to(end)
        while way.before is not None and way.cosine_to(end.x, y, end.z) > _STRAIGHT:
            way = way.before
        if self._way.before is None:
            length = ways.straight(end.ear)
        if not ways.is_better(end.ear, length, share):
            return
        x, y, z = (ways.x, ways.y, ways.z) if way.before is None else self._in_the_air(way, end)
        ways.offer(end.ear, length, share, x, y, z)
        if ways.routes is not None:
            ways.routes[end.ear] = self._route(way, beam.passed, end)

    @native
    def _in_the_air(self, way: _Way, end: End) -> Point:
        """A corner in the game's axes, at the height that the way has there."""
        whole = self._way.length + self._way.distance_to(end.x, end.footing.y, end.z)
        first, last = way.sound.y - way.sound.footing.y, end.y - end.footing.y
        lift = first + (last - first) * way.length / max(whole, _ROUNDING)
        return self._ground.swapped(way.x, way.y + lift, way.z)

    def _route(self, last: _Way, passed: _Passed | None, end: End) -> Route:
        corners: list[Point] = []
        way: _Way = last
        while way.before is not None:
            corners.insert(0, self._in_the_air(way, end))
            way = way.before
        doors: list[Door] = []
        while passed is not None:
            doors, passed = passed.doors + doors, passed.before
        losses = [Loss(door.name, (door.x, door.y, door.z), door.transmission) for door in doors]
        return Route(corners, self._loss_at(last.sound) + losses + self._loss_at(end))

    def _loss_at(self, end: End) -> list[Loss]:
        point = self._ground.swapped(end.x, end.y, end.z)
        return [Loss("a wall", point, end.share)] if end.share < 1 else []


@native
def _through(side: Side, passed: _Passed | None) -> _Passed | None:
    return passed if side.doors is None else _Passed(side.doors, passed)


@native
def _aim_into_shadow(beam: _Beam, corner: Corner, before: _Way) -> None:
    """From straight on, round to the wall."""
    from_x, from_z = before.x, before.z
    if before.before is None:
        from_x, from_z = before.sound.footing.x, before.sound.footing.z
    x, z, wall_x, wall_z = corner.x - from_x, corner.z - from_z, corner.wall_x, corner.wall_z
    if corner.turn * (x * wall_z - z * wall_x) <= 0:
        wall_x, wall_z = -x, -z
    if corner.turn > 0:
        beam.right_x, beam.right_z, beam.left_x, beam.left_z = x, z, wall_x, wall_z
    else:
        beam.right_x, beam.right_z, beam.left_x, beam.left_z = wall_x, wall_z, x, z
