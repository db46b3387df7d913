"""The exchanges with the core that run the game's code: steps, sends and previews."""

import threading
import warnings
from collections.abc import Callable
from typing import Any

from ...protocol import commands as c
from ...protocol.checks import Point
from ...protocol.clock import to_seconds
from ...protocol.constants import DEEPEST_SEND
from ...protocol.lights import AskLight
from ...protocol.replies import PRE_PHYSICS_FLAG, SLOT_FLAGS, CastRays, DeliveryTable, Preview
from ..errors import PingWarning
from ..listener import Listener, Locality
from ..memory import recollect, tell_percepts
from ..minds.entries import Minds
from ..ping import Ping, check_emittable
from ..tables.listeners import ListenerEntry
from ..tables.live_pings import Admission, LivePings, WorldEmission, emit_of
from .delivery import Delivery
from .updates import Updates
from .walls import Occluder, ask_occluder
from .workers import Workers


class Runner:
    def __init__(self, live: LivePings, occluder: Occluder | None) -> None:
        self.live, self._host = live, live.host
        self.occluder = occluder
        self.before_step: Callable[[float], None] | None = None
        """Is given the time that a step will end at. The lab moves its guards in it."""
        self._workers = Workers()
        self._updates = Updates(live.host)
        self._minds = Minds(live, self.work)
        self._send_depth = 0
        self._send_overflowed = False

    def step(self, dt: float) -> None:
        host, live = self._host, self.live
        if host.calls_running:
            raise RuntimeError("step can't be called from a responder, a component or a signal")
        if self.before_step:
            self.before_step(to_seconds(host.now) + dt)
        if self._updates.ticking:
            self._updates.tick(PRE_PHYSICS_FLAG, dt)
        live.take_in_threads()
        live.flush()
        table: DeliveryTable = self.work(c.Step(dt))
        host.now = table.time
        live.admitted(table.time)
        self._deliver(table)
        host.recollected_at = host.now
        if host.now >= host.recollects_at:
            recollect(host)
        if self._updates.ticking:
            self._updates.tick(SLOT_FLAGS, dt)
        for message in table.warnings:
            warnings.warn(message, PingWarning, stacklevel=3)
        self._raise_failures()

    def send(self, ping: Ping, source: object, target: int, *, to_all: bool = False) -> bool:
        check_emittable(ping)
        host, live = self._host, self.live
        if threading.get_ident() != host.thread:
            raise RuntimeError("send only works on the thread that steps the world; use emit")
        if self._send_overflowed and self._send_depth:
            return False  # Responders that each send twice would otherwise go on for 2**32 calls.
        self._send_overflowed = self._send_depth >= DEEPEST_SEND
        if self._send_overflowed:
            raise RecursionError(
                f"send of {type(ping).__name__} is nested more than {DEEPEST_SEND} deep: "
                "responders are sending to each other in a loop; emit instead"
            )
        emission = WorldEmission(live, ping, source, placed=False)
        row = live.start(emission)
        emission.admission, emission.delay = Admission(host.now), 0.0
        live.flush()
        table = host.tell(c.Send(emit_of([row]), target, to_all))
        self._send_depth += 1
        try:
            consumed = self._deliver(table)
        finally:
            self._send_depth -= 1
        host.raise_failures()
        return consumed

    def preview(self, ping: Ping, source: object) -> list[tuple[Listener, Locality]]:
        if ping.is_live and not self.live.own_emission(ping):
            raise ValueError(f"ping {type(ping).__name__} is live in another world")
        row = self.live.row_to_preview(ping, source)
        try:
            self.live.flush()
            rows: Preview = self.work(c.AskPreview(emit_of([row])))
        finally:
            self.live.let_go(source)
        self._host.raise_failures()
        names = ("listener", "distance_squared", "attenuation", "forwarder", "origin")
        columns = (rows.read(name).tolist() for name in names)
        at = self._host.registry(ListenerEntry).named_by
        return [
            (
                at(index).owner,
                Locality(squared, share, at(by).owner if by >= 0 else None, tuple(origin)),
            )
            for index, squared, share, by, origin in zip(*columns, strict=True)
        ]

    def light_at(self, point: Point) -> float:
        self._host.flush()
        level: float = self.work(AskLight(point))
        self._host.raise_failures()
        return level

    def wait_for_threads(self) -> None:
        self._workers.wait()
        self._raise_failures()

    def _raise_failures(self) -> None:
        if self._workers.failures:
            self._host.failures += self._workers.take_failures()
        self._host.raise_failures()

    def work(self, command: object) -> Any:
        """Send a command, and answer the core's questions until it gives its reply."""
        host = self._host
        reply = host.tell(command)
        while isinstance(reply, CastRays):
            # If the occluder fails, the pairs go on waiting.
            results: c.RayHits | c.RayResults = c.RayResults()
            try:
                results = ask_occluder(self.occluder, reply)
            except Exception as error:  # noqa: BLE001
                host.failures.append(error)
            finally:
                reply = host.tell(results)
        return reply

    def _deliver(self, table: DeliveryTable) -> bool:
        if self._minds.is_used:
            self._minds.take_in(table.trace_changes)
        delivery = Delivery(self.live, self._workers, self._updates, table)
        delivery.run()
        if self._host.percepts:
            tell_percepts(self._host)
        if self._minds.is_used:
            self._minds.fire()
        return delivery.consumed
