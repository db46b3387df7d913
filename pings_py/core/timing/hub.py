"""The budgets: which of the due pulses run in this step, and which wait."""

import heapq
from collections import deque
from dataclasses import dataclass, field

import numpy as np

from ...protocol.clock import to_seconds
from ...protocol.columns import Ints
from ...protocol.constants import NO_BUDGET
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
    waiting: dict[int, int] = field(default_factory=dict)
    """By id: since when."""

    def pop(self) -> tuple[int, int]:
        """The index of the next ping, and since when it has waited."""
        while (ping := heapq.heappop(self.heap)[-1]) not in self.waiting:
            pass
        return ping & INDEX_MASK, self.waiting.pop(ping)

    def discard(self, ping: int) -> None:
        self.waiting.pop(ping, None)
        if len(self.heap) > 2 * len(self.waiting) + 64:
            self.heap = [entry for entry in self.heap if entry[-1] in self.waiting]
            heapq.heapify(self.heap)


class Hub:
    def __init__(self, pings: Pings) -> None:
        self.budget = NO_BUDGET
        self.categories: dict[str, Category] = {}
        self.has_budgets = False
        self.queues: dict[str, _Queue] = {}
        """Of the categories in which a pulse waits."""
        self._pings = pings
        self._turn = 0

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
        self._turn = max([0, *(each.last_turn for each in categories.values())])
        self.set_budget(budget, None)

    def hold(self, indices: Ints, now: int) -> None:
        """Queue these pings. One that was queued before keeps the time since which it waits."""
        if not len(indices):
            return
        pings = self._pings
        pings.queued_at[indices[pings.phase[indices] != Phase.QUEUED]] = now
        pings.phase[indices] = Phase.QUEUED
        columns = (pings.category, pings.queued_at, pings.priority, pings.due, pings.place_in_line)
        rows = zip(*(each[indices].tolist() for each in (*columns, pings.id)), strict=True)
        for name, since, priority, due, place, ping in rows:
            queue = self.queues.get(name) or self.queues.setdefault(name, _Queue())
            heapq.heappush(queue.heap, (-priority, due, place, ping))
            queue.waiting[ping] = since

    def forget(self, indices: Ints) -> None:
        """Take pings that are about to end out of their queues."""
        pings = self._pings
        indices = indices[pings.phase[indices] == Phase.QUEUED]
        for name, ping in zip(pings.category[indices], pings.id[indices].tolist(), strict=True):
            if queue := self.queues.get(name):
                queue.discard(ping)
                if not queue.waiting:
                    del self.queues[name]

    def take_turns(self, now: int) -> Ints:
        """One pulse from each category in turn, starting with the one served longest ago."""
        for name in self.queues:
            # A newcomer lines up just ahead of the last one served: any nearer the front, and a
            # stream of new categories would starve the old ones.
            category = self.category(name)
            category.last_turn = category.last_turn or self._turn - 1
        names = sorted(self.queues, key=lambda name: (self.categories[name].last_turn, name))
        turns = deque((name, self.categories[name].budget) for name in names)
        taken: list[int] = []
        while turns and len(taken) != self.budget:
            name, left = turns.popleft()
            if left == 0:
                continue
            category, queue = self.categories[name], self.queues[name]
            index, since = queue.pop()
            taken.append(index)
            if now - since > category.longest_wait:
                category.longest_wait = now - since
            category.last_turn = self._turn = self._turn + 2
            if queue.waiting:
                turns.append((name, left - 1))
            else:
                del self.queues[name]
        return np.array(taken, np.int64)

    def stats(self, now: int) -> dict[str, CategoryStats]:
        stats = {}
        for name in sorted(self.categories.keys() | self.queues.keys()):
            each, queue = self.categories.get(name, Category()), self.queues.get(name, _Queue())
            oldest = min(queue.waiting.values(), default=now)
            wait = to_seconds(max(each.longest_wait, now - oldest))
            stats[name] = CategoryStats(len(queue.waiting), wait, each.refusals, each.budget)
        return stats
