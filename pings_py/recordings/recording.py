"""A recording, as tests and the command line use it."""

import math
import os
from collections.abc import Callable, Mapping
from functools import cached_property
from pathlib import Path

from ..core.state.history import Planned
from ..formats.recordings.frames import RecordingError
from ..protocol.enums import Outcome
from ..protocol.ids import INDEX_BITS
from ..protocol.replies import Explanation
from .changes import Changes
from .differences import Replay
from .pager import Pager
from .player import Player, Turn
from .records import RecordedDelivery, RecordedPing, calls_in, pings_of
from .timeline import Rows, Timeline
from .what_if import WhatIf

Progress = Callable[[float], None]
MOST_ROWS = 4_000_000
_ROWS_A_PAGE = 100_000
_MOST_NAMES = 12
_CORRECTED = (
    "The rules for rooms have been corrected since Pings 0.1.0 made it: of several ways, the "
    "loudest wins and not the shortest, and a point on a room's floor or wall is in that room."
)


class Recording:
    """A recorded game, to look into and to replay.

    Each method raises `RecordingError` if it meets damage, and `OSError` as reading does.
    """

    def __init__(
        self,
        path: str | os.PathLike[str],
        *,
        start: float = 0.0,
        end: float = math.inf,
        progress: Progress | None = None,
        follows_moves: bool = False,
    ) -> None:
        """`start` and `end`, in game seconds, narrow all but `replay`. `progress` gets 0 to 1."""
        self.path = Path(path)
        self._start, self._end = start, end
        self._progress = progress or (lambda _: None)
        self._follows_moves = follows_moves
        self.version = Player(self.path).reader.version
        """That of the file's format."""

    def replay(self, changes: Mapping[str, object] | None = None) -> Replay:
        """Compute every step again, as it was or with values such as `{"Footstep.radius": 6}`
        or `{"Clerk/Eyes.angle": 40}`.
        """
        result, player = self._replay(changes, todays_rules=True)
        if not (player.mismatch and player.is_from_older_rules):
            return result
        # The correction is to blame only if the rules of the file's time get past that place.
        as_then, then = self._replay(changes, todays_rules=False)
        if then.mismatch and then.matched_tables <= player.matched_tables:
            return result
        if changes:
            as_then.notices.append(f"This was computed by the recording's own rules. {_CORRECTED}")
            return as_then
        result.mismatch = f"{player.mismatched_step}. {_CORRECTED}"
        result.notices += [as_then.mismatch] if as_then.mismatch else []
        return result

    @property
    def timeline(self) -> Timeline:
        """All that happened, as columns."""
        return self._read[1]

    @property
    def notices(self) -> list[str]:
        """That the file was cut short, or doesn't replay as it was recorded."""
        return self._read[0].player.notices

    @property
    def span(self) -> tuple[float, float]:
        """The first and last game time."""
        player = self._read[0].player
        first = min(max(player.start_time, self._start), player.time)
        return first, max(min(player.time, self._end), first)

    def pings(self, type: str | None = None, source: str | None = None) -> list[RecordedPing]:  # noqa: A002
        """In the order of their emits, optionally of one exact type and from one source."""
        return [
            ping
            for ping in self._pings.values()
            if type in (None, ping.type) and source in (None, ping.source)
        ]

    def deliveries(
        self, listener: str | None = None, ping: RecordedPing | int | None = None
    ) -> list[RecordedDelivery]:
        """The calls of responders, in order."""
        rows = self.timeline.deliveries
        if listener is not None:
            rows = rows.keep(rows.listener == self.listener_id(listener))
        if ping is not None:
            rows = rows.keep(rows.ping == self.ping(ping).id)
        return calls_in(rows, self._pings)

    def explain(
        self, ping: RecordedPing | int, listener: str, *, table: int | None = None
    ) -> Explanation:
        """Why a listener did or didn't get a ping's latest pulse, or its latest up to a table."""
        ping_id, pulses = self.ping(ping).id, self.timeline.pulses
        if table is None and len(tables := pulses.table[pulses.ping == ping_id]):
            table = int(tables[-1])
        return self._read[0].explain(ping_id, self.listener_id(listener), table)

    def ping(self, ping: RecordedPing | int) -> RecordedPing:
        """The ping with a number."""
        if isinstance(ping, RecordedPing):
            return ping
        if not isinstance(ping, int):
            raise TypeError(f"ping must be a recorded ping or its number, not {ping!r}")
        if ping not in self._by_number:
            raise ValueError(f"there is no ping #{ping}")
        return self._by_number[ping]

    def listener_id(self, listener: str) -> int:
        """By name, by whole parts of its path, or by a number such as `"#3"`."""
        if not isinstance(listener, str):
            raise TypeError(f"listener must be a name, not {listener!r}")
        names = self.listener_names
        found = [key for key, name in names.items() if listener in (name, f"#{key >> INDEX_BITS}")]
        found = found or [key for key, name in names.items() if f"/{listener}/" in f"/{name}/"]
        if len(found) == 1:
            return found[0]
        choices = [f"#{key >> INDEX_BITS} {names[key]}" for key in (found or names)]
        listed = ", ".join(choices[:_MOST_NAMES]) + (", ..." if choices[_MOST_NAMES:] else "")
        if found:
            raise ValueError(f"{len(found)} listeners fit {listener!r}; give a number: {listed}")
        raise ValueError(f"there is no listener {listener!r}; there are: {listed or 'none'}")

    @cached_property
    def listener_names(self) -> dict[int, str]:
        """By the listeners' ids."""
        rows = self.timeline.listeners
        return dict(zip(rows.id.tolist(), rows.name, strict=True))

    def _replay(
        self, changes: Mapping[str, object] | None, *, todays_rules: bool
    ) -> tuple[Replay, Player]:
        checked, result = Changes(changes or {}, self.path), Replay()
        player = Player(self.path, todays_rules=todays_rules)
        with player.guarded():
            what_if = WhatIf(player, checked, result) if changes else None
        while not (player.is_done or player.mismatch or checked.characters.problem):
            with player.guarded():
                for turn in player.advance():
                    result.deliveries += _calls_in(turn)
                    if what_if and not player.mismatch:
                        what_if.follow(turn)
            self._progress(player.reader.progress)
        result.steps, result.seconds = player.steps, player.time - player.start_time
        result.mismatch = player.mismatch
        result.notices = [notice for notice in player.notices if notice != player.mismatch]
        if what_if:
            with player.guarded():
                what_if.finish()
        if checked.characters.problem:
            raise ValueError(checked.characters.problem)
        if not player.mismatch:
            checked.check_names(player.engine.state.scene.entities.types)
        return result, player

    @cached_property
    def _pings(self) -> dict[int, RecordedPing]:
        return pings_of(self.timeline)

    @cached_property
    def _by_number(self) -> dict[int, RecordedPing]:
        return {ping.number: ping for ping in self._pings.values()}

    @cached_property
    def _read(self) -> tuple[Pager, Timeline]:
        """Of what came before the start, it keeps the listeners and pings that were still there."""
        pager = Pager(self.path, follows_moves=self._follows_moves)
        before, size, is_past_end = Timeline(), 0, False
        parts: list[Rows] = []
        while pager.has_more and not is_past_end:
            page = pager.page(_ROWS_A_PAGE)
            early = [rows.keep(rows.time < self._start) for rows in page]
            if any(rows.size for rows in early):
                before = Timeline.of([*before, *early]).what_lasts()
            for rows in page:
                parts.append(rows.keep((rows.time >= self._start) & (rows.time <= self._end)))
                size += parts[-1].size
                is_past_end |= bool((rows.time > self._end).any())
            if size > MOST_ROWS:
                raise RecordingError(
                    f"{self.path} holds more than {MOST_ROWS:,} rows; read a part of its time"
                )
            self._progress(pager.player.reader.progress)
        return pager, Timeline.of([*before, *parts])


def _calls_in(turn: Turn) -> int:
    return sum(
        event.rows.size - sum(each >= Outcome.SKIPPED_DISABLED for each in event.outcomes.values())
        for event in turn.events
        if isinstance(event, Planned)
    )
