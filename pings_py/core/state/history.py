"""The recent past, kept as the planner's own inputs, so that it can be planned again."""

from collections import deque
from dataclasses import dataclass, field
from itertools import groupby
from operator import itemgetter
from typing import Any

from ...protocol.columns import Ints
from ...protocol.commands import DescribePings, Emit, Report
from ...protocol.enums import Ending
from ...protocol.replies import Links
from ...protocol.typed import Int, byte_count, native
from ..tables.entities import Entities
from ..tables.meshes import Polygons
from ..tables.minds import Effects
from ..tables.pair_set import PairSet
from ..tables.pairs import Pairs, Pulses
from ..tables.scene import Scene
from ..tables.table import JournaledTable, Table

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
    shown: Ints | None = None
    """If minds took some rows: the others, which are those that the host numbers."""
    effects: Effects | None = None
    """What the minds made of theirs."""


@dataclass(slots=True)
class Ended:
    time: int
    ids: Ints
    why: Ending


Event = Emitted | Planned | Ended


@native
class _Freezer:
    """Makes copies of the live scene, which share whatever hasn't changed from one to the next."""

    new_bytes: Int
    """What the copies have taken since this was last set to 0."""
    _versions: dict[str, int]
    _entities: Entities
    _placed: Entities | None
    """`_entities` with the anchors where they were last, unless those have changed since."""
    _scene: Scene
    _lasting: dict[type, Any]
    """For all past scenes: going from one to another reads only the rows that differ."""

    def __init__(self) -> None:
        self.new_bytes, self._versions, self._lasting = 0, {}, {}
        self._entities, self._placed, self._scene = Entities(), None, Scene(Entities())

    @native
    def entities(self, live: Entities) -> Entities:
        """Moves and turns alone make no new copy of the anchors."""
        for name, table in live.__dict__.items():
            if self._versions.get(name) != table.version:
                self._copy_table(name, table)
        return self._entities

    @native
    def scene(self, live: Scene) -> Scene:
        earlier, scene = self._scene, live.copy()
        entities = self.entities(live.entities)
        if live.places_version != earlier.places_version or self._placed is None:
            anchors = self._with_places(entities.anchors, live.entities.anchors)
            self._placed = _with_table(entities, "anchors", anchors)
        scene.entities, scene.cache, scene.lasting = self._placed, {}, self._lasting
        self._count_pairs(scene.acknowledged, earlier.acknowledged)
        self._count_pairs(scene.closed, earlier.closed)
        self._count_pairs(scene.served, earlier.served)
        self.new_bytes += live.rays.nbytes() if live.rays else 0
        self._scene = scene
        return scene

    @native
    def _copy_table(self, name: str, table: Table) -> None:
        earlier = getattr(self._entities, name) if name in self._versions else None
        copy = table.frozen(earlier) if isinstance(table, JournaledTable) else table.copy()
        copy.version = table.version  # By that, what is kept for past scenes tells them apart.
        for column, values in vars(copy).items():
            if not earlier or values is not vars(earlier).get(column):
                self.new_bytes += values.nbytes
        if isinstance(table, Polygons):
            self.new_bytes += table.nbytes_apart_from(earlier)
        self._versions[name], self._entities = (
            table.version,
            _with_table(self._entities, name, copy),
        )
        if self._placed is not None:
            self._placed = None if name == "anchors" else _with_table(self._placed, name, copy)

    @native
    def _with_places(self, frozen: Table, live: Table) -> Table:
        anchors = frozen.alias()
        for name in ("position", "facing"):
            if (places := live.__dict__.get(name)) is not None:
                anchors.__dict__[name] = places.copy()
                self.new_bytes += byte_count(places)
        return anchors

    @native
    def _count_pairs(self, pairs: PairSet, earlier: PairSet) -> None:
        if pairs is not earlier:
            self.new_bytes += pairs.nbytes_apart_from(earlier)


@native
def _with_table(entities: Entities, name: str, table: Table) -> Entities:
    other = Entities(*entities.__dict__.values())
    setattr(other, name, table)
    return other


@native
class History:
    """Bounded in events and in bytes. The oldest go first."""

    events: deque[Event]
    event_count: Int
    """Of all events ever, so that a reader can tell which are new."""
    _sizes: deque[int]
    _bytes: Int
    _payloads: dict[int, object]
    _freezer: _Freezer

    def __init__(self) -> None:
        self.events, self.event_count = deque(), 0
        self._sizes, self._bytes = deque(), 0
        self._payloads, self._freezer = {}, _Freezer()

    def note_emit(self, now: int, pings: Emit, entities: Entities) -> None:
        payloads = {}
        if self._payloads:
            described = self._payloads.keys() & pings.id.tolist()
            payloads = {ping: self._payloads.pop(ping) for ping in described}
        self._add(Emitted(now, pings, self._freezer.entities(entities), payloads), pings.nbytes())

    def note_payloads(self, rows: DescribePings) -> None:
        """They come right ahead of their emits."""
        self._payloads = dict(zip(rows.id.tolist(), rows.payload, strict=True))

    def note_table(self, planned: Planned) -> None:
        planned.scene = self._freezer.scene(planned.scene)
        if planned.pulses.has("trail"):
            self._freezer.new_bytes += 8 * sum(map(len, planned.pulses.trail))
        size = planned.pulses.nbytes() + planned.rows.nbytes()
        self._add(planned, size + (planned.effects.nbytes() if planned.effects else 0))

    def note_outcomes(self, report: Report) -> None:
        rows = zip(report.table.tolist(), report.row.tolist(), report.outcome.tolist(), strict=True)
        for number, of_table in groupby(rows, itemgetter(0)):
            plans = (each for each in reversed(self.events) if isinstance(each, Planned))
            if planned := next((each for each in plans if each.number == number), None):
                own = range(planned.rows.size) if planned.shown is None else planned.shown.tolist()
                planned.outcomes |= {
                    own[at]: what for _, at, what in of_table if 0 <= at < len(own)
                }

    def note_end(self, now: int, ids: Ints, why: Ending) -> None:
        self._add(Ended(now, ids, why), byte_count(ids))

    def clear(self) -> None:
        """`event_count` goes on, so that readers keep their place."""
        self.events.clear()
        self._sizes.clear()
        self._bytes = 0

    @native
    def _add(self, event: Event, size: Int) -> None:
        size += self._freezer.new_bytes
        self._freezer.new_bytes = 0
        self.events.append(event)
        self.event_count += 1
        self._sizes.append(size)
        self._bytes += size
        while len(self.events) > _MOST_EVENTS or (
            self._bytes > _MOST_BYTES and len(self.events) > 1
        ):
            self.events.popleft()
            self._bytes -= self._sizes.popleft()
