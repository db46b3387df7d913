"""Turns the events of the core's history into the rows of a timeline."""

from collections import deque
from itertools import islice

import numpy as np

from ..core.minds.wording import brief_effects
from ..core.planning.planner import Planner
from ..core.state.history import Emitted, Event, History, Planned
from ..core.state.state import State
from ..core.tables.entities import Entities
from ..core.tables.pairs import origins
from ..core.tables.table import Table
from ..protocol.clock import to_seconds
from ..protocol.columns import NO_INTS, Bools, Ints, Objects, as_int64s
from ..protocol.commands import Emit
from ..protocol.enums import Ending, Outcome
from ..protocol.ids import INDEX_MASK, NO_ID
from .timeline import DeliveryRows, EndingRows, ListenerRows, PingRows, PulseRows, Rows, Timeline


def events_since(history: History | None, seen: int) -> tuple[list[Event], int]:
    """What it still has of the events after the first `seen`, and how many it has ever had."""
    if history is None:
        return [], 0
    unseen = islice(reversed(history.events), history.event_count - seen)
    return list(unseen)[::-1], history.event_count


class TimelineBuilder:
    """Rows wait here until they are taken. None comes ahead of a row that it refers to."""

    def __init__(self, *, follows_moves: bool = False) -> None:
        """With `follows_moves`, a listener also gets a row whenever a pulse finds it elsewhere."""
        self.waiting_rows = 0
        self._parts: deque[Rows] = deque()
        self._follows_moves = follows_moves
        self._live: set[int] = set()
        self._claimed: set[int] = set()
        self._listeners = ListenerRows()
        self._listeners_seen: tuple[Table | None, int] = (None, 0)

    def note(self, event: Event) -> None:
        """A `Planned` must have had its `Report` by now."""
        time = to_seconds(event.time)
        if isinstance(event, Emitted):
            self._note_pings(time, event.pings, event.entities, event.payloads)
        elif isinstance(event, Planned):
            self._note_planned(time, event)
        else:
            self._note_endings(time, event.ids, event.why)

    def catch_up(self, state: State) -> None:
        """Add the listeners and live pings that no event has told of."""
        self.note_listeners(to_seconds(state.now), state.scene.entities)
        live = state.pings.take(state.pings.indices_by_age())
        self._live.intersection_update(live.id.tolist())
        self._note_pings(to_seconds(state.now), live, state.scene.entities, {})

    def note_listeners(self, time: float, entities: Entities, located: Ints = NO_INTS) -> None:
        """`located` holds the indices of anchors whose positions the host has just given."""
        table, before = entities.listeners, self._listeners
        if self._listeners_seen == (table, table.version) and not self._follows_moves:
            return
        self._listeners_seen = (table, table.version)
        indices = table.indices_by_age()
        anchors = table.read("anchor")[indices] & INDEX_MASK
        now = self._listeners = ListenerRows(
            id=table.id[indices],
            name=table.read("name")[indices],
            position=entities.anchors.read("position")[anchors],
            placed=_are_placed(entities, anchors, np.isin(anchors, located)),
            **{name: table.read(name)[indices] for name in ("radius", "is_2d", "enabled")},
        )
        changed = np.ones(now.size, bool)
        if before.size:
            places = as_int64s(before.id.searchsorted(now.id))
            old = before.take(np.minimum(places, before.size - 1))
            changed = (old.id != now.id) | (old.position != now.position).any(axis=1)
            now.placed |= old.placed & ~changed & entities.anchors.read("placed")[anchors]
            for name in ("name", "placed", "radius", "enabled"):
                changed |= old.read(name) != now.read(name)
            if not np.array_equal(before.id, now.id):
                gone = before.keep(~np.isin(before.id, now.id)).alias()
                gone.gone = np.ones(gone.size, bool)
                self._add(time, gone)
        news = now.keep(changed).alias()
        news.name = _as_text(news.name)
        self._add(time, news)

    def take(self, limit: int) -> Timeline:
        """The oldest rows, up to a limit for all tables together."""
        left = min(limit, self.waiting_rows)
        self.waiting_rows -= left
        parts = []
        while left:
            part = self._parts.popleft()
            if part.size > left:
                self._parts.appendleft(_slice(part, left, part.size))
                part = _slice(part, 0, left)
            parts.append(part)
            left -= part.size
        return Timeline.of(parts)

    def _add(self, time: float, rows: Rows) -> None:
        if rows.size:
            rows.time = np.full(rows.size, time, np.float64)
            self._parts.append(rows)
            self.waiting_rows += rows.size

    def _note_pings(
        self, time: float, pings: Emit, entities: Entities, payloads: dict[int, object]
    ) -> None:
        ids = pings.id.tolist()
        if self._live.issuperset(ids):
            return
        pings = pings.keep(np.array([ping not in self._live for ping in ids], bool))
        self._live.update(ids)
        rows = PingRows(
            id=pings.id,
            type=names_of(entities.types, pings.read("type")),
            category=_as_text(pings.read("category")),
            source=names_of(entities.anchors, pings.read("source")),
            payload=[_payload(payloads.get(ping)) for ping in pings.id.tolist()],
            **{x: pings.read(x) for x in ("cause", "position", "radius", "placed", "is_2d")},
        )
        self._add(time, rows)

    def _note_planned(self, time: float, planned: Planned) -> None:
        entities, pulses = planned.scene.entities, planned.pulses
        self.note_listeners(time, entities, _located(planned) if self._follows_moves else NO_INTS)
        self._note_pings(time, pulses, entities, {})
        rows = PulseRows(
            ping=pulses.id,
            table=np.full(pulses.size, planned.number, np.int64),
            position=pulses.read("position"),
            radius=pulses.read("radius"),
            sent=np.full(pulses.size, planned.is_sent, bool),
        )
        if pulses.has("carried"):
            # An earlier pulse that is only here for its rays shows if one of them got through.
            rows = rows.keep(
                ~pulses.carried | np.isin(np.arange(rows.size, dtype=np.int64), planned.rows.pulse)
            )
        self._add(time, rows)
        if planned.rows.size:
            deliveries = deliveries_of(planned)
            self._add(time, deliveries)
            if planned.outcomes:
                self._claimed.update(deliveries.ping[deliveries.outcome == Outcome.CLAIM].tolist())
        if planned.is_sent:
            self._note_endings(time, pulses.id, Ending.FINISHED)

    def _note_endings(self, time: float, ids: Ints, why: Ending) -> None:
        ids = ids[np.array([ping in self._live for ping in ids.tolist()], bool)]
        ended = ids.tolist()
        # The core ends a ping at its last pulse, before anyone can claim it.
        whys = [Ending.CLAIMED if ping in self._claimed else why for ping in ended]
        self._live.difference_update(ended)
        self._claimed.difference_update(ended)
        self._add(time, EndingRows(ping=ids, why=whys))


