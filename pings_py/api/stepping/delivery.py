"""The delivery loop: calls the handlers of a table, and skips the rows that have become moot.

It isn't compiled, since Python calls Python and reads attributes sooner than C does.
"""

from collections.abc import Iterator
from itertools import count, islice, repeat
from typing import Any

from ...protocol import commands as c
from ...protocol.clock import to_seconds
from ...protocol.enums import Outcome, Response
from ...protocol.replies import NO_LINK, Deliveries, DeliveryTable, Runs
from ..errors import PingLimitError
from ..listener import Locality
from ..ping import Ping
from ..tables.listeners import Handler, ListenerEntry, ResponderEntry
from ..tables.live_pings import LivePings, WorldEmission
from .calling import blame, call_on_thread, response_of
from .updates import Updates
from .workers import Workers

# Its number, handler, squared distance, attenuation, link, and origin if it has one of its own.
_Row = tuple[int, int, float, float, int, Any]
_NO_RESPONSE = Response.NONE
# Twice as quick as a named tuple's own `__new__`, which only calls this.
_new_tuple = tuple.__new__


class Delivery:
    """One run of one table."""

    _rows: Deliveries

    def __init__(
        self, live: LivePings, workers: Workers, updates: Updates, table: DeliveryTable
    ) -> None:
        self._live, self._host = live, live.host
        self._workers, self._updates, self._table = workers, updates, table
        self._handlers = live.host.registry(Handler).by_index
        self._outcomes: dict[int, Outcome] = {}
        self._responses: list[dict[str, object]] = []
        self._crossed: dict[int, bool] = {NO_LINK: True}
        self._closed_head: int | None = None
        self._claimed = False
        self._token = object()
        self.consumed = False

    def run(self) -> None:
        live, host, table = self._live, self._host, self._table
        outer_cause = live.cause
        host.calls_running += 1
        try:
            self._catch_up()
            if table.runs and table.rows:
                self._run_pulses(table.runs, table.rows)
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
                self._end_all(table.runs.id[table.runs.last].tolist())

    def _catch_up(self) -> None:
        """All that a table has ahead of its pulses."""
        table = self._table
        if followed := table.followed:
            for ping_id, place in zip(
                followed.id.tolist(), followed.position.tolist(), strict=True
            ):
                if emission := self._live.emissions.get(ping_id):
                    vars(emission.ping)["position"] = tuple(place)
        if table.activations or table.votes:
            self._updates.apply(table)
        if table.ended is not None:
            self._end_all(table.ended.tolist())

    def _end_all(self, ping_ids: list[int]) -> None:
        for ping_id in ping_ids:
            if emission := self._live.emissions.get(ping_id):
                self._live.end(emission)

    def _run_pulses(self, runs: Runs, rows: Deliveries) -> None:
        live, self._rows = self._live, rows
        each_row = zip(
            count(),
            rows.handler.tolist(),
            rows.distance_squared.tolist(),
            rows.attenuation.tolist(),
            rows.link.tolist() if rows.has("link") else repeat(NO_LINK),
            map(tuple, rows.origin.tolist()) if rows.has("origin") else repeat(None),
        )
        start = 0
        for ping_id, end, last in zip(
            runs.id.tolist(), runs.end.tolist(), runs.last.tolist(), strict=True
        ):
            own_rows, start = islice(each_row, end - start), end
            if emission := live.emissions.get(ping_id):
                live.cause = emission
                self._run_pulse(emission, own_rows)
                if last or self._claimed:
                    live.end(emission)
            else:
                self._outcomes |= {row: Outcome.SKIPPED_CANCELLED for row, *_ in own_rows}

    def _run_pulse(self, emission: WorldEmission, rows: Iterator[_Row]) -> None:
        self._closed_head, self._claimed = None, False
        handlers, ping = self._handlers, emission.ping
        position, is_answered = ping.position, False
        previous: Any = None
        for row, index, distance_squared, attenuation, link, origin in rows:
            handler = handlers[index]
            if not (emission.is_live and handler and handler.enabled):
                is_live = emission.is_live
                self._outcomes[row] = (
                    Outcome.SKIPPED_DISABLED if is_live else Outcome.SKIPPED_CANCELLED
                )
                continue
            forwarder = None
            if is_answered or link != NO_LINK:
                if skipped := self._why_out_of_reach(row, link):
                    self._outcomes[row] = skipped
                    continue
                forwarder = None if link == NO_LINK else self._forwarder(link).owner
            function = handler.function
            # A method that is marked for several of a ping's types still runs once a pulse.
            if previous and previous.function is function and previous.owner is handler.owner:
                continue
            previous = handler
            facts = distance_squared, attenuation, forwarder, origin or position
            locality = _new_tuple(Locality, facts)
            try:
                if handler.threaded:
                    answer = call_on_thread(function, ping, locality, self._workers, handler.owner)
                else:
                    answer = function(ping, locality)
            except Exception as error:  # noqa: BLE001
                error.add_note(blame(handler.owner, ping))
                self._fail(error)
                continue
            if answer is not None and answer is not _NO_RESPONSE:
                is_answered = True
                self._take_answer(emission, ping, handler.owner, row, answer)

    def _why_out_of_reach(self, row: int, link: int) -> Outcome | None:
        rows = self._rows
        if self._closed_head is not None and rows.head.item(row) == self._closed_head:
            return Outcome.SKIPPED_CONSUMED
        if self._claimed and not (rows.has("is_global") and rows.is_global.item(row)):
            return Outcome.SKIPPED_CLAIMED
        return None if link == NO_LINK or self._cross(link) else Outcome.SKIPPED_CUT_OFF

    def _take_answer(
        self,
        emission: WorldEmission,
        ping: Ping,
        responder: ResponderEntry,
        row: int,
        answer: object,
    ) -> None:
        try:
            response = response_of(answer, ping, self._workers, responder)
        except Exception as error:  # noqa: BLE001
            self._fail(error)
            return
        if not response:
            return
        self._outcomes[row] = Outcome(response)
        emission.log.note(responder, response, to_seconds(self._table.time), self._token)
        head = self._rows.head.item(row)
        self._responses.append(
            {
                "ping": emission.id,
                "responder": responder.first_id,
                "head": self._listener_at(head).first_id,
                "response": response,
            }
        )
        if response is Response.CONSUME:
            self._closed_head, self.consumed = head, True
        elif response is Response.CLAIM:
            self._claimed = self.consumed = True

    def _fail(self, error: Exception) -> None:
        # A refusal is counted and warned of once. A runaway would raise thousands in each step.
        if not isinstance(error, PingLimitError):
            self._host.failures.append(error)

    def _cross(self, link: int) -> bool:
        """Whether each listener on the way to a link still listened when the pulse got there."""
        assert self._table.links
        uncrossed = []
        while link not in self._crossed:
            uncrossed.append(link)
            link = int(self._table.links.before[link])
        passable = self._crossed[link]
        for each in reversed(uncrossed):
            forwarder = self._forwarder(each)
            passable = passable and bool(forwarder.id) and forwarder.owner.enabled
            self._crossed[each] = passable
        return passable

    def _forwarder(self, link: int) -> ListenerEntry:
        assert self._table.links
        return self._listener_at(int(self._table.links.forwarder[link]))

    def _listener_at(self, index: int) -> ListenerEntry:
        return self._host.registry(ListenerEntry).named_by(index)
