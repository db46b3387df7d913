"""The loudest ways from one sound, by A* over the corners that can be seen from one another.

A way can only gain by bending at a corner, and only by going round it, so the result is exact. Each
corner keeps every way to it that no other beats in both length and transmission.
"""

import math

from .....protocol.checks import Point
from .....protocol.tiles import OfKind
from .....protocol.typed import Bool, Int, native, sqrt
from ...tiles.grid import CLEARANCE, Grid
from ...tiles.level import Crossing, Level
from ..heap import Heap
from ..ways import Loss, Route, Ways, left_after_turn
from .bends import Bend, Stop, start_at
from .corners import Corners

_WAY: Int = OfKind.WAY
_CLEARANCE: float = CLEARANCE
_INFINITY: float = math.inf
_AS_GOOD: float = 1 + 1e-9
# A way that has less than this left is followed round no more corners.
_FAINTEST: float = 1e-3
# Where nearly every cell has a share of its own, the search stops at this many looks at each cell
# within reach, with the loudest ways so far.
_MOST_LOOKS: float = 400.0


@native
class _Goal(Stop):
    ear: Int
    rise: float
    """How far it is above the sound. Tiles are endlessly tall, so a way climbs evenly."""

    @native
    def length_by(self, bend: Bend) -> float:
        flat = bend.length + bend.distance_to(self.x, self.y)
        return flat if self.rise == 0 else sqrt(flat * flat + self.rise * self.rise)


