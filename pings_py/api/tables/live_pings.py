"""A world's live pings, and the news of them that the core has yet to hear."""

from __future__ import annotations

import threading
from collections import Counter, deque
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from ...protocol import commands as c
from ...protocol.checks import Point
from ...protocol.clock import to_ticks
from ...protocol.ids import INDEX_BITS, INDEX_MASK, NO_ID
from ..errors import PingLimitError
from ..ping import (
    RESHAPING,
    Ping,
    check_emittable,
    emission_of,
    emit_fields,
    own_fields,
    set_emission,
    start_emission,
)
from .anchors import AnchorEntry, shown_source
from .host import Host, Registry
from .ping_log import PingLog


@dataclass(slots=True)
class Admission:
    """The time of the step that admits a batch of pings, which they share."""

    time: int


class WorldEmission:
    """One emission of a ping in a `World`."""

    def __init__(self, live: LivePings, ping: Ping, source: object, *, placed: bool) -> None:
        self.live, self.ping, self.placed = live, ping, placed
        self.given_source = source
        """An anchor's entry, any other object, or None."""
        self.admission = live.admission
        self.delay = ping.delay
        self.is_live = True
        self.id = NO_ID
        self.echo = 0

    @cached_property
    def log(self) -> PingLog:
        return PingLog()

    @property
    def source(self) -> object:
        return shown_source(self.given_source)

    @property
    def start(self) -> int:
        return self.admission.time + to_ticks(self.delay)

    @property
    def now(self) -> int:
        return self.live.host.now

    def changed(self, field: str) -> None:
        if field in RESHAPING and self.id:
            self.live.ids.changed[self.id] = self

    def watched(self) -> None:
        """A World always fires `ended` at once."""

    def cancel(self) -> None:
        self.live.cancel([self])


