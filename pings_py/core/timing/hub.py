"""The budgets: which of the due pulses run in this step, and which wait."""

from dataclasses import dataclass

from ...protocol.clock import to_seconds
from ...protocol.columns import Ints
from ...protocol.constants import NO_BUDGET
from ...protocol.ids import INDEX_MASK
from ...protocol.replies import CategoryStats
from ...protocol.typed import Bool, Int, Int64s, int32s, int64s, native, new_int64s, take_rows
from ..tables.pings import Phase, Pings

_INDEX_MASK: Int = INDEX_MASK
_QUEUED: Int = Phase.QUEUED
_MOST_CATEGORIES = 1024


@dataclass(slots=True)
class Category:
    """What outlasts a category's queue."""

    budget: int = NO_BUDGET
    last_turn: int = 0
    longest_wait: int = 0
    refusals: int = 0


@native
class _Queue:
    """A heap, so that a step's cost doesn't grow with the backlog.

    An entry is four numbers, compared in turn: -priority, due, place in line and id. One whose id
    has left `waiting` is stale.
    """

    waiting: dict[int, int]
    """By id: since when."""
    _array: Ints
    _heap: Int64s
    _size: Int

    def __init__(self) -> None:
        self.waiting = {}
        self._array, self._size = new_int64s(4 * 4), 0
        self._heap = int64s(self._array)

    @native
    def push(self, rank: Int, due: Int, place: Int, ping: Int) -> None:
        if 4 * self._size == len(self._heap):
            self._make_room()
        heap, entry = self._heap, self._size
        heap[4 * entry], heap[4 * entry + 1] = rank, due
        heap[4 * entry + 2], heap[4 * entry + 3] = place, ping
        self._size += 1
        while entry > 0 and self._is_before(entry, (entry - 1) >> 1):
            self._swap(entry, (entry - 1) >> 1)
            entry = (entry - 1) >> 1

    @native
    def pop(self) -> Int:
        """The id in the first entry, which may be stale."""
        ping = self._heap[3]
        self._size -= 1
        self._swap(0, self._size)
        entry: Int = 0
        while (child := 2 * entry + 1) < self._size:
            if child + 1 < self._size and self._is_before(child + 1, child):
                child += 1
            if not self._is_before(child, entry):
                break
            self._swap(entry, child)
            entry = child
        return ping

    @native
    def _make_room(self) -> None:
        """This also drops the stale entries."""
        old, count = self._array, self._size
        self._array, self._size = new_int64s(4 * (2 * len(self.waiting) + 4)), 0
        self._heap, entries = int64s(self._array), int64s(old)
        for at in range(0, 4 * count, 4):
            if entries[at + 3] in self.waiting:
                self.push(entries[at], entries[at + 1], entries[at + 2], entries[at + 3])

    @native
    def _is_before(self, entry: Int, other: Int) -> Bool:
        for part in range(4):
            if self._heap[4 * entry + part] != self._heap[4 * other + part]:
                return self._heap[4 * entry + part] < self._heap[4 * other + part]
        return False

    @native
    def _swap(self, entry: Int, other: Int) -> None:
        for part in range(4):
            first, second = 4 * entry + part, 4 * other + part
            self._heap[first], self._heap[second] = self._heap[second], self._heap[first]


@native
class _Line:
    """A category's part in one step."""

    name: str
    category: Category
    queue: _Queue
    pulses_left: Int
    last_turn: Int
    longest_wait: Int

    def __init__(self, name: str, category: Category, queue: _Queue) -> None:
        self.name, self.category, self.queue = name, category, queue
        self.pulses_left = len(queue.waiting)
        if 0 <= category.budget < self.pulses_left:
            self.pulses_left = category.budget
        self.last_turn, self.longest_wait = category.last_turn, category.longest_wait

    @native
    def serve(self, turn: Int, now: Int) -> Int:
        """Take the next ping out of the queue, and return its index."""
        waiting, ping = self.queue.waiting, self.queue.pop()
        while ping not in waiting:
            ping = self.queue.pop()
        since: Int = waiting[ping]
        del waiting[ping]
        self.pulses_left -= 1
        self.last_turn, self.longest_wait = turn, max(self.longest_wait, now - since)
        return ping & _INDEX_MASK


