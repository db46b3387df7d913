"""The places round a last known position, as the ways by which a target may have left it."""

from ....protocol.checks import Point
from ....protocol.columns import Floats, Ints
from ....protocol.typed import (
    Bool,
    Float32s,
    Int,
    float32s,
    float64s,
    int64s,
    native,
    new_float64s,
    new_int64s,
    sqrt,
    take_rows,
)
from ...senses.paths.area import Area
from ...senses.paths.heap import Heap

# A step along the front, which gains no ground, still draws this much of what a step outwards does.
_SIDEWAYS: float = 0.05
# At the start, going on is (1 + this)^2 times as likely as turning aside. Further out that fades.
_PERSISTENCE: float = 0.8


@native
class Terrain:
    """Its places are in the order in which a runner reaches them, each beside an earlier one.

    Place n has the steps from `first[n]` up to `first[n + 1]`, which all lead to later places.
    """

    area: Area
    rows: Ints
    """Of its places in the area."""
    position: Floats
    length: Floats
    is_flat: Bool
    """Whether it lies in a 2D world's plane, so that nothing is above it."""
    first: Ints
    to: Ints
    onward: Floats
    """The share of the runners at a step's place who take it. The rest stop there."""
    mixing: Floats
    """The share of the difference between its two ends that a hop of lurkers evens out."""

    def __init__(self, area: Area, heading: Point, radius: float, hop: float) -> None:
        """`heading` has the length 1 or 0. A lurker goes as far as `hop` in one."""
        self.is_flat = bool((area.outlines[:, 2] == area.outlines[0, 2]).all())
        first, beside = _neighbours(area.neighbours, len(area.places.length))
        order = self._put_in_order(area.places.length, first, beside)
        self.area, self.rows = area, order
        self.position = take_rows(area.places.position, order)
        self._find_steps(order, first, beside, hop)
        x, y, z = heading
        self._share_out(x, y, z, radius)

    @native
    def _put_in_order(self, lengths: Floats, firsts: Ints, besides: Ints) -> Ints:
        """By length alone, a long polygon could come after all its neighbours, as a dead end."""
        given, first, beside = float64s(lengths), int64s(firsts), int64s(besides)
        rows, reached = new_int64s(len(given)), new_float64s(len(given))
        order, length, is_queued = int64s(rows), float64s(reached), [False] * len(given)
        heap: Heap = Heap()
        for row in range(len(given)):
            if not (row and given[row]):
                heap.push(0.0, row)
                is_queued[row] = True
        count: Int = 0
        while heap.size:
            place: Int = heap.pop()
            order[count], length[count] = place, heap.last_key
            for at in range(first[place], first[place + 1]):
                if not is_queued[beside[at]]:
                    is_queued[beside[at]] = True
                    heap.push(max(given[beside[at]], length[count]), beside[at])
            count += 1
        self.length = reached[:count]
        return rows[:count]

    @native
    def _find_steps(self, rows: Ints, firsts: Ints, besides: Ints, hop: float) -> None:
        order, first, beside = int64s(rows), int64s(firsts), int64s(besides)
        ranks, ends, shares = (
            new_int64s(len(first)),
            new_int64s(len(beside)),
            new_float64s(len(beside)),
        )
        self.first = new_int64s(len(order) + 1)
        rank, to, mixing, first_step = (
            int64s(ranks),
            int64s(ends),
            float64s(shares),
            int64s(self.first),
        )
        position = float32s(self.position)
        for place in range(len(order)):
            rank[order[place]] = place
        count: Int = 0
        first_step[0] = 0
        for place in range(len(order)):
            row = order[place]
            for at in range(first[row], first[row + 1]):
                other = beside[at]
                if rank[other] > place:
                    busiest = max(first[row + 1] - first[row], first[other + 1] - first[other])
                    apart = max(_distance(position, place, rank[other]), hop)
                    to[count], mixing[count] = rank[other], hop / apart / (busiest + 1)
                    count += 1
            first_step[place + 1] = count
        self.to, self.mixing = ends[:count], shares[:count]

    @native
    def _share_out(self, x: float, y: float, z: float, radius: float) -> None:
        """Runners keep to straight lines from the start, and go half the radius on average."""
        self.onward = new_float64s(len(self.to))
        first, to, onward = int64s(self.first), int64s(self.to), float64s(self.onward)
        position, length = float32s(self.position), float64s(self.length)
        for place in range(len(length)):
            total, lean = 0.0, _PERSISTENCE * radius / (radius + 3 * length[place])
            for step in range(first[place], first[place + 1]):
                here, there = 3 * place, 3 * to[step]
                along = x * (position[there] - position[here])
                along += y * (position[there + 1] - position[here + 1])
                along += z * (position[there + 2] - position[here + 2])
                apart, gained = (
                    _distance(position, place, to[step]),
                    length[to[step]] - length[place],
                )
                weight = _SIDEWAYS
                if apart > 0:
                    favour = 1 + lean * along / apart
                    weight = max(min(gained / apart, 1.0), _SIDEWAYS) * favour * favour
                onward[step] = weight * radius / (radius + 2 * gained)
                total += weight
            for step in range(first[place], first[place + 1]):
                onward[step] /= total


@native
def _neighbours(pairs: Ints, size: Int) -> tuple[Ints, Ints]:
    """Row n has those of the second from item n of the first up to item n + 1."""
    firsts, besides = new_int64s(size + 1), new_int64s(2 * len(pairs))
    end, first, beside = int64s(pairs), int64s(firsts), int64s(besides)
    for row in range(size + 1):
        first[row] = 0
    for at in range(len(end)):
        first[end[at]] += 1
    for row in range(size):
        first[row + 1] += first[row]
    for at in range(len(end)):
        first[end[at]] -= 1
        beside[first[end[at]]] = end[at ^ 1]
    return firsts, besides


@native
def _distance(position: Float32s, one: Int, other: Int) -> float:
    squared = 0.0
    for axis in range(3):
        apart: float = position[3 * one + axis]
        apart -= position[3 * other + axis]
        squared += apart * apart
    return sqrt(squared)
