"""Which of the due pulses run in this step, and which wait."""

from __future__ import annotations

import heapq
from collections import deque
from dataclasses import dataclass, field

import numpy as np

from ...protocol.clock import to_seconds
from ...protocol.columns import NO_INTS, Ints, are_alike, greatest
from ...protocol.commands import NO_BUDGET
from ...protocol.ids import INDEX_MASK
from ...protocol.replies import CategoryStats
from ..tables.pings import Phase, Pings

_MOST_CATEGORIES = 1024


@dataclass(slots=True)
class Category:
    """What outlasts a category's queue."""

    budget: int = NO_BUDGET
    last_turn: int = 0
    longest_wait: int = 0
    refusals: int = 0


@dataclass(slots=True)
class _Queue:
    """A heap, so that a step's cost doesn't grow with the backlog.

    Entries are (-priority, due, place in line, id). One whose id has left `waiting` is stale.
    """

    heap: list[tuple[int, int, int, int]] = field(default_factory=list)
    waiting: set[int] = field(default_factory=set)

    def pop(self) -> int:
        while (ping := heapq.heappop(self.heap)[-1]) not in self.waiting:
            pass
        self.waiting.remove(ping)
        return ping

    def discard(self, ping: int) -> None:
        self.waiting.discard(ping)
        if len(self.heap) > 2 * len(self.waiting) + 64:
            self.heap = [entry for entry in self.heap if entry[-1] in self.waiting]
            heapq.heapify(self.heap)


class Hub:
    def __init__(self, pings: Pings) -> None:
        self.budget = NO_BUDGET
        self.categories: dict[str, Category] = {}
        self._pings = pings
        self._queues: dict[str, _Queue] = {}
        self._turn = 0
        self._has_budgets = False
        slots = pings.used_indices()
        if len(slots):
            self._push(slots[pings.phase[slots] == Phase.QUEUED])

    def category(self, name: str) -> Category:
        if name not in self.categories:
            if len(self.categories) >= _MOST_CATEGORIES + 2 * len(self._queues):
                self._forget_idle_categories()
            self.categories[name] = Category()
        return self.categories[name]

    def set_budget(self, pulses: int, category: str | None) -> None:
        if category is None:
            self.budget = pulses
        else:
            self.category(category).budget = pulses
        budgets = [self.budget, *(each.budget for each in self.categories.values())]
        self._has_budgets = any(budget != NO_BUDGET for budget in budgets)

    def restore(self, budget: int, categories: dict[str, Category]) -> None:
        self.categories = categories
        self._turn = max([0, *(each.last_turn for each in categories.values())])
        self.set_budget(budget, None)

    @property
    def is_idle(self) -> bool:
        """Whether no pulse waits, and none would have to."""
        return not (self._has_budgets or self._queues)

    def choose(self, due: Ints, now: int) -> Ints:
        """Take in the pulses that have fallen due, and return this step's, in order."""
        if not self.is_idle:
            self.hold(due, now)
            due = self._take_turns(now)
        return self.in_order(due)

    def hold(self, slots: Ints, now: int) -> None:
        if len(slots):
            pings = self._pings
            pings.queued_at[slots[pings.phase[slots] != Phase.QUEUED]] = now
            pings.phase[slots] = Phase.QUEUED
            self._push(slots)

    def forget(self, slots: Ints) -> None:
        """Take pings that are about to end out of their queues."""
        if not self._queues:
            return
        pings = self._pings
        slots = slots[pings.phase[slots] == Phase.QUEUED]
        for name, ping in zip(pings.category[slots], pings.id[slots].tolist(), strict=True):
            if queue := self._queues.get(name):
                queue.discard(ping)
                if not queue.waiting:
                    del self._queues[name]

    def depths(self) -> dict[str, int]:
        return {name: len(queue.waiting) for name, queue in self._queues.items()}

    def waiting_in(self, category: str) -> Ints:
        """The slots of a category's waiting pings, in no order."""
        queue = self._queues.get(category)
        return np.fromiter(queue.waiting, np.int64) & INDEX_MASK if queue else NO_INTS

    def stats(self, now: int) -> dict[str, CategoryStats]:
        stats = {}
        for name in sorted(self.categories.keys() | self._queues.keys()):
            category, waiting = self.categories.get(name, Category()), self.waiting_in(name)
            oldest = int(self._pings.queued_at[waiting].min()) if len(waiting) else now
            longest_wait = to_seconds(max(category.longest_wait, now - oldest))
            stats[name] = CategoryStats(
                len(waiting), longest_wait, category.refusals, category.budget
            )
        return stats

    def _forget_idle_categories(self) -> None:
        """A game may make up a category for each quest. Only the figures of idle ones are lost."""
        self.categories = {
            name: category
            for name, category in self.categories.items()
            if name in self._queues or category.budget != NO_BUDGET
        }

    def _push(self, slots: Ints) -> None:
        pings = self._pings
        columns = (-pings.priority[slots], pings.due[slots], pings.place_in_line[slots])
        entries = zip(*(each.tolist() for each in (*columns, pings.id[slots])), strict=True)
        for name, entry in zip(pings.category[slots], entries, strict=True):
            queue = self._queues.get(name) or self._queues.setdefault(name, _Queue())
            heapq.heappush(queue.heap, entry)
            queue.waiting.add(entry[-1])

    def _take_turns(self, now: int) -> Ints:
        """One pulse from each category in turn, starting with the one served longest ago."""
        taken: dict[str, list[int]] = {name: [] for name in self._queues}
        for name in self._queues:
            # A newcomer lines up just ahead of the last one served: any nearer the front, and a
            # stream of new categories would starve the old ones.
            category = self.category(name)
            category.last_turn = category.last_turn or self._turn - 1
        turns = deque(
            sorted(self._queues, key=lambda name: (self.categories[name].last_turn, name))
        )
        left = self.budget
        while turns and left != 0:
            name = turns.popleft()
            category, queue = self.categories[name], self._queues[name]
            if len(taken[name]) == category.budget:
                continue
            taken[name].append(queue.pop())
            left -= 1
            self._turn += 2
            category.last_turn = self._turn
            if queue.waiting:
                turns.append(name)
            else:
                del self._queues[name]

        chosen = [NO_INTS]
        for name, ids in taken.items():
            if ids:
                chosen.append(np.array(ids) & INDEX_MASK)
                category = self.categories[name]
                wait = now - int(self._pings.queued_at[chosen[-1]].min())
                category.longest_wait = max(category.longest_wait, wait)
        return np.concatenate(chosen)

    def in_order(self, slots: Ints) -> Ints:
        if len(slots) <= 1:
            return slots
        pings = self._pings
        keys = [pings.place_in_line.take(slots), pings.due.take(slots)]
        if pings.has("priority"):
            keys.append(-pings.priority.take(slots))
        # They mostly are in order, and finding that out is far cheaper than sorting.
        for key in keys:
            if not are_alike(key) and greatest(key[1:] < key[:-1]):
                return slots.take(np.lexsort(keys))
        return slots
