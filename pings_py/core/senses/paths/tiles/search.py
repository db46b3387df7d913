"""The loudest ways from one sound, by A* over the corners that can be seen from one another.

A way can only gain by bending at a corner, and only by going round it, so the result is exact. Each
corner keeps every way to it that no other beats in both length and transmission.
"""

import math

from .....protocol.checks import Point
from .....protocol.tiles import OfKind
from .....protocol.typed import Bool, Int, native
from ...tiles.grid import CLEARANCE, Grid
from ...tiles.level import Crossing, Level
from ..ways import Loss, Route, Ways, left_after_turn
from .bends import Bend, start_at
from .corners import Corners
from .frontier import Frontier, Goal

_WAY: Int = OfKind.WAY
_CLEARANCE: float = CLEARANCE
_INFINITY: float = math.inf
_AS_GOOD: float = 1 + 1e-9
# A way that has less than this left is followed round no more corners.
_FAINTEST: float = 1e-3
# Where nearly every cell has a share of its own, the search stops at this many looks at each cell
# within reach, with the loudest ways so far.
_MOST_LOOKS: float = 400.0
# After this many looks in all, ways to one corner are compared whatever their directions, since a
# `corner_loss` would otherwise keep one for each.
_EXACT_LOOKS: Int = 50_000
# Beams that are nearly as loud are cast together.
_NEARLY: float = 0.95


