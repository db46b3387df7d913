"""The recent past, kept as the planner's own inputs, so that it can be planned again."""

from collections import deque
from dataclasses import dataclass, field, replace
from itertools import groupby
from operator import itemgetter
from typing import Any

from ...protocol.columns import Ints
from ...protocol.commands import DescribePings, Emit, Report
from ...protocol.enums import Ending
from ...protocol.replies import Links
from ..tables.entities import Entities
from ..tables.pairs import Pairs, Pulses
from ..tables.scene import Scene
from ..tables.table import JournaledTable

_MOST_EVENTS = 8192
_MOST_BYTES = 64 << 20


@dataclass(slots=True)
class Emitted:
    time: int
    pings: Emit
    entities: Entities
    payloads: dict[int, object]


@dataclass(slots=True)
class Planned:
    """The deliveries of one step or send, and all that decided them."""

    time: int
    number: int
    scene: Scene
    pulses: Pulses
    rows: Pairs
    links: Links | None
    sent_to: int | None = None
    """For a send: the listener's id, or NO_ID for every global one."""
    outcomes: dict[int, int] = field(default_factory=dict)
    """The Outcome of each row that has one."""
    is_sent: bool = False
    """Whether it came from a send or `broadcast_now`, whose ping ends with it."""


@dataclass(slots=True)
class Ended:
    time: int
    ids: Ints
    why: Ending


Event = Emitted | Planned | Ended


class History:
    """Bounded in events and in bytes. The oldest go first."""

    def __init__(self) -> None:
        self.events: deque[Event] = deque()
        self.event_count = 0
        """Of all events ever, so that a reader can tell which are new."""
        self._sizes: deque[int] = deque()
        self._bytes = 0
        self._payloads: dict[int, object] = {}
        self._copies: dict[str, tuple[int, Any]] = {}
        self._copied_bytes = 0
        self._places_version = -1
        self._anchors: Any = None
        self._lasting: dict[type, Any] = {}
        """For all past scenes: going from one to another reads only the rows that differ."""

    def note_emit(self, now: int, pings: Emit, entities: Entities) -> None:
        payloads = {}
        if self._payloads:
            described = self._payloads.keys() & pings.id.tolist()
            payloads = {ping: self._payloads.pop(ping) for ping in described}
        self._add(Emitted(now, pings, self._freeze(entities), payloads), pings.nbytes())

    def note_payloads(self, rows: DescribePings) -> None:
        """They come right ahead of their emits."""
        self._payloads = dict(zip(rows.id.tolist(), rows.payload, strict=True))

    def note_table(self, planned: Planned) -> None:
        live = planned.scene
        entities = self._freeze(live.entities)
        if self._places_version != live.places_version or self._anchors[0] is not entities.anchors:
            moved = entities.anchors.alias()
            for name in ("position", "facing"):
                if live.entities.anchors.has(name):
                    vars(moved)[name] = live.entities.anchors.read(name).copy()
                    self._copied_bytes += vars(moved)[name].nbytes
            self._places_version, self._anchors = live.places_version, (entities.anchors, moved)
        entities.anchors = self._anchors[1]
        pair_sets = live.acknowledged, live.closed, live.served
        planned.scene = replace(live, entities=entities, cache={}, lasting=self._lasting)
        shared = sum(pairs.keys.nbytes for pairs in pair_sets)
        shared += live.rays.nbytes() if live.rays else 0
        self._add(planned, planned.pulses.nbytes() + planned.rows.nbytes() + shared)

    def note_outcomes(self, report: Report) -> None:
        rows = zip(report.table.tolist(), report.row.tolist(), report.outcome.tolist(), strict=True)
        for number, of_table in groupby(rows, itemgetter(0)):
            plans = (each for each in reversed(self.events) if isinstance(each, Planned))
            if planned := next((each for each in plans if each.number == number), None):
                size = planned.rows.size
                planned.outcomes |= {row: what for _, row, what in of_table if 0 <= row < size}

    def note_end(self, now: int, ids: Ints, why: Ending) -> None:
        self._add(Ended(now, ids, why), ids.nbytes)

    def clear(self) -> None:
        """`event_count` goes on, so that readers keep their place."""
        self.events.clear()
        self._sizes.clear()
        self._bytes = 0

    def _freeze(self, entities: Entities) -> Entities:
        """Copies of the tables, shared with earlier events where nothing has changed."""
        frozen = {}
        for name, table in vars(entities).items():
            version, copy = self._copies.get(name, (-1, None))
            if version != table.version:
                earlier = vars(copy) if copy else {}
                copy = table.frozen(copy) if isinstance(table, JournaledTable) else table.copy()
                self._copies[name] = table.version, copy
                for column, values in vars(copy).items():
                    self._copied_bytes += 0 if values is earlier.get(column) else values.nbytes
            frozen[name] = copy
        return Entities(**frozen)

    def _add(self, event: Event, size: int) -> None:
        size += self._copied_bytes
        self._copied_bytes = 0
        self.events.append(event)
        self.event_count += 1
        self._sizes.append(size)
        self._bytes += size
        while len(self.events) > _MOST_EVENTS or (
            self._bytes > _MOST_BYTES and len(self.events) > 1
        ):
            self.events.popleft()
            self._bytes -= self._sizes.popleft()