@native
class Hub:
    budget: Int
    categories: dict[str, Category]
    has_budgets: Bool
    queues: dict[str, _Queue]
    """Of the categories in which a pulse waits."""
    _pings: Pings
    _turn: Int

    def __init__(self, pings: Pings) -> None:
        self.budget, self.has_budgets, self._pings, self._turn = NO_BUDGET, False, pings, 0
        self.categories, self.queues = {}, {}

    def category(self, name: str) -> Category:
        if name not in self.categories:
            if len(self.categories) >= _MOST_CATEGORIES + 2 * len(self.queues):
                # A game may make up one for each quest. Only the figures of idle ones are lost.
                self.categories = {
                    kept: category
                    for kept, category in self.categories.items()
                    if kept in self.queues or category.budget != NO_BUDGET
                }
            self.categories[name] = Category()
        return self.categories[name]

    def set_budget(self, pulses: int, category: str | None) -> None:
        if category is None:
            self.budget = pulses
        else:
            self.category(category).budget = pulses
        budgets = [self.budget, *(each.budget for each in self.categories.values())]
        self.has_budgets = any(budget != NO_BUDGET for budget in budgets)

    def restore(self, budget: int, categories: dict[str, Category]) -> None:
        self.categories = categories
        self._turn = max([0] + [each.last_turn for each in categories.values()])
        self.set_budget(budget, None)

    @native
    def hold(self, indices: Ints, now: Int) -> None:
        """Queue these pings. One that was queued before keeps the time since which it waits."""
        if not len(indices):
            return
        pings, held = self._pings, int64s(indices)
        ids, phase, queued_at = int64s(pings.id), int32s(pings.phase), int64s(pings.queued_at)
        priority, due, place = (
            int64s(pings.priority),
            int64s(pings.due),
            int64s(pings.place_in_line),
        )
        queues, names = self.queues, take_rows(pings.category, indices).tolist()
        for row in range(len(held)):
            index = held[row]
            if phase[index] != _QUEUED:
                phase[index], queued_at[index] = _QUEUED, now
            if names[row] not in queues:
                queues[names[row]] = _Queue()
            queue: _Queue = queues[names[row]]
            if ids[index] not in queue.waiting:
                queue.push(-priority[index], due[index], place[index], ids[index])
                queue.waiting[ids[index]] = queued_at[index]

    @native
    def forget(self, indices: Ints) -> None:
        """Take pings that are about to end out of their queues."""
        pings, ending = self._pings, int64s(indices)
        queues, names = self.queues, take_rows(pings.category, indices).tolist()
        ids = int64s(pings.id)
        for row in range(len(ending)):
            if names[row] not in queues:
                continue
            queue: _Queue = queues[names[row]]
            if ids[ending[row]] in queue.waiting:
                del queue.waiting[ids[ending[row]]]
                if not queue.waiting:
                    del queues[names[row]]

    def take_turns(self, now: Int) -> Ints:
        """One pulse from each category in turn, starting with the one served longest ago."""
        for name in self.queues:
            # A newcomer lines up just ahead of the last one served: any nearer the front, and a
            # stream of new categories would starve the old ones.
            category = self.category(name)
            category.last_turn = category.last_turn or self._turn - 1
        names = sorted([(self.categories[name].last_turn, name) for name in self.queues])
        lines = [_Line(name, self.categories[name], self.queues[name]) for _, name in names]
        line: _Line
        count: Int = sum([line.pulses_left for line in lines])
        taken = new_int64s(min(count, self.budget) if self.budget >= 0 else count)
        indices, turns = int64s(taken), lines.copy()
        turn: Int = self._turn
        row = 0
        for line in turns:  # One with pulses left joins the end again.
            if row == len(indices):
                break
            if line.pulses_left:
                turn += 2
                indices[row] = line.serve(turn, now)
                row += 1
                turns.append(line)
        self._turn = turn
        for line in lines:
            line.category.last_turn, line.category.longest_wait = line.last_turn, line.longest_wait
            if not line.queue.waiting:
                del self.queues[line.name]
        return taken

    def stats(self, now: int) -> dict[str, CategoryStats]:
        stats = {}
        for name in sorted(self.categories.keys() | self.queues.keys()):
            each, queue = self.categories.get(name, Category()), self.queues.get(name, _Queue())
            oldest = min(queue.waiting.values(), default=now)
            wait = to_seconds(max(each.longest_wait, now - oldest))
            stats[name] = CategoryStats(len(queue.waiting), wait, each.refusals, each.budget)
        return stats