@native
class Search:
    _level: Level
    _frontier: Frontier
    _corners: Corners
    _ways: Ways
    _axis: Int
    _height: float
    _is_exact: Bool
    _starts: list[Bend]
    _kept: dict[int, list[Bend]]
    """By corner."""

    def __init__(self, level: Level) -> None:
        self._level, self._frontier = level, Frontier()
        self._corners = Corners(self._frontier)

    @native
    def run(self, ways: Ways, axis: Int, reach: float) -> None:
        """The level is in focus round the sound. `axis` is the one of the world that is its y."""
        level, frontier, x, y = self._level, self._frontier, ways.x, ways.y if axis == 1 else ways.z
        self._ways, self._axis, self._height = ways, axis, ways.z if axis == 1 else ways.y
        frontier.begin(ways)
        slack, self._starts = 8 * _CLEARANCE * level.cell_size, []
        for each in range(level.find_feet(x, y, _WAY, True)):
            self._starts.append(
                start_at(x, y, level.feet[2 * each], level.feet[2 * each + 1], slack)
            )
        for ear in range(ways.count):
            x, y = ways.ear[3 * ear], ways.ear[3 * ear + axis]
            for each in range(level.find_feet(x, y, _WAY, True)):
                self._add_goal(ear, x, y, level.feet[2 * each], level.feet[2 * each + 1])
        if frontier.goals is None:
            return
        most_work, self._kept, self._is_exact = self._allow_work(reach), {}, True
        for start in self._starts:
            self._go_on(start)
        while frontier.heap.size:
            bend: Bend = frontier.bends[frontier.heap.pop()]
            if self._rank(bend) < _INFINITY and (bend.has_gone_on or self._arrives(bend)):
                self._go_on(bend)
                self._is_exact = (work := self._work()) <= _EXACT_LOOKS
                if work > most_work:
                    break

    @native
    def _add_goal(self, ear: Int, x: float, y: float, foot_x: float, foot_y: float) -> None:
        """Offers the straight way, and keeps the ear as a goal if another could be louder."""
        ways, frontier = self._ways, self._frontier
        goal: Goal = Goal.__new__(Goal)
        goal.ear, goal.x, goal.y, goal.foot_x, goal.foot_y = ear, x, y, foot_x, foot_y
        goal.rise = ways.ear[3 * ear + 3 - self._axis] - self._height
        for start in self._starts:
            self._offer(start, goal, self._share_to(start, foot_x, foot_y))
            if ways.routes is not None:
                ways.obstacles += [each for each in self._route(start, goal)[1] if not each[2]]
        if ways.transmission[ear] < 1 and self._level.share_at(foot_x, foot_y, _WAY) > 0:
            frontier.note(goal)
            goal.next, frontier.goals = frontier.goals, goal

    @native
    def _share_to(self, bend: Bend, foot_x: float, foot_y: float) -> float:
        if bend.turn == 0:
            return self._level.straight_share(bend.foot_x, bend.foot_y, foot_x, foot_y, _WAY, False)
        return self._level.share_along(bend.foot_x, bend.foot_y, foot_x, foot_y, _WAY, True)

    @native
    def _rank(self, bend: Bend) -> float:
        return self._frontier.rank(bend.x, bend.y, bend.length, bend.transmission * bend.hope)

    @native
    def _arrives(self, bend: Bend) -> Bool:
        """Whether it is kept. One that turns out to be muffled waits its turn again."""
        kept = self._kept.get(bend.corner)
        if kept is not None and self._is_beaten(bend, kept):
            return False
        if not bend.is_followed:
            assert bend.before is not None
            share = self._share_to(bend.before, bend.foot_x, bend.foot_y)
            bend.is_followed, bend.transmission = True, bend.transmission * share
            hope, bend.hope = bend.hope, 1.0
            if bend.transmission < _FAINTEST:
                return False
            if share != hope:
                self._frontier.queue(bend, self._rank(bend))
                return False
        if kept is None:
            self._kept[bend.corner] = [bend]
        else:
            kept.append(bend)
        return True

    @native
    def _is_beaten(self, bend: Bend, others: list[Bend]) -> Bool:
        transmission = bend.transmission * bend.hope
        corner_loss = self._ways.corner_loss if self._is_exact else 0.0
        other: Bend
        for other in others:
            if other.length <= bend.length * _AS_GOOD:
                # The other may have further to turn.
                cosine = other.first_x * bend.first_x + other.first_y * bend.first_y
                left = left_after_turn(corner_loss, cosine * _AS_GOOD)
                if other.transmission * left * _AS_GOOD >= transmission:
                    return True
        return False

    @native
    def _go_on(self, bend: Bend) -> None:
        """To the goals, and to the corners in clear sight. It is queued again for those behind
        tiles that muffle, the loudest first, and so seldom has to look for them.
        """
        ways, level, frontier = self._ways, self._level, self._frontier
        is_of_use: Bool = False
        at_best = bend.transmission * bend.hope
        goal: Goal | None = frontier.goals
        while goal is not None:
            length = goal.length_from(bend.x, bend.y, bend.length)
            if bend.turn != 0 and not bend.has_gone_on and bend.leads_to(goal.foot_x, goal.foot_y):
                left = bend.left_towards(goal.x, goal.y, ways.corner_loss)
                if frontier.is_of_use(goal, length, left):
                    self._offer(bend, goal, left * self._share_to(bend, goal.foot_x, goal.foot_y))
                    frontier.note(goal)
            goal.spare = -1.0
            if frontier.is_of_use(goal, length, at_best):
                is_of_use, goal.spare = True, goal.longest(at_best) - bend.length
            goal = goal.next
        if not is_of_use:
            return
        corners = self._corners
        corners.put_off = 0.0
        for number in range(len(level.walls)):
            corners.of_grid(bend, level.walls[number], number, bend.hope * _NEARLY)
        for number in range(0 if bend.has_gone_on else len(level.doors)):
            corners.of_door(bend, level.doors[number], number, _CLEARANCE * level.cell_size)
        bend.has_gone_on, bend.hope = True, corners.put_off
        if bend.transmission * bend.hope >= _FAINTEST:
            frontier.queue(bend, self._rank(bend))

    @native
    def _offer(self, bend: Bend, goal: Goal, transmission: float) -> None:
        if transmission == 0:
            return
        ways, last = self._ways, bend
        while last.before is not None and last.cosine_to(goal.x, goal.y) == 1:
            last = last.before
        length = ways.straight(goal.ear)
        if last.before is not None:
            length = max(goal.length_from(bend.x, bend.y, bend.length), length)
        height = self._height_at(last.length, bend, goal)
        y, z = last.y if self._axis == 1 else height, height if self._axis == 1 else last.y
        if ways.offer(goal.ear, length, transmission, last.x, y, z) and ways.routes is not None:
            ways.routes[goal.ear] = self._route(bend, goal)

    @native
    def _height_at(self, length: float, last: Bend, goal: Goal) -> float:
        """So far along a way, given its last bend."""
        if length == 0:
            return self._height
        return self._height + goal.rise * length / (last.length + last.distance_to(goal.x, goal.y))

    def _route(self, last: Bend, goal: Goal) -> Route:
        corners: list[Point] = []
        losses: list[Loss] = []
        bend: Bend | None = last
        to_x, to_y, foot_x, foot_y = goal.x, goal.y, goal.foot_x, goal.foot_y
        while bend is not None:
            crossings: list[Crossing] = []
            self._level.crossings = crossings
            self._share_to(bend, foot_x, foot_y)
            self._level.crossings = None
            for along, what, share in sorted(crossings, reverse=True):
                x, y = bend.x + (to_x - bend.x) * along, bend.y + (to_y - bend.y) * along
                height = self._height_at(bend.length + bend.distance_to(x, y), last, goal)
                losses.append(Loss(what, self._point(x, y, height), share))
            if bend.cosine_to(to_x, to_y) < 1:
                corners.append(
                    self._point(bend.x, bend.y, self._height_at(bend.length, last, goal))
                )
            to_x, to_y, foot_x, foot_y = bend.x, bend.y, bend.foot_x, bend.foot_y
            bend = bend.before
        return Route(corners[::-1], losses[::-1])

    def _point(self, x: float, y: float, height: float) -> Point:
        return (x, y, height) if self._axis == 1 else (x, height, y)

    @native
    def _allow_work(self, reach: float) -> float:
        cells: float = 1000.0
        grid: Grid
        for grid in self._level.walls:
            grid.work = 0
            whole = (grid.high_u - grid.low_u + 1.0) * (grid.high_v - grid.low_v + 1.0)
            cells += min(whole, 4 * reach * reach / grid.cell_area)
        return cells * _MOST_LOOKS * self._ways.sounds

    @native
    def _work(self) -> Int:
        work: Int = len(self._frontier.bends)
        grid: Grid
        for grid in self._level.walls:
            work += grid.work
        return work
