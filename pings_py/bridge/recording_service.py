"""The `recording.*` calls of a Godot game or editor."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any, TypeVar

from ..core.engine import TappedEngine
from ..formats.recordings.recorder import Recorder, copy_whole
from ..protocol.commands import AskExplanation
from ..recordings.feed import Feed
from ..recordings.pager import Pager

_Value = TypeVar("_Value")
_Fields = dict[str, Any]
_ROWS_A_BATCH = 4000


class Service:
    def __init__(self, session: TappedEngine) -> None:
        self._session = session
        # By name: the game has one, and the debugger another.
        self._recorders: dict[str, Recorder] = {}
        self._feed = Feed()
        self._pager: Pager | None = None
        self._calls: dict[str, Callable[[_Fields], _Fields]] = {
            "start": self._start,
            "stop": self._stop,
            "copy": self._copy,
            "news": self._news,
            "open": self._open,
            "page": self._page,
            "close": self._close,
            "explain": self._explain,
        }

    def handle(self, call: str, fields: _Fields) -> _Fields:
        if call not in self._calls:
            raise ValueError(f"there is no call recording.{call}")
        return self._calls[call](fields)

    def _start(self, fields: _Fields) -> _Fields:
        name = _field(fields, "name", str, "")
        if name in self._recorders and not self._recorders[name].failure:
            raise ValueError("a recording is running; call stop_recording first")
        self._recorders[name] = Recorder(_field(fields, "path", str), self._session.engine)
        self._session.tap = self._saw
        return {}

    def _saw(self, command: object, reply: object) -> None:
        for recorder in self._recorders.values():
            recorder.saw(command, reply)

    def _stop(self, fields: _Fields) -> _Fields:
        recorder = self._recorders.pop(_field(fields, "name", str, ""), None)
        if recorder is None:
            return {"path": "", "failure": ""}
        self._session.tap = self._saw if self._recorders else None
        recorder.close()
        return {"path": str(recorder.path), "failure": recorder.failure}

    def _copy(self, fields: _Fields) -> _Fields:
        copy_whole(Path(_field(fields, "path", str)), Path(_field(fields, "to", str)))
        return {}

    def _news(self, fields: _Fields) -> _Fields:
        return self._feed.news(self._session.engine.state, _limit(fields))

    def _open(self, fields: _Fields) -> _Fields:
        pager = Pager(Path(_field(fields, "path", str)))
        self._close(fields)
        self._pager = pager
        return {"version": pager.player.reader.version}

    def _page(self, fields: _Fields) -> _Fields:
        pager = self._opened()
        return {
            **pager.page(_limit(fields)).as_plain(),
            "time": pager.player.time,
            "more": pager.has_more,
            "lost": 0,
            "progress": pager.player.reader.progress if pager.has_more else 1.0,
            "notice": "" if pager.has_more else " ".join(pager.player.notices),
        }

    def _close(self, _: _Fields) -> _Fields:
        if self._pager:
            self._pager.close()
            self._pager = None
        return {}

    def _explain(self, fields: _Fields) -> _Fields:
        ping, listener = _field(fields, "ping", int), _field(fields, "listener", int)
        table = _field(fields, "table", int, 0) or None
        if _field(fields, "recorded", bool, self._pager is not None):
            return asdict(self._opened().explain(ping, listener, table))
        return asdict(self._session.tell(AskExplanation(ping, listener, table)))

    def _opened(self) -> Pager:
        if self._pager is None:
            raise ValueError("no recording is open")
        return self._pager


def _field(fields: _Fields, name: str, kind: type[_Value], default: _Value | None = None) -> _Value:
    value = fields.get(name, default)
    if not isinstance(value, kind):
        raise ValueError(f"{name} must be of type {kind.__name__}, not {value!r}")
    return value


def _limit(fields: _Fields) -> int:
    limit = _field(fields, "limit", int, _ROWS_A_BATCH)
    if limit < 1:
        raise ValueError(f"limit must be at least 1, not {limit}")
    return limit