class LivePings:
    def __init__(self, host: Host, limit: int) -> None:
        self.host = host
        host.emit = self.emit
        self.emissions: dict[int, WorldEmission] = {}
        self.admission = Admission(host.now)
        self.cause: WorldEmission | None = None
        """The ping whose responders are running."""
        self.ids: Registry[WorldEmission] = Registry()
        """Its `changed` are the reshaped pings, and its `removed` the cancelled."""
        self._limit = limit
        self._by_source: dict[int, dict[int, WorldEmission]] = {}
        """By the source's `id()`, which holds while its emissions keep it."""
        self._plain_sources: dict[int, AnchorEntry] = {}
        """An anchor for each source that is a plain object, while it has live pings."""
        self._type_counts: Counter[type[Ping]] = Counter()
        self._from_threads: deque[WorldEmission] = deque()
        self._emits: list[dict[str, object]] = []
        self._payloads: dict[int, dict[str, str]] = {}
        self._refusals: Counter[tuple[type[Ping], str, int]] = Counter()
        self._refusal_lock = threading.Lock()

    def emit(self, ping: Ping, source: object, placed: bool) -> None:
        check_emittable(ping)
        on_own_thread = threading.get_ident() == self.host.thread
        if len(self.emissions) + len(self._from_threads) >= self._limit:
            self._refuse(ping, self._echo(ping) if on_own_thread else 0)
        emission = WorldEmission(self, ping, source, placed=placed)
        if on_own_thread:
            self._emits.append(self.start(emission))
        else:
            set_emission(ping, emission)
            self._from_threads.append(emission)

    def start(self, emission: WorldEmission, *, keeps_position: bool = False) -> dict[str, object]:
        """Make an emit, a send or a loaded ping live, and return its row of `Emit`."""
        ping, source = emission.ping, emission.given_source
        fields = start_emission(ping, emission, None if keeps_position else _position_of(source))
        emission.id = self.ids.add(None)
        emission.admission = self.admission
        self.emissions[emission.id] = emission
        self._type_counts[type(ping)] += 1
        row = self._row(ping, emission.id, fields, source)
        if source is not None:
            self._by_source.setdefault(id(source), {})[emission.id] = emission
        if not emission.placed:
            row["placed"] = False
        if self.host.tap and (own := own_fields(ping)):  # A recording shows them.
            self._payloads[emission.id] = {name: f"{value!r:.200}" for name, value in own.items()}
        if self.cause:
            emission.echo = self._echo(ping)
            row["cause"], row["echo"] = self.cause.id, emission.echo
        return row

    def row_to_preview(self, ping: Ping, source: object) -> dict[str, object]:
        """The row of `Emit` that it has, or would have if emitted now. Then `let_go` the source."""
        if ping.is_live and (emission := self.own_emission(ping)) and emission.id:
            return self._row(ping, emission.id, emit_fields(ping, None), None)
        next_id = (self.ids.serial + 1) << INDEX_BITS | INDEX_MASK
        return self._row(ping, next_id, emit_fields(ping, _position_of(source)), source)

    def let_go(self, source: object) -> None:
        """Remove a plain source's anchor, unless a live ping needs it."""
        if id(source) in self._plain_sources and id(source) not in self._by_source:
            self._plain_sources.pop(id(source)).remove()

    def own_emission(self, ping: Ping) -> WorldEmission | None:
        """The ping's latest, if that was in this world."""
        emission = emission_of(ping)
        return emission if isinstance(emission, WorldEmission) and emission.live is self else None

    def matching(self, kind: type[Ping], source: object) -> list[WorldEmission]:
        registered = self.emissions if source is None else self._by_source.get(id(source), {})
        emissions = [*registered.values(), *self._from_threads.copy()]
        return [
            emission
            for emission in emissions
            if emission.is_live
            and isinstance(emission.ping, kind)
            and (source is None or emission.given_source is source)
        ]

    def cancel(self, emissions: Iterable[WorldEmission]) -> None:
        for emission in emissions:
            if emission.is_live and emission.id:
                self.ids.removed.append(emission.id)
            self.end(emission)
        self.host.raise_failures()

    def end(self, emission: WorldEmission) -> None:
        if not emission.is_live:
            return
        emission.is_live = False
        if emission.id:
            del self.emissions[emission.id]
            self.ids.release(emission.id)
            if (source := emission.given_source) is not None:
                del self._by_source[id(source)][emission.id]
                if not self._by_source[id(source)]:
                    del self._by_source[id(source)]
                    self.let_go(source)
            self._type_counts[type(emission.ping)] -= 1
        for callback in vars(emission.ping).get("ended", ()):
            self.host.call(callback)

    def take_in_threads(self) -> None:
        self.host.thread = threading.get_ident()
        for _ in range(len(self._from_threads)):
            if (emission := self._from_threads.popleft()).is_live:
                self._emits.append(self.start(emission))

    def flush(self) -> None:
        host = self.host
        host.flush()
        if self._payloads:
            host.tell(c.DescribePings(id=list(self._payloads), payload=self._payloads.values()))
            self._payloads.clear()
        if self._emits:
            host.tell(c.Emit.from_rows(self._emits))
            self._emits.clear()
        if self.ids.changed:
            rows = (
                {"id": key, "position": emission.ping.position, "radius": emission.ping.radius}
                for key, emission in self.ids.changed.items()
            )
            host.tell(c.ReshapePings.from_rows(rows))
            self.ids.changed.clear()
        if self.ids.removed:
            host.tell(c.Cancel(id=self.ids.removed))
            self.ids.removed = []
        if self._refusals:
            with self._refusal_lock:
                refusals, self._refusals = self._refusals, Counter()
            rows = (
                {"type": host.type_id(kind), "category": category, "echo": echo, "count": count}
                for (kind, category, echo), count in refusals.items()
            )
            host.tell(c.Refuse.from_rows(rows))
        if not host.calls_running:
            self.ids.recycle()

    def admitted(self, now: int) -> None:
        self.admission.time = now
        self.admission = Admission(now)

    def _row(
        self, ping: Ping, ping_id: int, fields: dict[str, object], source: object
    ) -> dict[str, object]:
        """The ping's fields become its row of `Emit`. A plain source gets an anchor."""
        fields["id"], fields["type"] = ping_id, self.host.type_id(type(ping))
        if isinstance(source, AnchorEntry):
            # A source that another thread removed meanwhile must still count as gone.
            fields["source"] = source.id or -1
        elif source is not None:
            if id(source) not in self._plain_sources:
                anchor = AnchorEntry(self.host, None, type(source).__name__, placed=False)
                # It counts as below the listener that the object is attached to, but outlasts that.
                anchor.parent = self.host.attached_to.get(id(source))
                self._plain_sources[id(source)] = anchor
            fields["source"] = self._plain_sources[id(source)].id
        return fields

    def _echo(self, ping: Ping) -> int:
        # A ping that waits before it answers is a heartbeat, not a runaway.
        return 0 if self.cause is None else 1 if ping.delay else self.cause.echo + 1

    def _refuse(self, ping: Ping, echo: int) -> None:
        with self._refusal_lock:
            self._refusals[type(ping), ping.category, echo] += 1
        counts = Counter(dict(self._type_counts)) or Counter([type(ping)])
        ((commonest, count),) = counts.most_common(1)
        raise PingLimitError(
            f"{type(ping).__name__} was refused: {self._limit} pings are live (max_live_pings), "
            f"{count} of them {commonest.__name__}"
        )


def _position_of(source: object) -> Point | None:
    return source.position if isinstance(source, AnchorEntry) else None
