"""The `recording.*` calls of a Godot game or editor."""

from dataclasses import asdict
from pathlib import Path
from typing import Any, TypeVar

from ..core.engine import TappedEngine
from ..formats.codec import codec_of
from ..formats.colliders.outlines import outlines_of
from ..formats.colliders.rows import Colliders
from ..formats.recordings.recorder import Recorder, copy_whole
from ..protocol.commands import AskExplanation
from ..recordings.feed import Feed
from ..recordings.mind_watch import MindReplay, MindWatch
from ..recordings.pager import Pager

_Value = TypeVar("_Value")
_Fields = dict[str, Any]
_ROWS_A_BATCH = 4000
# The game waits while its walls are outlined.
_MOST_TRIANGLES = 300_000


class Service:
    def __init__(self, session: TappedEngine) -> None:
        self._session = session
        # By name: the game has one, and the debugger another.
        self._recorders: dict[str, Recorder] = {}
        self._feed = Feed()
        self._pager: Pager | None = None
        self._watches: dict[int, MindWatch] = {}
        self._replay: MindReplay | None = None

    def handle(self, call: str, fields: _Fields) -> _Fields:
        match call:
            case "start":
                self._start(_field(fields, "name", str, ""), _field(fields, "path", str))
            case "stop":
                return self._stop(_field(fields, "name", str, ""))
            case "walls":
                return self._walls(_field(fields, "name", str), _field(fields, "colliders", dict))
            case "copy":
                copy_whole(Path(_field(fields, "path", str)), Path(_field(fields, "to", str)))
            case "news":
                return self._feed.news(self._session.engine.state, _limit(fields))
            case "open":
                self._pager = Pager(Path(_field(fields, "path", str)))
                return {"version": self._pager.player.reader.version}
            case "page":
                return _page(self._pager, _limit(fields))
            case "close":
                self._pager = None
            case "explain":
                return self._explain(fields)
            case _:
                return self._of_a_mind(call, fields)
        return {}

    def _of_a_mind(self, call: str, fields: _Fields) -> _Fields:
        match call:
            case "watch":
                # The tab numbers its looks, and each begins afresh.
                look = _field(fields, "look", int)
                if look not in self._watches:
                    self._watches = {look: MindWatch(_field(fields, "mind", int))}
                self._watches[look].look(self._session.engine.state)
                return self._watches[look].take() | {"look": look}
            case "open_mind":
                path = Path(_field(fields, "path", str))
                self._replay = MindReplay(path, _field(fields, "mind", int))
                return {}
            case "mind_page":
                if self._replay is None:
                    raise ValueError("no mind is open")
                page = self._replay.page()
                self._replay = self._replay if page["more"] else None
                return page
        raise ValueError(f"there is no call recording.{call}")

    def _start(self, name: str, path: str) -> None:
        if name in self._recorders and not self._recorders[name].failure:
            raise ValueError("a recording is running; call stop_recording first")
        self._recorders[name] = Recorder(path, self._session.engine)
        self._session.tap = self._saw

    def _saw(self, command: object, reply: object) -> None:
        for recorder in self._recorders.values():
            recorder.saw(command, reply)

    def _walls(self, name: str, gathered: _Fields) -> _Fields:
        recorder = self._recorders.get(name)
        if recorder and recorder.takes_outlines:
            colliders = codec_of(Colliders).read(gathered)
            recorder.add_outlines(outlines_of(colliders, most_triangles=_MOST_TRIANGLES))
        return {"takes_more": bool(recorder and recorder.takes_outlines)}

    def _stop(self, name: str) -> _Fields:
        if not (recorder := self._recorders.pop(name, None)):
            return {"path": "", "failure": ""}
        self._session.tap = self._saw if self._recorders else None
        recorder.close()
        return {"path": str(recorder.path), "failure": recorder.failure}

    def _explain(self, fields: _Fields) -> _Fields:
        ping, listener = _field(fields, "ping", int), _field(fields, "listener", int)
        table = _field(fields, "table", int, 0) or None
        if self._pager:
            return asdict(self._pager.explain(ping, listener, table))
        return asdict(self._session.tell(AskExplanation(ping, listener, table)))


def _page(pager: Pager | None, limit: int) -> _Fields:
    if pager is None:
        raise ValueError("no recording is open")
    return {
        **pager.page(limit).as_plain(),
        "time": pager.player.time,
        "more": pager.has_more,
        "lost": 0,
        "progress": pager.player.reader.progress if pager.has_more else 1.0,
        "notice": "" if pager.has_more else " ".join(pager.player.notices),
    }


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
