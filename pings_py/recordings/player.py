"""Runs a recording's commands through a fresh engine, a frame at a time."""

import copy
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

import numpy as np

from ..core.engine import Engine
from ..core.state.history import Event
from ..core.state.snapshot import Snapshot, restore, take_snapshot
from ..formats.codec import UnknownNameError
from ..formats.colliders.rows import Outlines
from ..formats.recordings.entries import END, first_difference, read_entry
from ..formats.recordings.frames import FrameReader, RecordingError
from ..protocol import commands as c
from ..protocol.clock import to_seconds
from ..protocol.columns import Identified
from ..protocol.ids import INDEX_MASK
from ..protocol.replies import DeliveryTable
from ..protocol.saved import Restore
from .timeline_builder import events_since

# Hosts hand out indices densely, so one far beyond the rows so far is a lie that would cost memory.
_SPARE_INDICES = 1 << 17
# A turn with no step in it, such as a paused game's sends, still ends.
_LONGEST_TURN = 1 << 14


@dataclass(slots=True)
class Turn:
    """A step and all that came before the next. Only then are its responders' answers known."""

    exchanges: list[tuple[object, object]] = field(default_factory=list)
    """Commands with their replies."""
    events: list[Event] = field(default_factory=list)


class Player:
    """It plays by the rules of the file's time, unless it is told to apply `todays_rules`."""

    def __init__(self, path: Path, *, todays_rules: bool = False) -> None:
        self.steps = 0
        self.is_done = False
        self.is_cut_short = False
        self.mismatch = ""
        """Where the engine first decided otherwise than the recording says, if it has."""
        self.mismatched_step = ""
        """The same with no cause."""
        self.matched_tables = 0
        """How many tables of deliveries came ahead of that."""
        self.watcher: Callable[[object, object, list[Event]], None] | None = None
        """Gets each command with its reply and events, while the engine is as they left it."""
        self.outlines = Outlines()
        """Of the host's walls, as they were last recorded."""
        self.reader = FrameReader(path)
        self._has_old_rules = self.is_from_older_rules and not todays_rules
        self._turn = Turn()
        self._events_seen = 0
        with self.guarded():
            self.engine = self.engine_from(self._read_snapshot())
            state, entities = self.engine.state, self.engine.state.scene.entities
            self.start_time = self.time
            self.newest_ping = int(state.pings.id.max(initial=0))
            tables = [state.pings, state.traces, state.components]
            tables += [entities.anchors, entities.handlers, entities.listeners]
            self._rows_put = sum(table.size for table in tables)

    @property
    def time(self) -> float:
        return to_seconds(self.engine.state.now)

    @property
    def is_from_older_rules(self) -> bool:
        return self.reader.version == 1

    @property
    def notices(self) -> list[str]:
        cut_short = (
            f"{self.reader.path} was cut short, by a crash or a full disk, or is still being "
            f"written. It is read up to its last whole step, at {self.time:.3f} s."
        )
        return [text for text in (cut_short if self.is_cut_short else "", self.mismatch) if text]

    @contextmanager
    def guarded(self) -> Iterator[None]:
        """The core trusts its hosts, so whatever a file's contents make it raise is damage."""
        try:
            with np.errstate(all="ignore"):
                yield
        except (RecordingError, OSError):
            raise
        except UnknownNameError as error:
            raise RecordingError(f"{self.reader.path} {error}; upgrade godot-pings") from None
        except Exception as error:  # noqa: BLE001
            cause = f"{type(error).__name__}: {error}"
            raise self.reader.damaged(f"its contents make no sense ({cause!r:.200})") from None

    def engine_from(self, snapshot: Snapshot) -> Engine:
        """One that keeps history, and has this player's rules."""
        state = restore(snapshot)
        state.configure(replace(state.settings, history=True))
        state.scene.has_old_room_rules = self._has_old_rules
        return Engine(state)

    def fork(self) -> Self:
        """Another player, which goes on from here with an empty history."""
        if self.engine.is_busy:
            raise self.reader.damaged("a frame ends in the middle of a step")
        other = copy.copy(self)
        other.reader, other._turn, other._events_seen = self.reader.fork(), Turn(), 0
        with self.guarded():
            other.engine = self.engine_from(take_snapshot(self.engine.state))
        return other

    def advance(self) -> list[Turn]:
        """Play one frame, and return the turns that it has completed. Call it under `guarded`."""
        entries = self.reader.read()
        if entries is None:
            self.is_done = self.is_cut_short = True
        elif entries and entries[-1][0] == END[0]:
            if not self.reader.is_at_end():
                raise self.reader.damaged("something follows its end")
            self.is_done, entries = True, entries[:-1]
        turns = []
        for name, values, *results in entries or ():
            is_long = len(self._turn.exchanges) > _LONGEST_TURN and not self.engine.is_busy
            command = read_entry(name, values)
            if isinstance(command, c.Step) or is_long:
                turns.append(self._turn)
                self._turn = Turn()
            if isinstance(command, Outlines):
                self.outlines = command
            elif command is not None:
                self._play(command, results[0] if results else None)
        return [*turns, self._turn] if self.is_done else turns

    def _read_snapshot(self) -> Snapshot:
        first = self.reader.read()
        if first is None:
            raise RecordingError(f"{self.reader.path} was cut short before its first step")
        [[name, stored]] = first
        if not isinstance(snapshot := read_entry(name, stored), Snapshot):
            raise self.reader.damaged("it doesn't begin with a snapshot")
        return snapshot

    def _play(self, command: object, recorded: dict[str, Any] | None) -> None:
        if isinstance(command, c.Configure):
            command = replace(command, history=True)
        elif isinstance(command, Identified):
            self._check_indices(command)
        pings = command.ping if isinstance(command, c.Send) else command
        if isinstance(command, Restore):
            self._check_indices(pings := command.pings)
        if isinstance(pings, c.Emit):
            self.newest_ping = int(pings.id.max(initial=self.newest_ping))
        self.steps += isinstance(command, c.Step)
        reply = self.engine.handle(command)
        self._turn.exchanges.append((command, reply))

        table = reply if isinstance(reply, DeliveryTable) else None
        if (table or recorded is not None) and not self.mismatch:
            self._compare(recorded, table)
        events, self._events_seen = events_since(self.engine.state.history, self._events_seen)
        self._turn.events += events
        if self.watcher:
            self.watcher(command, reply, events)

    def _check_indices(self, rows: Identified) -> None:
        if isinstance(rows, c.Emit) or type(rows).__name__.startswith("Put"):
            self._rows_put += rows.size
            if (rows.id & INDEX_MASK).max(initial=0) > self._rows_put + _SPARE_INDICES:
                raise self.reader.damaged(f"an id of {type(rows).__name__} is out of range")

    def _compare(self, recorded: dict[str, Any] | None, table: DeliveryTable | None) -> None:
        if recorded is None or table is None:
            difference: str | None = "the questions that the engine asked"
        else:
            difference = first_difference(recorded, table)
        if not difference:
            self.matched_tables += 1
            return
        where = f"Step {self.steps}, at {self.time:.3f} s, doesn't match the recording"
        self.mismatched_step = where
        self.mismatch = f"{where}, in {difference}. Was it recorded with another version of Pings?"
