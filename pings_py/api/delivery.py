"""The delivery loop: calls the handlers of a table, and skips the rows that have become moot."""

from __future__ import annotations

import numpy as np

from ..protocol import checks
from ..protocol import commands as c
from ..protocol.clock import to_seconds
from ..protocol.enums import Outcome, Response
from ..protocol.replies import NO_LINK, DeliveryTable
from .answers import call_handler
from .emission import Life
from .errors import PingLimitError
from .listener import Listener
from .live_pings import LivePings
from .locality import Locality
from .responder import Handler
from .updates import Updates
from .workers import Workers

_Row = tuple[int, int, int, float, float, bool, int]


class Delivery:
    """One run of one table."""

    def __init__(
        self, live: LivePings, workers: Workers, updates: Updates, table: DeliveryTable
    ) -> None:
        self._live, self._host = live, live.host
        self._workers, self._updates = workers, updates
        self._outcomes: dict[int, Outcome] = {}
        self._closed_head: int | None = None
        self._claimed = False
        self._table = table
        self._responses: list[dict[str, object]] = []
        self._crossed: dict[int, bool] = {NO_LINK: True}
        self._token = object()
        self.consumed = False
        # A responder may remove a listener that later rows still name.
        self._listeners: dict[int, tuple[Listener, int]] = {}
        if table.links:
            self._remember(table.links.forwarder.tolist())
        if table.rows:
            self._remember(np.unique(table.rows.head).tolist())

    def run(self) -> None:
        live, host, table = self._live, self._host, self._table
        outer_cause = live.cause
        host.calls_running += 1
        try:
            self._run_pulses()
        finally:
            host.calls_running -= 1
            live.cause = outer_cause
            if self._responses:
                host.tell(c.Respond.from_rows(self._responses))
            if self._outcomes and table.number:
                rows, outcomes = list(self._outcomes), list(self._outcomes.values())
                host.tell(c.Report(table=[table.number] * len(rows), row=rows, outcome=outcomes))
            if table.runs:
                # Even after a KeyboardInterrupt, what has ended in the core has ended.
                for ping_id in table.runs.id[table.runs.last].tolist():
                    if life := live.lives.get(ping_id):
                        live.end(life)

    def _run_pulses(self) -> None:
        live, table = self._live, self._table
        if followed := table.followed:
            for ping_id, place in zip(
                followed.id.tolist(), followed.position.tolist(), strict=True
            ):
                if life := live.lives.get(ping_id):
                    vars(life.ping)["position"] = tuple(place)
        self._updates.apply(table)
        for ping_id in () if table.ended is None else table.ended.tolist():
            if life := live.lives.get(ping_id):
                live.end(life)
        if not (table.runs and table.rows):
            return
        names = ("handler", "head", "distance_squared", "attenuation", "is_global", "link")
        columns = [table.rows.read(name).tolist() for name in names]
        rows = list(zip(range(table.rows.size), *columns, strict=True))
        start = 0
        runs = table.runs
        for ping_id, end, last in zip(
            runs.id.tolist(), runs.end.tolist(), runs.last.tolist(), strict=True
        ):
            if life := live.lives.get(ping_id):
                live.cause = life
                if self._run_pulse(life, rows[start:end]) or last:
                    live.end(life)
            else:
                self._outcomes |= dict.fromkeys(range(start, end), Outcome.SKIPPED_CANCELLED)
            start = end

    def _run_pulse(self, life: Life, rows: list[_Row]) -> bool:
        """Returns whether the ping was claimed."""
        self._closed_head, self._claimed = None, False
        previous = None
        origin = checks.point("position", life.ping.position)
        origins = self._table.rows if self._table.rows and self._table.rows.has("origin") else None
        for row, slot, head, distance_squared, attenuation, is_global, link in rows:
            handler = self._host.handlers.things[slot]
            if skipped := self._why_moot(life, handler, head, is_global, link):
                self._outcomes[row] = skipped
                continue
            assert handler
            if handler.repeats(previous):
                continue
            previous = handler
            if origins:
                origin = tuple(origins.origin[row].tolist())
            forwarder = None if link == NO_LINK else self._forwarder(link)
            responder_id = handler.responder._id
            locality = Locality(distance_squared, attenuation, forwarder, origin)
            if response := self._call(handler, life, locality):
                self._outcomes[row] = Outcome(response)
                life.log.note(
                    handler.responder, response, to_seconds(self._table.time), self._token
                )
                self._respond(life.id, responder_id, head, response)
        return self._claimed

    def _why_moot(
        self, life: Life, handler: Handler | None, head: int, is_global: bool, link: int
    ) -> Outcome | None:
        if not life.is_live:
            return Outcome.SKIPPED_CANCELLED
        if handler is None or not handler.responder._listener.enabled:
            return Outcome.SKIPPED_DISABLED
        if head == self._closed_head:
            return Outcome.SKIPPED_CONSUMED
        if self._claimed and not is_global:
            return Outcome.SKIPPED_CLAIMED
        return None if link == NO_LINK or self._cross(link) else Outcome.SKIPPED_CUT_OFF

    def _respond(self, ping_id: int, responder_id: int, head: int, response: Response) -> None:
        head_id = self._listeners[head][1]
        self._responses.append(
            {"ping": ping_id, "responder": responder_id, "head": head_id, "response": response}
        )
        if response is Response.CONSUME:
            self._closed_head, self.consumed = head, True
        elif response is Response.CLAIM:
            self._claimed = self.consumed = True

    def _call(self, handler: Handler, life: Life, locality: Locality) -> Response:
        try:
            return call_handler(
                handler.function,
                life.ping,
                locality,
                self._workers,
                handler.responder,
                threaded=handler.threaded,
            )
        except PingLimitError:
            pass  # Counted and warned of once. A runaway would raise thousands in each step.
        except Exception as error:  # noqa: BLE001
            self._host.failures.append(error)
        return Response.NONE

    def _cross(self, link: int) -> bool:
        """Whether each listener on the way to a link still listened when the pulse got there."""
        assert self._table.links
        uncrossed = []
        while link not in self._crossed:
            uncrossed.append(link)
            link = int(self._table.links.before[link])
        passable = self._crossed[link]
        for each in reversed(uncrossed):
            passable = self._crossed[each] = passable and self._forwarder(each)._listens
        return passable

    def _forwarder(self, link: int) -> Listener:
        assert self._table.links
        return self._listeners[int(self._table.links.forwarder[link])][0]

    def _remember(self, slots: list[int]) -> None:
        entries = self._host.listeners.things
        self._listeners |= {
            slot: (entry.owner, entry._id) for slot in slots if (entry := entries[slot])
        }
