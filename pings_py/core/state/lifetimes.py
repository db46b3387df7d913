"""The live pings from emit to end: the parts that keep them, held in step with each other."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from ...protocol.columns import NO_INTS, Bools, Ints
from ...protocol.commands import Emit, ReshapePings, Respond
from ...protocol.enums import Ending, Response
from ...protocol.ids import INDEX_MASK, NO_ID
from ..planning.scene import Scene
from ..senses.rays import RayQueue, Waiting
from ..tables.pings import Phase, Pings
from ..timing.hub import Category, Hub
from ..timing.merging import Merger
from ..timing.schedule import Schedule
from ..timing.watchdog import Watchdog


class Lifetimes:
    def __init__(self, scene: Scene, pings: Pings, on_end: Callable[[Ints, Ending], None]) -> None:
        self.pings = pings
        self.schedule = Schedule(pings)
        self.hub = Hub(pings)
        self.ray_queue = RayQueue()
        self.watchdog = Watchdog()
        self._merger = Merger(pings)
        self._scene = scene
        self._on_end = on_end

    def rebuild(self, turns: dict[str, int], waiting: Waiting) -> None:
        """Start again from the table, into which a saved game's pings have been put."""
        pings, old_hub = self.pings, self.hub
        self.ray_queue.waiting = waiting
        slots = pings.used_indices()
        lingering = slots[pings.phase[slots] == Phase.LINGERING]
        # Those whose listeners are all missing are made too old, so the next step ends them.
        lost = lingering[~self.ray_queue.hold_up(pings.id[lingering])]
        pings.phase[lost], pings.period[lost], pings.span[lost] = Phase.TIMED, 0, 0
        pings.count[lost], pings.due[lost], pings.start[lost] = 1, 0, 0
        self.schedule, self.hub, self._merger = Schedule(pings), Hub(pings), Merger(pings)
        categories = {name: Category(each.budget) for name, each in old_hub.categories.items()}
        for name, turn in turns.items():
            categories.setdefault(name, Category()).last_turn = turn
        self.hub.restore(old_hub.budget, categories)

    def is_idle(self, now: int) -> bool:
        """Whether the step at this time has nothing to do for the pings in the table."""
        return self.schedule.is_idle(now) and self.hub.is_idle and not self.ray_queue.waiting.size

    def pass_through(self, fleeting: Emit, pulsed: int, now: int, warnings: list[str]) -> None:
        """Stands for `begin_step` and `pulsed` in an idle step. The rest of the pings wait."""
        pings = self.pings
        warnings += self.watchdog.watch(self._scene.entities.types, pings, self.hub, NO_INTS)
        pings.pass_by(pulsed)
        self._on_end(fleeting.id[:pulsed], Ending.FINISHED)
        if pulsed < fleeting.size:
            self.schedule.emit(fleeting.take(np.arange(pulsed, fleeting.size)))
            self.hub.hold(self.schedule.admit(now), now)

    def begin_step(self, now: int, warnings: list[str]) -> tuple[Ints, Ints]:
        """The slots that pulse now, in order, and the ids of pings that end with no pulse."""
        entities = self._scene.entities
        ended = []
        if len(orphans := self.schedule.orphans(entities.anchors)):
            ended.append(self.end(orphans[~self._linger(orphans)], Ending.ORPHANED))
        admitted = self.schedule.admit(now)
        warnings += self.watchdog.watch(entities.types, self.pings, self.hub, admitted)
        due, over = self.schedule.fall_due(now, admitted)
        if len(over):
            ended.append(self.end(over[~self._linger(over)], Ending.FINISHED))
        if len(replaced := self._merger.merge(due)):
            ended.append(self.end(replaced, Ending.MERGED))
            due = due[self.pings.id[due] != NO_ID]
        return self.hub.choose(due, now), np.sort(np.concatenate(ended)) if ended else NO_INTS

    def pulsed(self, slots: Ints, carried: Bools | None, now: int) -> Bools:
        """Move these pings on to their next pulses. Returns which of them ended instead."""
        if carried is None:
            last = self.schedule.advance(slots, now)
        else:
            last = self.pings.phase[slots] == Phase.LINGERING
            last[~carried] = self.schedule.advance(slots[~carried], now)
            last[last] = ~self._linger(slots[last])
        self.end(slots.compress(last), Ending.FINISHED)
        return last

    def end(self, slots: Ints, why: Ending) -> Ints:
        """End these pings, and return their ids."""
        if not len(slots):
            return NO_INTS
        pings, scene = self.pings, self._scene
        self.hub.forget(slots)
        if pings.has("answered") and len(answered := slots[pings.answered[slots]]):
            scene.acknowledged = scene.acknowledged.without_pings(answered)
            scene.closed = scene.closed.without_pings(answered)
        scene.served = scene.served.without_pings(slots)
        ids = pings.id.take(slots)
        pings.id[slots] = NO_ID
        self.ray_queue.forget_pings(ids)
        self._on_end(ids, why)
        return ids

    def reshape(self, rows: ReshapePings) -> None:
        rows = rows.keep(self.pings.holds(rows.id))
        self.pings.position[rows.id & INDEX_MASK] = rows.position
        self.pings.radius[rows.id & INDEX_MASK] = rows.radius
        if rows.has("source"):
            self.pings.source[rows.id & INDEX_MASK] = rows.source
            self.pings.space[rows.id & INDEX_MASK] = rows.space
            self._merger = Merger(self.pings)

    def respond(self, rows: Respond) -> None:
        scene = self._scene
        rows = rows.keep(self.pings.holds(rows.ping))
        if not rows.size:
            return
        self.pings.answered[rows.ping & INDEX_MASK] = True
        consumed = rows.response == Response.CONSUME
        done = consumed | (rows.response == Response.ACKNOWLEDGE)
        done &= scene.entities.responders.holds(rows.responder)
        consumed &= scene.entities.listeners.holds(rows.head)
        scene.acknowledged = scene.acknowledged.adding(rows.ping[done], rows.responder[done])
        scene.closed = scene.closed.adding(rows.ping[consumed], rows.head[consumed])
        claimed = np.unique(rows.ping[rows.response == Response.CLAIM])
        self.end(claimed & INDEX_MASK, Ending.CLAIMED)

    def _linger(self, slots: Ints) -> Bools:
        """Of pings with no pulse left, keep those whose pairs wait for rays. Returns which."""
        lingers = self.ray_queue.hold_up(self.pings.id[slots])
        self.pings.phase[slots[lingers]] = Phase.LINGERING
        return lingers
