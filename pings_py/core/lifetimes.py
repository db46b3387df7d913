"""The live pings from emit to end: the parts that keep them, held in step with each other."""

from __future__ import annotations

import numpy as np

from .columns import NO_INTS, Bools, Ints
from .commands import ReshapePings, Respond
from .enums import Response
from .hub import Hub
from .ids import NO_ID, SLOT_MASK
from .merging import Merger
from .pings import Pings
from .scene import Scene
from .schedule import Schedule
from .watchdog import Watchdog


class Lifetimes:
    def __init__(self, scene: Scene, pings: Pings) -> None:
        self.pings = pings
        self.schedule = Schedule(pings)
        self.hub = Hub(pings)
        self.watchdog = Watchdog()
        self._merger = Merger(pings)
        self._scene = scene

    def begin_step(self, now: int, warnings: list[str]) -> tuple[Ints, Ints]:
        """The slots that pulse now, in order, and the ids of pings that end with no pulse."""
        roster = self._scene.roster
        ended = [self.end(self.schedule.orphans(roster.anchors))]
        admitted = self.schedule.admit(now)
        warnings += self.watchdog.watch(roster.types, self.pings, self.hub, admitted)
        due, over = self.schedule.fall_due(now, admitted)
        ended.append(self.end(over))
        replaced, _ = self._merger.merge(due)
        if len(replaced):
            ended.append(self.end(replaced))
            due = due[self.pings.id[due] != NO_ID]
        ended = [ids for ids in ended if len(ids)]
        return self.hub.choose(due, now), np.sort(np.concatenate(ended)) if ended else NO_INTS

    def pulsed(self, slots: Ints, now: int) -> Bools:
        """Move these pings on to their next pulses. Returns which of them ended instead."""
        last = self.schedule.advance(slots, now)
        self.end(slots[last])
        return last

    def end(self, slots: Ints) -> Ints:
        """End these pings, and return their ids."""
        if not len(slots):
            return NO_INTS
        pings, scene = self.pings, self._scene
        self.hub.forget(slots)
        if pings.has("answered") and len(answered := slots[pings.answered[slots]]):
            scene.acknowledged = scene.acknowledged.without_pings(answered)
            scene.closed = scene.closed.without_pings(answered)
        ids = pings.id[slots]
        pings.id[slots] = NO_ID
        return ids

    def reshape(self, rows: ReshapePings) -> None:
        rows = rows.keep(self.pings.holds(rows.id))
        self.pings.position[rows.id & SLOT_MASK] = rows.position
        self.pings.radius[rows.id & SLOT_MASK] = rows.radius

    def respond(self, rows: Respond) -> None:
        scene = self._scene
        rows = rows.keep(self.pings.holds(rows.ping))
        if not rows.size:
            return
        self.pings.answered[rows.ping & SLOT_MASK] = True
        consumed = rows.response == Response.CONSUME
        done = consumed | (rows.response == Response.ACKNOWLEDGE)
        done &= scene.roster.responders.holds(rows.responder)
        consumed &= scene.roster.listeners.holds(rows.head)
        scene.acknowledged = scene.acknowledged.adding(rows.ping[done], rows.responder[done])
        scene.closed = scene.closed.adding(rows.ping[consumed], rows.head[consumed])
        self.end(np.unique(rows.ping[rows.response == Response.CLAIM]) & SLOT_MASK)
