"""The core's one door."""

from __future__ import annotations

from collections.abc import Callable, Generator
from typing import Any, TypeAlias

import numpy as np

from . import commands as c
from .clock import MAX_TIME, to_ticks
from .columns import Bools, Ints
from .falloff import attenuation_at
from .lifetimes import Lifetimes
from .pairs import Pulses
from .pings import Pings
from .planner import Plan, Planner
from .replies import Deliveries, DeliveryTable, Locate, Runs, Stats
from .scene import Scene
from .table import Identified, Table

# Work that may have to ask the host for something: it yields each question and returns the reply.
Job: TypeAlias = Generator[object, None, object]


class Engine:
    """Takes commands one at a time. Some replies are questions, which the next command answers."""

    def __init__(self, scene: Scene | None = None, pings: Pings | None = None) -> None:
        self.now = 0
        self.settings = c.Configure()
        self.scene = scene or Scene()
        self.lifetimes = Lifetimes(self.scene, pings or Pings.empty())
        self.warnings: list[str] = []
        self._last_deliveries = 0
        self._job: Job | None = None

        roster, lifetimes = self.scene.roster, self.lifetimes
        self._handlers: dict[type, Callable[[Any], object]] = {
            c.Configure: self._configure,
            c.PutTypes: self._putter(roster.types),
            c.PutAnchors: self._put_anchors,
            c.PutListeners: self._put_listeners,
            c.PutResponders: self._putter(roster.responders),
            c.PutHandlers: self._putter(roster.handlers),
            c.PutForwards: self._putter(roster.forwards),
            c.RemoveAnchors: self._remove_anchors,
            c.RemoveListeners: self._remove_listeners,
            c.RemoveResponders: self._remove_responders,
            c.RemoveHandlers: self._remover(roster.handlers),
            c.RemoveForwards: self._remover(roster.forwards),
            c.MoveAnchors: self._move_anchors,
            c.Emit: lifetimes.schedule.emit,
            c.ReshapePings: lifetimes.reshape,
            c.Cancel: self._cancel,
            c.Refuse: self._refuse,
            c.Respond: lifetimes.respond,
            c.SetBudget: lambda order: lifetimes.hub.set_budget(order.pulses, order.category),
            c.Step: lambda step: self._start(self._step(step)),
            c.Send: self._send,
            c.AskAttenuation: lambda ask: attenuation_at(ask.ping, ask.point, ask.listener_radius),
            c.AskStats: self._stats,
        }

    @property
    def is_busy(self) -> bool:
        """Whether a question waits for its answer."""
        return self._job is not None

    def handle(self, command: object) -> object:
        """Carry out a command and return its reply, which for most is None."""
        return self._handlers[type(command)](command)

    def _start(self, job: Job) -> object:
        self._job = job
        return self._resume()

    def _resume(self) -> object:
        job, self._job = self._job, None
        if job is None:
            return None
        try:
            question = next(job)
        except StopIteration as finished:
            return finished.value
        self._job = job
        return question

    def _step(self, step: c.Step) -> Job:
        if not 0 <= self.now + (dt := to_ticks(step.dt)) <= MAX_TIME:
            raise ValueError(f"dt of {step.dt} s would take the clock past its end")
        self.now += dt
        lifetimes, anchors = self.lifetimes, self.scene.roster.anchors
        table = DeliveryTable(self.now)
        slots, ended = lifetimes.begin_step(self.now, self.warnings)
        table.ended = ended if len(ended) else None
        self._last_deliveries = 0

        followers, sources = lifetimes.schedule.followers(anchors)
        needed = [sources[anchors.polled[sources]]] if len(sources) else []
        if len(slots):
            pulses = lifetimes.pings.take(slots)
            planner = Planner(self.scene, pulses)
            needed += planner.polled_anchors()
        yield from self._locate(needed)
        if len(followers):
            table.followed = lifetimes.schedule.follow(anchors, followers, sources)
            if len(slots):
                pulses = lifetimes.pings.take(slots)
                planner = Planner(self.scene, pulses)

        if len(slots):
            plan = planner.plan(self.settings.max_deliveries)
            lifetimes.hub.hold(slots[plan.pulse_count :], self.now)
            _fill(table, pulses, plan, lifetimes.pulsed(slots[: plan.pulse_count], self.now))
            self._last_deliveries = plan.rows.size
        table.warnings, self.warnings = self.warnings, []
        return table

    def _locate(self, needed: list[Ints]) -> Job:
        needed = [slots for slots in needed if len(slots)]
        if len(needed) > 1:
            wanted = np.zeros(self.scene.roster.anchors.size, bool)
            for slots in needed:
                wanted[slots] = True
            needed = [wanted.nonzero()[0]]
        if needed:
            yield Locate(needed[0].astype(np.int32, copy=False))
        return None

    def _send(self, send: c.Send) -> DeliveryTable:
        pulses = Pulses.of(1, dict(vars(send.ping)))
        table = DeliveryTable(self.now)
        plan = Planner(self.scene, pulses).plan_direct(send.listener)
        _fill(table, pulses, plan, np.ones(1, bool))
        return table

    def _configure(self, settings: c.Configure) -> None:
        self.settings = settings
        self.scene.seed = settings.seed

    def _putter(self, table: Table) -> Callable[[Identified], None]:
        def put(rows: Identified) -> None:
            table.put(rows)
            self.scene.roster_changed()

        return put

    def _remover(self, table: Table) -> Callable[[Identified], None]:
        def remove(rows: Identified) -> None:
            table.remove(rows.id)
            self.scene.roster_changed()

        return remove

    def _put_anchors(self, rows: c.PutAnchors) -> None:
        anchors = self.scene.roster.anchors
        # A new anchor is in no audience yet, and most anchors are new sources.
        known = rows.id[anchors.holds(rows.id)]
        listens = len(known) and np.isin(known, self.scene.roster.listeners.anchor).any()
        slots = anchors.put(rows)
        self._moved(slots, rows.read("position"))
        if listens:
            self.scene.roster_changed()
        if rows.has("present"):
            self.lifetimes.schedule.sources_changed()

    def _remove_anchors(self, rows: c.RemoveAnchors) -> None:
        self.scene.roster.anchors.remove(rows.id)
        self.lifetimes.schedule.sources_changed()

    def _move_anchors(self, rows: c.MoveAnchors) -> object:
        self.scene.roster.anchors.move(rows.slot, rows.position)
        self._moved(rows.slot, rows.position)
        return self._resume()

    def _moved(self, slots: Ints, positions: Any) -> None:
        self.scene.places_version += 1
        if not np.isfinite(positions).all():
            self.warnings += self.scene.roster.anchors.report_broken(slots)

    def _put_listeners(self, rows: c.PutListeners) -> None:
        self.scene.roster.listeners.put(rows)
        self.scene.roster_changed()

    def _remove_listeners(self, rows: c.RemoveListeners) -> None:
        self._remover(self.scene.roster.listeners)(rows)
        self.scene.closed = self.scene.closed.without_others(rows.id)

    def _remove_responders(self, rows: c.RemoveResponders) -> None:
        self._remover(self.scene.roster.responders)(rows)
        self.scene.acknowledged = self.scene.acknowledged.without_others(rows.id)

    def _cancel(self, rows: c.Cancel) -> None:
        self.lifetimes.end(self.lifetimes.pings.slots_of(rows.id))

    def _refuse(self, rows: c.Refuse) -> None:
        for category, count in zip(rows.category, rows.count.tolist(), strict=True):
            self.lifetimes.hub.category(category).refusals += count
        self.warnings += self.lifetimes.watchdog.refused(self.scene.roster.types, rows)

    def _stats(self, _: c.AskStats) -> Stats:
        roster = self.scene.roster
        categories = self.lifetimes.hub.stats(self.now)
        return Stats(
            live_pings=self.lifetimes.pings.used_count(),
            anchors=roster.anchors.used_count(),
            listeners=roster.listeners.used_count(),
            responders=roster.responders.used_count(),
            handlers=roster.handlers.used_count(),
            forwards=roster.forwards.used_count(),
            deliveries=self._last_deliveries,
            backlog=sum(category.depth for category in categories.values()),
            categories=categories,
        )


def _fill(table: DeliveryTable, pulses: Pulses, plan: Plan, last: Bools) -> None:
    rows, count = plan.rows, plan.pulse_count
    ends = np.bincount(rows.pulse, minlength=count).cumsum(dtype=np.int32)
    table.runs = Runs.of(count, {"id": pulses.id[:count], "end": ends, "last": last})
    optional = [name for name in ("is_global", "link") if rows.has(name)]
    names = ("handler", "head", "distance_squared", "attenuation", *optional)
    table.rows = Deliveries(**{name: getattr(rows, name) for name in names})
    table.links = plan.links.to_columns()