@native
class Search:
    _level: Level
    _ways: Ways
    _axis: Int
    _goals: list[_Goal]
    _bends: list[Bend]
    _kept: dict[int, list[Bend]]
    """By corner."""
    _heap: Heap
    _corners: Corners

    def __init__(self, level: Level) -> None:
        self._level, self._heap, self._corners = level, Heap(), Corners()

    @native
    def run(self, ways: Ways, axis: Int, reach: float) -> None:
        """The level is in focus round the sound. `axis` is the one of the world that is its y."""
        level, y = self._level, ways.y if axis == 1 else ways.z
        self._ways, self._axis, self._goals, self._bends = ways, axis, [], []
        slack = 8 * _CLEARANCE * level.cell_size
        for foot_x, foot_y in level.footings(ways.x, y, _WAY, True):
            self._bends.append(start_at(ways.x, y, foot_x, foot_y, slack))
        for ear in range(ways.count):
            self._add_goals(ear)
        if not self._goals:
            return
        self._heap.size, self._kept = 0, {}
        most_work = self._allow_work(reach)
        for start in self._bends[:]:
            self._go_on(start)
        while self._heap.size and self._work() < most_work:
            bend: Bend = self._bends[self._heap.pop()]
            if self._least_length(bend) < _INFINITY and self._arrives(bend):
                self._offer_to_goals(bend)
                self._go_on(bend)

    @native
    def _add_goals(self, ear: Int) -> None:
        """Offers the straight way, and keeps the ear as a goal if another could be louder."""
        ways, level = self._ways, self._level
        x, y = ways.ear[3 * ear], ways.ear[3 * ear + self._axis]
        start: Bend
        for foot_x, foot_y in level.footings(x, y, _WAY, True):
            goal: _Goal = _Goal.__new__(_Goal)
            goal.place(x, y, foot_x, foot_y)
            goal.ear, goal.rise = ear, ways.ear[3 * ear + 3 - self._axis] - self._height()
            for start in self._bends:
                self._offer(start, goal, self._share_to(start, goal))
                if ways.routes is not None:
                    ways.obstacles += [each for each in self._route(start, goal)[1] if not each[2]]
            if ways.is_better(ear, ways.straight(ear), 1.0) and level.share_at(
                goal.foot_x, goal.foot_y, _WAY
            ):
                self._goals.append(goal)

    @native
    def _share_to(self, bend: Bend, stop: Stop) -> float:
        x, y, level = bend.foot_x, bend.foot_y, self._level
        if bend.before is None:
            return level.straight_share(x, y, stop.foot_x, stop.foot_y, _WAY, False)
        return level.share_along(x, y, stop.foot_x, stop.foot_y, _WAY, True)

    @native
    def _left_after(self, bend: Bend, stop: Stop) -> float:
        """A way's transmission once it has turned towards a stop."""
        if self._ways.corner_loss == 0:
            return bend.transmission
        cosine = bend.cosine_to(stop.x, stop.y)
        return bend.transmission * left_after_turn(self._ways.corner_loss, cosine)

    @native
    def _least_length(self, bend: Bend) -> float:
        """Of any way on from a bend that could be the loudest to a goal. Infinite if none can."""
        least: float = _INFINITY
        goal: _Goal
        for goal in self._goals:
            length = goal.length_by(bend)
            if length < least and self._ways.is_better(goal.ear, length, bend.transmission):
                least = length
        return least

    @native
    def _arrives(self, bend: Bend) -> Bool:
        """Follows its last leg, which so far was taken to lose nothing, and may keep it."""
        kept = self._kept.get(bend.corner)
        if kept is not None and self._is_beaten(bend, kept):
            return False
        assert bend.before is not None
        bend.transmission *= self._share_to(bend.before, bend)
        if bend.transmission < _FAINTEST or (kept is not None and self._is_beaten(bend, kept)):
            return False
        if kept is None:
            self._kept[bend.corner] = [bend]
        else:
            kept.append(bend)
        return True

    @native
    def _is_beaten(self, bend: Bend, others: list[Bend]) -> Bool:
        other: Bend
        for other in others:
            if other.length <= bend.length * _AS_GOOD:
                # The other may have further to turn.
                cosine = other.first_x * bend.first_x + other.first_y * bend.first_y
                left = left_after_turn(self._ways.corner_loss, cosine * _AS_GOOD)
                if other.transmission * left * _AS_GOOD >= bend.transmission:
                    return True
        return False

    @native
    def _offer_to_goals(self, bend: Bend) -> None:
        goal: _Goal
        for goal in self._goals:
            if bend.leads_to(goal.foot_x, goal.foot_y):
                left = self._left_after(bend, goal)
                if self._ways.is_better(goal.ear, goal.length_by(bend), left):
                    self._offer(bend, goal, left * self._share_to(bend, goal))

    @native
    def _go_on(self, bend: Bend) -> None:
        """Queues the ways to the next corners, as far off and as muffled as could be of use."""
        ways, level, corners = self._ways, self._level, self._corners
        reach: float = -1.0
        opaque: float = 1.0
        goal: _Goal
        for goal in self._goals:
            length, ear = goal.length_by(bend), goal.ear
            if ways.is_better(ear, length, bend.transmission):
                is_clearer = bend.transmission > ways.transmission[ear] * _AS_GOOD
                longest = ways.reach[ear] if is_clearer else ways.length[ear]
                reach = max(reach, (longest - bend.length + bend.distance_to(goal.x, goal.y)) / 2)
                at_best = ways.loudness_of(ear, length, bend.transmission)
                opaque = min(opaque, ways.loudness[ear] / at_best / 1.001 if at_best > 0 else 0.0)
        if reach < 0:
            return
        corners.begin(bend, reach + bend.slack)
        for number in range(len(level.walls)):
            corners.of_grid(level.walls[number], number, max(opaque, 0.0))
        for number in range(len(level.doors)):
            corners.of_door(level.doors[number], number, _CLEARANCE * level.cell_size)
        onward: Bend
        for onward in corners.found:
            onward.transmission = self._left_after(bend, onward)
            if (length := self._least_length(onward)) < _INFINITY:
                self._heap.push(length, len(self._bends))
                self._bends.append(onward)

    @native
    def _offer(self, bend: Bend, goal: _Goal, transmission: float) -> None:
        ways, last = self._ways, bend
        while last.before is not None and last.cosine_to(goal.x, goal.y) == 1:
            last = last.before
        length = ways.straight(goal.ear)
        if last.before is not None:
            length = max(goal.length_by(bend), length)
        if ways.is_better(goal.ear, length, transmission):
            x, y, z = self._point(last.x, last.y, last.length, bend, goal)
            ways.offer(goal.ear, length, transmission, x, y, z)
            if ways.routes is not None:
                ways.routes[goal.ear] = self._route(bend, goal)

    @native
    def _point(self, x: float, y: float, length: float, last: Bend, goal: _Goal) -> Point:
        """In the world, of a point so far along the way to a goal."""
        height = self._height()
        if length > 0:
            height += goal.rise * length / (last.length + last.distance_to(goal.x, goal.y))
        return (x, y, height) if self._axis == 1 else (x, height, y)

    @native
    def _height(self) -> float:
        return self._ways.z if self._axis == 1 else self._ways.y

    def _route(self, last: Bend, goal: _Goal) -> Route:
        corners: list[Point] = []
        losses: list[Loss] = []
        bend: Bend | None = last
        stop: Stop = goal
        while bend is not None:
            crossings: list[Crossing] = []
            self._level.crossings = crossings
            self._share_to(bend, stop)
            self._level.crossings = None
            for along, what, share in sorted(crossings, reverse=True):
                x, y = bend.x + (stop.x - bend.x) * along, bend.y + (stop.y - bend.y) * along
                point = self._point(x, y, bend.length + bend.distance_to(x, y), last, goal)
                losses.append(Loss(what, point, share))
            if bend.cosine_to(stop.x, stop.y) < 1:
                corners.append(self._point(bend.x, bend.y, bend.length, last, goal))
            stop, bend = bend, bend.before
        return Route(corners[::-1], losses[::-1])

    @native
    def _allow_work(self, reach: float) -> float:
        cells: float = 1000.0
        grid: Grid
        for grid in self._level.walls:
            grid.work = 0
            whole = (grid.high_u - grid.low_u + 1.0) * (grid.high_v - grid.low_v + 1.0)
            cells += min(whole, 4 * reach * reach / grid.cell_area)
        return cells * _MOST_LOOKS

    @native
    def _work(self) -> Int:
        work: Int = len(self._bends)
        grid: Grid
        for grid in self._level.walls:
            work += grid.work
        return work
