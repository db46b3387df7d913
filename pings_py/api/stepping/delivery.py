"""The delivery loop: calls the handlers of a table, and skips the rows that have become moot."""

from typing import Any

from ...protocol import commands as c
from ...protocol.clock import to_seconds
from ...protocol.enums import Outcome, Response
from ...protocol.replies import NO_LINK, Deliveries, DeliveryTable, Runs
from ...protocol.typed import (
    Bool,
    Flags,
    Float64s,
    Int,
    Int32s,
    flags,
    float64s,
    int32s,
    int64s,
    named_tuple,
    native,
)
from ..errors import PingLimitError
from ..listener import Locality
from ..ping import Ping
from ..tables.host import Host, Registry
from ..tables.listeners import Handler, ListenerEntry, ResponderEntry
from ..tables.live_pings import LivePings, WorldEmission
from .calling import add_blame, call_on_thread, response_of
from .updates import Updates
from .workers import Workers

_NO_LINK: Int = NO_LINK
_NO_HEAD: Int = -1


@native
class Delivery:
    """One run of one table."""

    consumed: Bool
    _live: LivePings
    _host: Host
    _workers: Workers
    _updates: Updates
    _table: DeliveryTable
    _handlers: Registry[Handler]
    _functions: list[Any]
    _has_threads: Bool
    _outcomes: dict[int, Outcome]
    _responses: list[dict[str, object]]
    _crossed: dict[int, bool]
    _token: object
    # Compiled code is slow to look up a module's names.
    _locality_type: type[Locality]
    _no_response: Response
    # The columns of the table's rows.
    _handler: Int32s
    _head: Int32s
    _distance_squared: Float64s
    _attenuation: Float64s
    _is_global: Flags
    _link: Int32s
    _origin: list[list[float]] | None
    # Of the pulse that is running.
    _position: object
    _row: Int
    _last_row: Int
    _last_function: object
    _closed_head: Int
    _claimed: Bool

    def __init__(
        self, live: LivePings, workers: Workers, updates: Updates, table: DeliveryTable
    ) -> None:
        self._live, self._host = live, live.host
        self._workers, self._updates, self._table = workers, updates, table
        self._handlers = live.host.registry(Handler)
        self._functions, self._has_threads = live.host.functions, live.host.has_threaded_handlers
        self._outcomes, self._responses = {}, []
        self._crossed = {NO_LINK: True}
        self._token = object()
        self._locality_type, self._no_response = Locality, Response.NONE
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

    @native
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
        emissions = self._live.emissions
        for ping_id in ping_ids:
            if ping_id in emissions:
                self._live.end(emissions[ping_id])

    @native
    def _run_pulses(self, runs: Runs, rows: Deliveries) -> None:
        live, emission_of = self._live, self._live.emissions.get
        is_global, link = rows.read("is_global"), rows.read("link")
        self._handler, self._head = int32s(rows.handler), int32s(rows.head)
        self._distance_squared = float64s(rows.distance_squared)
        self._attenuation = float64s(rows.attenuation)
        self._is_global, self._link = flags(is_global), int32s(link)
        self._origin = rows.origin.tolist() if rows.has("origin") else None
        ids, ends, is_last = int64s(runs.id), int32s(runs.end), flags(runs.last)
        start = 0
        for run in range(len(ids)):
            if (emission := emission_of(ids[run])) is None:
                self._outcomes |= dict.fromkeys(range(start, ends[run]), Outcome.SKIPPED_CANCELLED)
            else:
                live.cause = emission
                self._run_pulse(emission, start, ends[run])
                if is_last[run] or self._claimed:
                    live.end(emission)
            start = ends[run]

    @native
    def _run_pulse(self, emission: WorldEmission, start: Int, end: Int) -> None:
        self._closed_head, self._claimed, self._last_function = _NO_HEAD, False, None
        ping = emission.ping
        self._position, self._row = ping.position, start
        while self._row < end:
            try:  # Round all the rows, since compiled code pays for each `try` that it enters.
                while self._row < end:
                    self._run_row(emission, ping, self._row)
                    self._row += 1
            except Exception as error:  # noqa: BLE001
                # A refusal is counted and warned of once: a runaway has thousands in each step.
                if not isinstance(error, PingLimitError):
                    add_blame(error, self._owner(self._row), ping)
                    self._host.failures.append(error)
                self._row += 1

    @native
    def _run_row(self, emission: WorldEmission, ping: Ping, row: Int) -> None:
        function = self._functions[self._handler[row]]
        if (skipped := self._why_moot(emission, function, row)) is not None:
            self._outcomes[row] = skipped
            return
        # A method that is marked for several of a ping's types still runs once a pulse.
        if function is self._last_function and self._owner(row) is self._owner(self._last_row):
            return
        self._last_row, self._last_function = row, function
        locality = self._locality(row)
        if self._has_threads and self._handlers.named_by(self._handler[row]).threaded:
            answer: object = call_on_thread(
                function, ping, locality, self._workers, self._owner(row)
            )
        else:
            answer = function(ping, locality)
        if answer is not None and answer is not self._no_response:
            self._take_answer(emission, ping, row, answer)

    @native
    def _why_moot(self, emission: WorldEmission, function: object, row: Int) -> Outcome | None:
        if not emission.is_live:
            return Outcome.SKIPPED_CANCELLED
        if function is None:
            return Outcome.SKIPPED_DISABLED
        if self._head[row] == self._closed_head:
            return Outcome.SKIPPED_CONSUMED
        if self._claimed and not self._is_global[row]:
            return Outcome.SKIPPED_CLAIMED
        if self._link[row] != _NO_LINK and not self._cross(self._link[row]):
            return Outcome.SKIPPED_CUT_OFF
        return None

    @native
    def _locality(self, row: Int) -> Locality:
        link = self._link[row]
        return named_tuple(
            self._locality_type,
            self._distance_squared[row],
            self._attenuation[row],
            None if link == _NO_LINK else self._forwarder(link).owner,
            self._position if self._origin is None else tuple(self._origin[row]),
        )

    @native
    def _take_answer(self, emission: WorldEmission, ping: Ping, row: Int, answer: object) -> None:
        responder = self._owner(row)
        if not (response := response_of(answer, ping, self._workers, responder)):
            return
        self._outcomes[row] = Outcome(response)
        emission.log.note(responder, response, to_seconds(self._table.time), self._token)
        self._responses.append(
            {
                "ping": emission.id,
                "responder": responder.first_id,
                "head": self._listener_at(self._head[row]).first_id,
                "response": response,
            }
        )
        if response is Response.CONSUME:
            self._closed_head, self.consumed = self._head[row], True
        elif response is Response.CLAIM:
            self._claimed = self.consumed = True

    @native
    def _owner(self, row: Int) -> ResponderEntry:
        return self._handlers.named_by(self._handler[row]).owner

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
