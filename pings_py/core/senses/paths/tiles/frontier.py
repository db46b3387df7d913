"""The ears that a search is still looking for, and the ways that could yet be their loudest."""

import math

from .....protocol.typed import Bool, Int, native, sqrt
from ..heap import Heap
from ..ways import Ways
from .bends import Bend

_INFINITY: float = math.inf
_AS_GOOD: float = 1 + 1e-9
# Where length takes nothing off a sound, it still breaks ties.
_TIES: float = 1e-12


@native
class Goal:
    next: "Goal | None"
    ear: Int
    x: float
    y: float
    foot_x: float
    foot_y: float
    rise: float
    """How far it is above the sound. Tiles are endlessly tall, so a way climbs evenly."""
    reach: float
    length: float
    """With the next, of the best way to its ear when `Frontier.note` last looked."""
    transmission: float
    spare: float
    """How much further the way that is going on may go to it, or below 0."""

    @native
    def length_from(self, x: float, y: float, length: float) -> float:
        """Of a way that has come so far to a point, and goes straight on to here."""
        flat = length + sqrt((x - self.x) * (x - self.x) + (y - self.y) * (y - self.y))
        return flat if self.rise == 0 else sqrt(flat * flat + self.rise * self.rise)

    @native
    def longest(self, transmission: float) -> float:
        """No longer way with this transmission could be of use."""
        return self.reach if transmission > self.transmission * _AS_GOOD else self.length


@native
class Frontier:
    ways: Ways
    goals: Goal | None
    """The first of them."""
    heap: Heap
    """Of indices of `bends`, by their ranks."""
    bends: list[Bend]

    def __init__(self) -> None:
        self.heap = Heap()

    @native
    def begin(self, ways: Ways) -> None:
        self.ways, self.goals, self.bends, self.heap.size = ways, None, [], 0

    @native
    def note(self, goal: Goal) -> None:
        ways, ear = self.ways, goal.ear
        goal.reach, goal.length = ways.reach[ear], ways.length[ear]
        goal.transmission = ways.transmission[ear]

    @native
    def is_of_use(self, goal: Goal, length: float, transmission: float) -> Bool:
        if length > goal.longest(transmission):
            return False
        return goal.transmission == 0 or self.ways.is_better(goal.ear, length, transmission)

    @native
    def rank(self, x: float, y: float, length: float, transmission: float) -> float:
        """Of a way that has come to a point: the louder it could end, the lower.

        It is infinite if the way can be the loudest to no goal.
        """
        least: float = _INFINITY
        ear: Int = -1
        goal: Goal | None = self.goals
        while goal is not None:
            whole = goal.length_from(x, y, length)
            if whole < least and self.is_of_use(goal, whole, transmission):
                least, ear = whole, goal.ear
            goal = goal.next
        return least if ear < 0 else least * _TIES - self.ways.loudness_of(ear, least, transmission)

    @native
    def queue(self, bend: Bend, rank: float) -> None:
        self.heap.push(rank, len(self.bends))
        self.bends.append(bend)

    @native
    def extent(self, bend: Bend, x: float, y: float) -> float:
        """How far along a vector, times its length, a way on from a bend could be of use.

        For each goal, that is within an ellipse that has the two as its foci.
        """
        furthest: float = 0.0
        size = x * x + y * y
        goal: Goal | None = self.goals
        while goal is not None:
            if goal.spare >= 0:
                to_x, to_y = goal.x - bend.x, goal.y - bend.y
                along, across = to_x * x + to_y * y, to_x * y - to_y * x
                room = max(goal.spare * goal.spare * size - across * across, 0.0)
                furthest = max(furthest, (along + sqrt(room)) / 2)
            goal = goal.next
        return furthest + 0.1

    @native
    def offer_corner(
        self,
        before: Bend,
        hope: float,
        corner: Int,
        x: float,
        y: float,
        off_x: float,
        off_y: float,
        left_x: float,
        left_y: float,
        right_x: float,
        right_y: float,
    ) -> None:
        """Queues the way on to a corner, if a taut line could go round that and be of use.

        The corner comes with the offset of its foot, and the directions of its two edges.
        """
        along_x, along_y = x + off_x - before.foot_x, y + off_y - before.foot_y
        left, right = along_x * left_y - along_y * left_x, along_x * right_y - along_y * right_x
        if min(left, right) < -before.slack and max(left, right) > before.slack:
            return
        if (along_x == 0 and along_y == 0) or not before.leads_to(x + off_x, y + off_y):
            return
        transmission = before.left_towards(x, y, self.ways.corner_loss)
        rank = self.rank(x, y, before.length + before.distance_to(x, y), transmission * hope)
        if rank < _INFINITY and corner != before.corner:
            bend: Bend = before.go_on(x, y, x + off_x, y + off_y)
            bend.corner, bend.transmission, bend.hope = corner, transmission, hope
            bend.turn = 1.0 if left + right > 0 else -1.0
            bend.last_x, bend.last_y = right_x, right_y
            if along_x * left_x + along_y * left_y > along_x * right_x + along_y * right_y:
                bend.last_x, bend.last_y = left_x, left_y
            self.queue(bend, rank)
