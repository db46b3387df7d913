"""The budgets: which of the due pulses run in this step, and which wait."""

from __future__ import annotations

import heapq
from collections import deque
from dataclasses import dataclass, field

import numpy as np

from ...protocol.clock import to_seconds
from ...protocol.columns import NO_INTS, Ints
from ...protocol.commands import Refuse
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
        self.has_budgets = False
        self.queues: dict[str, _Queue] = {}
        """Of the categories in which a pulse waits."""
        self._pings = pings
        self._turn = 0
        indices = pings.used_indices()
        if len(indices):
            self._push(indices[pings.phase[indices] == Phase.QUEUED])

    def category(self, name: str) -> Category:
        if name not in self.categories:
            if len(self.categories) >= _MOST_CATEGORIES + 2 * len(self.queues):
                self._forget_idle_categories()
            self.categories[name] = Category()
        return self.categories[name]

    def set_budget(self, pulses: int, category: str | None) -> None:
        if category is None:
            self.budget = pulses
        else:
            self.category(category).budget = pulses
        budgets = [self.budget, *(each.budget for each in self.categories.values())]
        self.has_budgets = any(budget != NO_BUDGET for budget in budgets)

    def count_refusals(self, refusals: Refuse) -> None:
        for name, count in zip(refusals.category, refusals.count.tolist(), strict=True):
            self.category(name).refusals += count

    def restore(self, budget: int, categories: dict[str, Category]) -> None:
        self.categories = categories
        self._turn = max([0, *(each.last_turn for each in categories.values())])
        self.set_budget(budget, None)

    def hold(self, indices: Ints, now: int) -> None:
        if len(indices):
            pings = self._pings
            pings.queued_at[indices[pings.phase[indices] != Phase.QUEUED]] = now
            pings.phase[indices] = Phase.QUEUED
            self._push(indices)

    def forget(self, indices: Ints) -> None:
        """Take pings that are about to end out of their queues."""
        pings = self._pings
        indices = indices[pings.phase[indices] == Phase.QUEUED]
        for name, ping in zip(pings.category[indices], pings.id[indices].tolist(), strict=True):
            if queue := self.queues.get(name):
                queue.discard(ping)
                if not queue.waiting:
                    del self.queues[name]

    def depths(self) -> dict[str, int]:
        return {name: len(queue.waiting) for name, queue in self.queues.items()}

    def waiting_in(self, category: str) -> Ints:
        """The indices of a category's waiting pings, in no order."""
        queue = self.queues.get(category)
        return np.fromiter(queue.waiting, np.int64) & INDEX_MASK if queue else NO_INTS

    def stats(self, now: int) -> dict[str, CategoryStats]:
        stats = {}
        for name in sorted(self.categories.keys() | self.queues.keys()):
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
            if name in self.queues or category.budget != NO_BUDGET
        }

    def _push(self, indices: Ints) -> None:
        pings = self._pings
        columns = (-pings.priority[indices], pings.due[indices], pings.place_in_line[indices])
        entries = zip(*(each.tolist() for each in (*columns, pings.id[indices])), strict=True)
        for name, entry in zip(pings.category[indices], entries, strict=True):
            queue = self.queues.get(name) or self.queues.setdefault(name, _Queue())
            heapq.heappush(queue.heap, entry)
            queue.waiting.add(entry[-1])

    def take_turns(self, now: int) -> Ints:
        """One pulse from each category in turn, starting with the one served longest ago."""
        taken: dict[str, list[int]] = {name: [] for name in self.queues}
        for name in self.queues:
            # A newcomer lines up just ahead of the last one served: any nearer the front, and a
            # stream of new categories would starve the old ones.
            category = self.category(name)
            category.last_turn = category.last_turn or self._turn - 1
        turns = deque(sorted(self.queues, key=lambda name: (self.categories[name].last_turn, name)))
        left = self.budget
        while turns and left != 0:
            name = turns.popleft()
            category, queue = self.categories[name], self.queues[name]
            if len(taken[name]) == category.budget:
                continue
            taken[name].append(queue.pop())
            left -= 1
            self._turn += 2
            category.last_turn = self._turn
            if queue.waiting:
                turns.append(name)
            else:
                del self.queues[name]

        chosen = [NO_INTS]
        for name, ids in taken.items():
            if ids:
                chosen.append(np.array(ids) & INDEX_MASK)
                category = self.categories[name]
                wait = now - int(self._pings.queued_at[chosen[-1]].min())
                category.longest_wait = max(category.longest_wait, wait)
        return np.concatenate(chosen)
