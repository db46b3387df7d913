"""Plays a route in a copy of the world, where the real minds judge it."""

import copy
import math
from dataclasses import dataclass, field
from functools import partial

import numpy as np
from numpy.typing import NDArray

from ...api.listener import Locality
from ...api.minds.mind import Mind, entry_of
from ...api.minds.traces import MindTrace
from ...api.ping import Ping
from ...api.scent import Scent
from ...api.tables.listeners import ListenerEntry
from ...core.senses.gate import decimal
from ...protocol.checks import Point
from ..patrols import carry
from ..worlds.copying import minds_of
from .heist import Bodies, Heist, Watcher, lasting_pings, listeners_of
from .route import Encounter, Route


@dataclass
class _Watch:
    """What one watcher has made of the thief so far."""

    watcher: Watcher
    listeners: list[ListenerEntry]
    mind: Mind | None
    awareness: NDArray[np.float64]
    whys: dict[str, str] = field(default_factory=dict)
    """The latest delivery of each ping type, in words."""
    slips: list[float] = field(default_factory=list)
    """The times on the route at which he left what it has sensed, since it was last at ease."""


class Play:
    """He walks to the end whatever happens, and the guards keep to their patrols."""

    route: Route
    slips: list[float]
    """The times at which he did what gave him away."""
    exposure: float
    """To compare plays by: the sum of the watchers' peaks, as shares of their limits."""

    def __init__(
        self,
        heist: Heist,
        times: NDArray[np.float64],
        positions: NDArray[np.float64],
        arrivals: tuple[float, ...],
    ) -> None:
        self._heist = heist
        self._world, self._thief = heist.copy()
        count = max(math.ceil(round(times[-1] / heist.tick, 6)), 1)
        self._times = np.minimum(np.arange(count + 1) * heist.tick, times[-1])
        self._points = np.column_stack([np.interp(self._times, times, x) for x in positions.T])
        self._tick, self.slips = 0, []
        self._noticed: Encounter | None = None
        self._closest: Encounter | None = None
        self._nearest_share = 0.0
        self._lasting, self._steps = lasting_pings(self._world, self._thief), list[Ping]()
        minds = {entry_of(mind).id: mind for mind in minds_of(self._world)}
        self._watches = [self._watch(each, minds.get(each.mind)) for each in heist.watchers]
        self._alarms: list[_Watch] = []

        gone = np.append(0.0, np.linalg.norm(np.diff(positions, axis=0), axis=1).cumsum())
        self._walk(np.interp(self._times, times, gone))
        awareness: dict[str, NDArray[np.float64]] = {}
        for watch in self._watches:
            if watch.awareness.any():
                name = watch.watcher.name  # One actor can have several minds.
                awareness[name] = np.maximum(awareness.get(name, 0.0), watch.awareness)
        self.exposure = sum(each.awareness.max() / each.watcher.limit for each in self._watches)
        verdict, guards = (self._noticed, self._closest), tuple(x.name for x in heist.watchers)
        self.route = Route(
            times, positions, arrivals, *verdict, guards, self._times, awareness, heist.is_2d
        )

    def _watch(self, watcher: Watcher, mind: Mind | None) -> _Watch:
        listeners = listeners_of(self._world, watcher)
        watch = _Watch(watcher, listeners, mind, np.zeros(len(self._times)))
        if mind:
            mind.stage_changed.connect(partial(self._on_stage_changed, watch))
            return watch
        for responder in listeners[0].responders.values():
            for handler in responder.handlers:
                handler.function = partial(self._on_delivery, watch)
                handler.publish()
        return watch

    def _on_stage_changed(self, watch: _Watch, trace: MindTrace, _before: str, after: str) -> None:
        if after == watch.watcher.stage and trace.source is self._thief:
            self._alarms.append(watch)

    def _on_delivery(self, watch: _Watch, ping: Ping, locality: Locality) -> None:
        if locality.attenuation > 0 and (ping in self._lasting or ping.source is self._thief):
            watch.awareness[self._tick] = 1.0
            self._note(watch, [ping], locality.origin)
            self._alarms.append(watch)

    def _walk(self, gone: NDArray[np.float64]) -> None:
        heist, world, thief = self._heist, self._world, self._thief
        strides, bodies = np.floor(gone / heist.stride), Bodies(world, heist.watchers)
        for tick in range(1, len(self._times)):
            self._tick = tick
            carry(thief, self._points[tick].tolist())
            if strides[tick] > strides[tick - 1]:
                span, length = slice(tick - 1, tick + 1), strides[tick] * heist.stride
                self._make_noise([np.interp(length, gone[span], x) for x in self._points[span].T])
            world.step(heist.tick)
            for watch in self._watches:
                self._read_mind(watch)
            if self._noticed:
                continue
            if self._alarms:
                watch = self._alarms[0]
                stage = watch.watcher.stage
                what = f'reached the stage "{stage}"' if stage else "noticed him"
                self._noticed, self.slips = self._encounter(watch, what), watch.slips.copy()
            elif (touches := heist.touching(self._points[tick, None], bodies.positions())).any():
                name, now = bodies.watchers[int(touches.argmax())].name, float(self._times[tick])
                self._noticed = Encounter(now, thief.position, name, f"he ran into {name}")
                self.slips = [now]

    def _make_noise(self, position: list[float]) -> None:
        self._steps = [copy.copy(step) for step in self._heist.steps]
        for step in self._steps:
            step.position = position
            self._world.emit(step, self._thief)

    def _read_mind(self, watch: _Watch) -> None:
        if not watch.mind:
            return
        if not (trace := watch.mind.get_trace(self._thief)):
            watch.slips.clear()
            return
        awareness = watch.awareness[self._tick] = trace.awareness
        if self._noticed:
            return
        share = awareness / watch.watcher.limit
        if trace.age == 0 and share > self._nearest_share / 2:  # Wording all the rest is slow.
            self._note(watch, self._lasting + self._steps, trace.position)
        if share > self._nearest_share:
            what = f"was {decimal(awareness)} aware, of the {watch.watcher.limit:g} that it takes,"
            self._nearest_share, self._closest = share, self._encounter(watch, what)
        if awareness >= 1 and not watch.watcher.stage:
            self._alarms.append(watch)

    def _note(self, watch: _Watch, pings: list[Ping], origin: Point) -> None:
        """Keep why he was sensed, since by the time that it counts he may be out of sight."""
        if self._noticed:
            return
        slip = self._tick
        for ping in pings:
            for listener in watch.listeners:
                if (why := self._world.explain(ping, listener.owner)).delivered:
                    watch.whys[type(ping).__name__] = why.text
                    if isinstance(ping, Scent):
                        away = np.linalg.norm(self._points[: self._tick + 1] - origin, axis=1)
                        slip = self._tick - int(away[::-1].argmin())
        watch.slips.append(float(self._times[slip]))

    def _encounter(self, watch: _Watch, what: str) -> Encounter:
        trace = watch.mind and watch.mind.get_trace(self._thief)
        causes = trace.raised_by if trace else {}
        whys = [watch.whys[cause] for cause in causes or watch.whys if cause in watch.whys]
        if len(causes) > 1 or not whys:
            raised = ", ".join(f"{cause} {decimal(amount)}" for cause, amount in causes.items())
            whys.append(f"Raised by {raised}." if raised else "")
        name, now = watch.watcher.name, float(self._times[self._tick])
        return Encounter(now, self._thief.position, name, f"{name} {what}", " ".join(whys))