def deliveries_of(planned: Planned) -> DeliveryRows:
    entities, rows = planned.scene.entities, planned.rows
    outcome = np.zeros(rows.size, np.int32)
    outcome[list(planned.outcomes)] = list(planned.outcomes.values())
    if not 0 <= outcome.min(initial=0) <= outcome.max(initial=0) <= max(Outcome):
        raise ValueError("a delivery's outcome is unknown")
    listeners = entities.listeners.id[rows.listener]
    anchors = entities.listeners.read("anchor")[rows.listener] & INDEX_MASK
    was_measured = (rows.listener == rows.head) & planned.pulses.read("placed")[rows.pulse]
    return DeliveryRows(
        ping=planned.pulses.id[rows.pulse],
        table=np.full(rows.size, planned.number, np.int64),
        listener=listeners,
        listener_name=names_of(entities.listeners, listeners),
        responder=names_of(entities.responders, entities.handlers.responder[rows.handler]),
        position=entities.anchors.read("position")[anchors],
        placed=_are_placed(entities, anchors, was_measured),
        distance=np.sqrt(rows.distance_squared),
        attenuation=rows.attenuation,
        threshold=entities.handlers.read("min_attenuation")[rows.handler],
        outcome=outcome,
        effect=brief_effects(planned.effects, rows.size),
        origin=origins(planned.pulses, rows),
    )


def _located(planned: Planned) -> Ints:
    audiences = Planner(planned.scene.uncached(), planned.pulses).placed_audiences()
    return np.concatenate([NO_INTS, *(audience.polled for audience in audiences)])


def _are_placed(entities: Entities, indices: Ints, just_located: Bools) -> Bools:
    """A polled anchor lies at the origin until the core first asks where it is."""
    anchors = entities.anchors
    has_moved = anchors.read("position")[indices].any(axis=1)
    is_known = just_located | has_moved | ~anchors.read("polled")[indices]
    placed: Bools = anchors.read("placed")[indices] & is_known
    return placed


def names_of(table: Table, ids: Ints) -> Objects:
    """A row keeps its name when it is freed, which serves a source that has just been removed."""
    indices = np.minimum(ids & INDEX_MASK, table.size - 1)
    held = table.id[indices]
    known = (ids > NO_ID) & ((held == ids) | (held == NO_ID))
    return _as_text(np.where(known, table.read("name")[indices], ""))


def _as_text(values: Objects) -> Objects:
    return np.fromiter(map(str, values), object, len(values))


def _payload(fields: object) -> dict[str, str]:
    if not isinstance(fields, dict):
        return {}
    return {str(name): str(value) for name, value in fields.items()}


def _slice(rows: Rows, start: int, end: int) -> Rows:
    return rows.of(end - start, {name: values[start:end] for name, values in vars(rows).items()})
