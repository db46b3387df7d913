"""A world's live pings, and the news of them that the core has yet to hear."""

from __future__ import annotations

import threading
from collections import Counter, defaultdict, deque
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

from ...protocol import commands as c
from ...protocol.checks import Point
from ...protocol.clock import to_ticks
from ...protocol.ids import INDEX_BITS, INDEX_MASK, NO_ID
from ..errors import PingLimitError
from ..ping import (
    EMITTED_DEFAULTS,
    RESHAPING,
    Ping,
    check_emittable,
    emission_of,
    emitted_values,
    has_own_position,
    own_fields,
    set_emission,
    start_emission,
)
from ..report import Report
from .anchors import AnchorEntry, shown_source
from .host import Host, Registry
from .ping_log import PingLog

EmitRow: TypeAlias = tuple[Any, ...]
"""The columns of `_FROM_HOST`, then the ping's `emitted_values`."""

_FROM_HOST = ("id", "type", "source", "placed", "cause", "echo")
_DEFAULTS = {name: c.Emit.declared[name].default for name in _FROM_HOST} | EMITTED_DEFAULTS


@dataclass(slots=True)
class Admission:
    """The time of the step that admits a batch of pings, which they share."""

    time: int


class WorldEmission:
    """One emission of a ping in a `World`."""

    def __init__(self, live: LivePings, ping: Ping, source: object, placed: bool) -> None:
        self.live, self.placed = live, placed
        self.ping = ping
        """Let go of at the end, so that an ended ping needn't wait for the collector."""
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
            self.live.ids.changed[self.id] = self.ping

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
        self.ids: Registry[Ping] = Registry()
        """Its `changed` are the reshaped pings, and its `removed` the cancelled."""
        self._limit = limit
        self._by_source: dict[int, dict[int, WorldEmission]] = {}
        """By the source's `id()`, which holds while its emissions keep it."""
        self._plain_sources: dict[int, AnchorEntry] = {}
        """An anchor for each source that is a plain object, while it has live pings or is held."""
        self._holds: Counter[int] = Counter()
        self._type_counts: defaultdict[type[Ping], int] = defaultdict(int)
        self._from_threads: deque[WorldEmission] = deque()
        self._emits: list[EmitRow] = []
        self._payloads: dict[int, dict[str, str]] = {}
        self._refusals: Counter[tuple[type[Ping], str, int]] = Counter()
        self._refusal_lock = threading.Lock()

    def emit(self, ping: Ping, source: object, placed: bool) -> None:
        check_emittable(ping)
        on_own_thread = threading.get_ident() == self.host.thread
        if len(self.emissions) + len(self._from_threads) >= self._limit:
            self._refuse(ping, self._echo(ping) if on_own_thread else 0)
        emission = WorldEmission(self, ping, source, placed)
        if on_own_thread:
            self._emits.append(self.start(emission))
        else:
            set_emission(ping, emission)
            self._from_threads.append(emission)

    def start(self, emission: WorldEmission, *, keeps_position: bool = False) -> EmitRow:
        """Make an emit, a send or a loaded ping live."""
        ping, source, kind = emission.ping, emission.given_source, type(emission.ping)
        ping_id = emission.id = self.ids.add(None)
        emission.admission = self.admission
        self.emissions[ping_id] = emission
        self._type_counts[kind] += 1
        type_id, source_id, place, cause_id = self.host.type_id(kind), NO_ID, None, NO_ID
        if source is not None:
            source_id, place = self._id_of(source), None if keeps_position else _position_of(source)
            self._by_source.setdefault(id(source), {})[ping_id] = emission
        if self.cause:
            cause_id, emission.echo = self.cause.id, self._echo(ping)
        values = start_emission(ping, emission, place)
        if isinstance(ping, Report):
            self.host.minds.describe(emission, ping)
        if self.host.tap and (own := own_fields(ping)):  # A recording shows them.
            self._payloads[ping_id] = {name: f"{value!r:.200}" for name, value in own.items()}
        return (ping_id, type_id, source_id, emission.placed, cause_id, emission.echo) + values  # noqa: RUF005

    def row_to_preview(self, ping: Ping, source: object) -> EmitRow:
        """The row that it has, or would have if emitted now. Then `let_go` the source."""
        ping_id = (self.ids.serial + 1) << INDEX_BITS | INDEX_MASK
        if ping.is_live and (emission := self.own_emission(ping)) and emission.id:
            ping_id, source = emission.id, None
        position, *others = emitted_values(ping)
        if not has_own_position(ping):
            position = _position_of(source) or position
        type_id = self.host.type_id(type(ping))
        source_id = NO_ID if source is None else self._id_of(source)
        return ping_id, type_id, source_id, True, NO_ID, 0, position, *others

    def hold(self, source: object) -> int:
        """The id of a source's anchor. A plain source keeps that until its `release`."""
        self._holds[id(source)] += 1
        return NO_ID if source is None else self._id_of(source)

    def release(self, source: object) -> None:
        self._holds[id(source)] -= 1
        if not self._holds[id(source)]:
            del self._holds[id(source)]
            self.let_go(source)

    def let_go(self, source: object) -> None:
        """Remove a plain source's anchor, unless a live ping or a mind needs it."""
        key = id(source)
        if key in self._plain_sources and not (key in self._by_source or key in self._holds):
            anchor = self._plain_sources.pop(key)
            anchor.remove()
            anchor.owner = None  # Its registry keeps it until the next flush.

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
        emission.is_live, ping = False, emission.ping
        del emission.ping
        if emission.id:
            del self.emissions[emission.id]
            self.ids.release(emission.id)
            if (source := emission.given_source) is not None:
                del self._by_source[id(source)][emission.id]
                if not self._by_source[id(source)]:
                    del self._by_source[id(source)]
                    self.let_go(source)
            self._type_counts[type(ping)] -= 1
        for callback in ping.__dict__.get("ended", ()):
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
            host.tell(emit_of(self._emits))
            self._emits.clear()
        if self.ids.changed:
            rows = (
                {"id": key, "position": ping.position, "radius": ping.radius}
                for key, ping in self.ids.changed.items()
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

    def _id_of(self, source: object) -> int:
        """That of its anchor. A plain source gets one."""
        if isinstance(source, AnchorEntry):
            # A source that another thread removed meanwhile must still count as gone.
            return source.id or -1
        if id(source) not in self._plain_sources:
            anchor = AnchorEntry(self.host, source, type(source).__name__, placed=False)
            # It counts as below the listener that the object is attached to, but outlasts that.
            anchor.parent = self.host.attached_to.get(id(source))
            self._plain_sources[id(source)] = anchor
        return self._plain_sources[id(source)].id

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


def emit_of(rows: list[EmitRow]) -> c.Emit:
    """It leaves out the columns that no ping uses, which then cost the core nothing."""
    columns = zip(_DEFAULTS.items(), zip(*rows, strict=True), strict=True)
    used = {
        name: values
        for (name, blank), values in columns
        if name == "position" or values.count(blank) < len(rows)  # An array can't be counted.
    }
    return c.Emit(**used)
