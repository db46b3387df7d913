"""A world's live pings, and the news of them that the core has yet to hear."""

from __future__ import annotations

import threading
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from ..protocol import checks
from ..protocol import commands as c
from ..protocol.ids import INDEX_BITS, INDEX_MASK
from .anchor import Anchor, member
from .emission import Admission, Life
from .errors import PingLimitError
from .host import Host
from .ping import BUILT_IN_FIELDS, Ping, own_fields
from .registry import Slots
from .sources import Sources

_DEFAULTS = {name: getattr(Ping, name) for name in BUILT_IN_FIELDS}


class LivePings:
    def __init__(self, host: Host, limit: int) -> None:
        self.host = host
        host.live = self
        self.describes = False
        """Whether the fields that the game has added to its pings go to the core's history."""
        self.lives: dict[int, Life] = {}
        self.admission = Admission(host.now)
        self.cause: Life | None = None
        """The ping whose responders are running."""
        self.thread = threading.get_ident()
        self._limit = limit
        self._slots: Slots[None] = Slots()
        self._sources = Sources(host)
        self._by_source: dict[int, dict[int, Life]] = {}
        """By the source's `id()`, which holds while its lives keep it."""
        self._type_counts: Counter[type[Ping]] = Counter()
        self._from_threads: deque[Life] = deque()
        self._emits: list[dict[str, object]] = []
        self._payloads: dict[int, dict[str, str]] = {}
        self._reshaped: dict[int, Life] = {}
        self._cancelled: list[int] = []
        self._refusals: Counter[tuple[type[Ping], str, int]] = Counter()
        self._refusal_lock = threading.Lock()

    @property
    def serial(self) -> int:
        """How many pings have been given an id."""
        return self._slots.serial

    def emit(self, ping: Ping, source: object, *, placed: bool) -> None:
        self.check(ping, source)
        on_own_thread = threading.get_ident() == self.thread
        if len(self.lives) + len(self._from_threads) >= self._limit:
            self._refuse(ping, self._echo(ping) if on_own_thread else 0)
        life = ping._life = Life(self, ping, source, placed=placed)
        if on_own_thread:
            self._emits.append(self.register(life))
        else:
            self._from_threads.append(life)

    def check(self, ping: object, source: object) -> None:
        if not isinstance(ping, Ping):
            raise checks.wrong_type("ping", "an instance of Ping", ping)
        if ping.is_live:
            raise ValueError(
                f"ping {type(ping).__name__} is still live; emit a new one, or cancel it"
            )
        if isinstance(source, Anchor):
            member(self.host, "source", source, Anchor)

    def register(self, life: Life) -> dict[str, object]:
        """Give a life its id and its place, and return its row of `Emit`."""
        ping, source = life.ping, life.given_source
        if life.placed and isinstance(source, Anchor) and not ping._has_own_position:
            vars(ping)["position"] = source.position
        life.id = self._slots.add(None)
        life.admission = self.admission
        self.lives[life.id] = life
        self._type_counts[type(ping)] += 1
        row = self._row_of(ping, life.id)
        if source is not None:
            # A source that another thread removed meanwhile must still count as gone.
            row["source"] = self._sources.hold(source) or -1
            self._by_source.setdefault(id(source), {})[life.id] = life
        if not life.placed:
            row["placed"] = False
        if self.describes and (fields := own_fields(ping)):
            self._payloads[life.id] = {name: f"{value!r:.200}" for name, value in fields.items()}
        if self.cause:
            life.echo = self._echo(ping)
            row["cause"], row["echo"] = self.cause.id, life.echo
        return row

    @contextmanager
    def as_if_emitted(self, ping: Ping, source: object) -> Iterator[dict[str, object]]:
        """The row of `Emit` that the ping has, or would have if it were emitted now."""
        if ping.is_live and isinstance(life := ping._life, Life) and life.id:
            yield self._row_of(ping, life.id)
            return
        row = self._row_of(ping, (self.serial + 1) << INDEX_BITS | INDEX_MASK)
        if isinstance(source, Anchor) and not ping._has_own_position:
            row["position"] = source.position
        row["source"] = self._sources.hold(source)
        try:
            yield row
        finally:
            self._sources.let_go(source)

    def _row_of(self, ping: Ping, ping_id: int) -> dict[str, object]:
        values = vars(ping)
        row = {name: values[name] for name, blank in _DEFAULTS.items() if values[name] is not blank}
        row["id"], row["type"] = ping_id, self.host.type_id(type(ping))
        return row

    def reshaped(self, life: Life) -> None:
        if life.id:
            self._reshaped[life.id] = life

    def matching(self, kind: type[Ping], source: object) -> list[Life]:
        registered = self.lives if source is None else self._by_source.get(id(source), {})
        lives = [*registered.values(), *self._from_threads.copy()]
        return [
            life
            for life in lives
            if life.is_live
            and isinstance(life.ping, kind)
            and (source is None or life.given_source is source)
        ]

    def cancel(self, lives: Iterable[Life]) -> None:
        for life in lives:
            if life.is_live and life.id:
                self._cancelled.append(life.id)
            self.end(life)
        self.host.raise_failures()

    def end(self, life: Life) -> None:
        if not life.is_live:
            return
        life.is_live = False
        if life.id:
            del self.lives[life.id]
            self._slots.release(life.id)
            if life.given_source is not None:
                self._let_go_of_source(life)
            self._type_counts[type(life.ping)] -= 1
        for callback in vars(life.ping).get("ended", ()):
            self.host.call(callback)

    def take_in_threads(self) -> None:
        self.thread = threading.get_ident()
        for _ in range(len(self._from_threads)):
            if (life := self._from_threads.popleft()).is_live:
                self._emits.append(self.register(life))

    def flush(self) -> None:
        host = self.host
        host.flush()
        if self._payloads:
            host.tell(c.DescribePings(id=list(self._payloads), payload=self._payloads.values()))
            self._payloads.clear()
        if self._emits:
            host.tell(c.Emit.from_rows(self._emits))
            self._emits.clear()
        if self._reshaped:
            rows = (
                {"id": key, "position": life.ping.position, "radius": life.ping.radius}
                for key, life in self._reshaped.items()
            )
            host.tell(c.ReshapePings.from_rows(rows))
            self._reshaped.clear()
        if self._cancelled:
            host.tell(c.Cancel(id=self._cancelled))
            self._cancelled = []
        if self._refusals:
            with self._refusal_lock:
                refusals, self._refusals = self._refusals, Counter()
            rows = (
                {"type": host.type_id(kind), "category": category, "echo": echo, "count": count}
                for (kind, category, echo), count in refusals.items()
            )
            host.tell(c.Refuse.from_rows(rows))
        if not host.calls_running:
            self._slots.recycle()

    def admitted(self, now: int) -> None:
        self.admission.time = now
        self.admission = Admission(now)

    def _let_go_of_source(self, life: Life) -> None:
        self._sources.let_go(life.given_source)
        key = id(life.given_source)
        del self._by_source[key][life.id]
        if not self._by_source[key]:
            del self._by_source[key]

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
