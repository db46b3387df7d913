"""The delivery loop: calls the handlers of a table, and skips the rows that have become moot."""

import inspect
from collections.abc import Callable
from functools import partial
from numbers import Integral
from typing import Any, cast

import numpy as np

from ...protocol import commands as c
from ...protocol.checks import Point
from ...protocol.clock import to_seconds
from ...protocol.enums import Outcome, Response
from ...protocol.replies import NO_LINK, DeliveryTable
from ..errors import PingLimitError
from ..listener import Locality
from ..ping import Ping
from ..tables.listeners import Handler, ListenerEntry
from ..tables.live_pings import LivePings, WorldEmission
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
        self._handlers = live.host.registry(Handler).by_index
        self._responses: list[dict[str, object]] = []
        self._crossed: dict[int, bool] = {NO_LINK: True}
        self._token = object()
        self.consumed = False
        self._listener_at = live.host.registry(ListenerEntry).named_by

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
                self._end_all(table.runs.id[table.runs.last].tolist())

    def _run_pulses(self) -> None:
        live, table = self._live, self._table
        if followed := table.followed:
            for ping_id, place in zip(
                followed.id.tolist(), followed.position.tolist(), strict=True
            ):
                if emission := live.emissions.get(ping_id):
                    vars(emission.ping)["position"] = tuple(place)
        if table.activations or table.votes:
            self._updates.apply(table)
        if table.ended is not None:
            self._end_all(table.ended.tolist())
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
            if emission := live.emissions.get(ping_id):
                live.cause = emission
                if self._run_pulse(emission, rows[start:end]) or last:
                    live.end(emission)
            else:
                self._outcomes |= dict.fromkeys(range(start, end), Outcome.SKIPPED_CANCELLED)
            start = end

    def _end_all(self, ping_ids: list[int]) -> None:
        for ping_id in ping_ids:
            if emission := self._live.emissions.get(ping_id):
                self._live.end(emission)

    def _run_pulse(self, emission: WorldEmission, rows: list[_Row]) -> bool:
        """Returns whether the ping was claimed."""
        self._closed_head, self._claimed = None, False
        previous: Handler | None = None
        origin = cast("Point", emission.ping.position)
        origins = self._table.rows if self._table.rows and self._table.rows.has("origin") else None
        for row, index, head, distance_squared, attenuation, is_global, link in rows:
            handler = self._handlers[index]
            if not emission.is_live:
                self._outcomes[row] = Outcome.SKIPPED_CANCELLED
                continue
            if skipped := self._why_moot(handler, head, is_global, link):
                self._outcomes[row] = skipped
                continue
            assert handler
            responder = handler.owner
            # A method that is marked for several of a ping's types still runs once a pulse.
            if previous and previous.function is handler.function and previous.owner is responder:
                continue
            previous = handler
            if origins:
                origin = tuple(origins.origin[row].tolist())
            forwarder = None if link == NO_LINK else self._forwarder(link).owner
            responder_id = responder.id
            locality = Locality(distance_squared, attenuation, forwarder, origin)
            if response := self._call(handler, emission.ping, locality):
                self._outcomes[row] = Outcome(response)
                emission.log.note(responder, response, to_seconds(self._table.time), self._token)
                self._respond(emission.id, responder_id, head, response)
        return self._claimed

    def _why_moot(
        self, handler: Handler | None, head: int, is_global: bool, link: int
    ) -> Outcome | None:
        if handler is None or not handler.owner.listener.owner.enabled:
            return Outcome.SKIPPED_DISABLED
        if head == self._closed_head:
            return Outcome.SKIPPED_CONSUMED
        if self._claimed and not is_global:
            return Outcome.SKIPPED_CLAIMED
        return None if link == NO_LINK or self._cross(link) else Outcome.SKIPPED_CUT_OFF

    def _respond(self, ping_id: int, responder_id: int, head: int, response: Response) -> None:
        head_id = self._listener_at(head).first_id
        self._responses.append(
            {"ping": ping_id, "responder": responder_id, "head": head_id, "response": response}
        )
        if response is Response.CONSUME:
            self._closed_head, self.consumed = head, True
        elif response is Response.CLAIM:
            self._claimed = self.consumed = True

    def _call(self, handler: Handler, ping: Ping, locality: Locality) -> Response:
        try:
            return call_handler(
                handler.function, ping, locality, self._workers, handler.owner, handler.threaded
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
            forwarder = self._forwarder(each)
            passable = passable and bool(forwarder.id) and forwarder.owner.enabled
            self._crossed[each] = passable
        return passable

    def _forwarder(self, link: int) -> ListenerEntry:
        assert self._table.links
        return self._listener_at(int(self._table.links.forwarder[link]))


def call_handler(
    function: Callable[..., Any],
    ping: Ping,
    locality: Locality,
    workers: Workers,
    responder: object,
    threaded: bool,
) -> Response:
    """Call a handler and read its answer, in either host. An error gets a note of `responder`."""
    if threaded:
        workers.submit(partial(function, ping, locality), _blame(responder, ping))
        return Response.ACKNOWLEDGE
    try:
        answer = function(ping, locality)
    except Exception as error:
        error.add_note(_blame(responder, ping))
        raise
    if answer is None:
        return Response.NONE
    if isinstance(answer, Response):
        return answer
    if inspect.iscoroutine(answer):
        workers.spawn(answer, _blame(responder, ping))
        return Response.ACKNOWLEDGE
    if isinstance(answer, (Integral, np.bool_)):
        kind = "bool" if isinstance(answer, (bool, np.bool_)) else "number"
        raise TypeError(
            f"{responder} returned the {kind} {answer}; "
            "return a Response, such as Response.ACKNOWLEDGE, or nothing"
        )
    return Response.NONE  # A lambda returns whatever its last call did.


def _blame(responder: object, ping: Ping) -> str:
    return f"in {responder}, handling {type(ping).__name__}"
