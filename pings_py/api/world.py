"""The Python host's front."""

from __future__ import annotations

import threading
import warnings
from collections.abc import Iterable, Sequence
from typing import TypeVar, cast, overload

from ..core import commands as c
from ..core.clock import to_seconds
from ..core.ids import NO_ID, SLOT_MASK
from ..core.replies import DeliveryTable, Stats
from . import checks
from .anchor import Anchor, member
from .delivery import Delivery
from .errors import PingWarning
from .host import Host
from .life import Admission, Life
from .listener import Listener
from .live_pings import LivePings
from .ping import Ping, ping_type
from .workers import Workers

_Ping = TypeVar("_Ping", bound=Ping)
_DEEPEST_SEND = 32


class World:
    """Pings, listeners and a clock. Only `emit` and `broadcast` are safe from other threads."""

    def __init__(
        self, *, seed: int = 0, max_live_pings: int = 100_000, max_deliveries: int = 1_000_000
    ) -> None:
        settings = c.Configure(
            seed=checks.whole("seed", seed, -(2**63), 2**63 - 1),
            max_deliveries=checks.whole("max_deliveries", max_deliveries, 1),
        )
        self._host = Host()
        self._host.tell(settings)
        limit = checks.whole("max_live_pings", max_live_pings, 1, SLOT_MASK // 4)
        self._live = LivePings(self._host, limit)
        self._workers = Workers()
        self._send_depth = 0
        self._send_overflowed = False

    @property
    def time(self) -> float:
        """The sum of all steps, in seconds."""
        return to_seconds(self._host.now)

    def add_anchor(
        self,
        position: Sequence[float] | None = None,
        parent: Anchor | None = None,
        *,
        name: str | None = None,
    ) -> Anchor:
        """Add something to emit from or to group listeners under, by default at its parent."""
        return Anchor(self._host, position, parent, name)

    def add_listener(
        self,
        position: Sequence[float] | None = None,
        radius: float = 0.0,
        parent: Anchor | None = None,
        *,
        name: str | None = None,
        enabled: bool = True,
        categories: Iterable[str] = (),
    ) -> Listener:
        """Add a listener, by default at its parent. It hears from the next step on."""
        return Listener(
            self._host,
            position,
            parent,
            name,
            radius=radius,
            enabled=enabled,
            categories=categories,
        )

    def emit(self, ping: _Ping, source: object = None) -> _Ping:
        """Make a ping live, for the next step to admit. No responder is called yet."""
        self._live.emit(ping, source, placed=True)
        return ping

    def broadcast(self, ping: _Ping, source: object = None) -> _Ping:
        """Emit a ping with no place, which reaches everyone with a responder for it."""
        self._live.emit(ping, source, placed=False)
        return ping

    def send(self, ping: Ping, listener: Listener | None = None, source: object = None) -> bool:
        """Run a listener's chain now, or every global one's. Returns whether it was consumed."""
        live = self._live
        live.check(ping, source)
        target = NO_ID
        if listener is not None:
            target = member(self._host, "listener", listener, Listener)._entry._id
        if self._send_overflowed and self._send_depth:
            return False  # Responders that each send twice would otherwise go on for 2**32 calls.
        self._send_overflowed = self._send_depth >= _DEEPEST_SEND
        if self._send_overflowed:
            raise RecursionError(
                f"send of {type(ping).__name__} is nested more than {_DEEPEST_SEND} deep: "
                "responders are sending to each other in a loop; emit instead"
            )
        self._check_thread("send")
        life = ping._life = Life(live, ping, source, placed=False)
        row = live.register(life)
        life.admission, life.delay = Admission(self._host.now), 0.0
        live.flush()
        self._send_depth += 1
        try:
            consumed = self._deliver(self._host.tell(c.Send(c.Emit.from_rows([row]), target)))
        finally:
            self._send_depth -= 1
        self._host.raise_failures()
        return consumed

    def step(self, dt: float) -> None:
        """Advance the clock and deliver what is due.

        Responders' errors are raised afterwards, together, as an `ExceptionGroup`.
        """
        dt = checks.seconds("dt", dt)
        if self._host.calls_running:
            raise RuntimeError("step can't be called from a responder or a signal")
        self._live.take_in_threads()
        self._live.flush()
        table: DeliveryTable = self._host.tell(c.Step(dt))
        self._host.now = table.time
        self._live.admitted(table.time)
        self._deliver(table)
        for message in table.warnings:
            warnings.warn(message, PingWarning, stacklevel=2)
        self._host.failures += self._workers.take_failures()
        self._host.raise_failures()

    def set_budget(self, pulses: int, category: str | None = None) -> None:
        """Cap the pulses of a step, for a category or for all. 0 holds everything; -1 lifts it."""
        category = None if category is None else checks.name("category", category)
        self._host.tell(c.SetBudget(checks.whole("pulses", pulses, c.NO_BUDGET), category))

    @overload
    def get_live(self, *, source: object = None) -> list[Ping]: ...
    @overload
    def get_live(self, type: type[_Ping], source: object = None) -> list[_Ping]: ...
    def get_live(self, type: type[Ping] | None = None, source: object = None) -> Sequence[Ping]:  # noqa: A002
        """The live pings, oldest first, optionally of one type and from one source."""
        return [life.ping for life in self._matching(type, source)]

    def cancel_from(self, source: object, type: type[Ping] | None = None) -> None:  # noqa: A002
        """Cancel a source's live pings, optionally of one type."""
        if source is None:
            raise TypeError("source must not be None; clear() cancels every ping")
        self._live.cancel(self._matching(type, source))

    def clear(self) -> None:
        """Cancel every live ping. Listeners and the clock stay."""
        self._live.cancel(self._matching(None, None))

    def get_stats(self) -> Stats:
        """Counts of what the engine holds, and the state of each category's queue."""
        self._live.flush()
        return cast("Stats", self._host.tell(c.AskStats()))

    def wait_for_threads(self) -> None:
        """Wait until the threaded responders are done, and raise their errors."""
        self._workers.wait()
        self._host.failures += self._workers.take_failures()
        self._host.raise_failures()

    def _matching(self, kind: type[Ping] | None, source: object) -> list[Life]:
        return self._live.matching(Ping if kind is None else ping_type("type", kind), source)

    def _deliver(self, table: DeliveryTable) -> bool:
        delivery = Delivery(self._live, self._workers, table)
        delivery.run()
        return delivery.consumed

    def _check_thread(self, call: str) -> None:
        if threading.get_ident() != self._live.thread:
            raise RuntimeError(f"{call} only works on the thread that steps the world; use emit")
