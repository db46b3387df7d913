"""Writes a recording: a snapshot, then each command with what it delivered."""

import contextlib
import os
from dataclasses import replace
from pathlib import Path

import numpy as np

from ...core.engine import Engine
from ...core.state.snapshot import take_snapshot
from ...protocol import commands as c
from ...protocol.columns import as_int64s
from ...protocol.lights import AskLight, LightsRead
from ...protocol.minds import SearchFor
from ...protocol.pictures import AskHeat, AskPlaces, AskSurvey
from ...protocol.replies import DeliveryTable
from ..colliders.rows import Outlines
from .entries import END, is_question, write_entry, write_results
from .frames import FrameReader, FrameWriter

# A game that only sends, or is paused, has no step to end a frame.
_FULL_FRAME_BYTES = 1 << 16
# Of outlines: at one time, and in all.
_MOST_LINES, _LINES_A_RECORDING = 50_000, 250_000
_ANSWERS = (c.RayResults, c.RayHits, LightsRead)
_CAST_RAYS = (c.Step, SearchFor, c.AskPreview, AskLight, AskPlaces, AskSurvey, AskHeat)


class Recorder:
    """Once it has started it never raises: if the disk fills up, it warns and stops."""

    def __init__(self, path: str | os.PathLike[str], engine: Engine) -> None:
        self.path = Path(path)
        self.failure = ""
        """Why it stopped early, if it did."""
        self._engine = engine
        self._step_table: int | None = None
        self._in_preview = False
        self._outlines, self._lines_left = Outlines(), _LINES_A_RECORDING
        self._game_wants_history = engine.state.settings.history

        if engine.is_busy:
            raise ValueError("a snapshot can't be taken while the core waits for an answer")
        snapshot = take_snapshot(engine.state)
        snapshot.settings = replace(snapshot.settings, history=True)
        first = write_entry(snapshot)
        self._writer = FrameWriter(self.path)
        try:
            self._writer.add(first)
            self._writer.end_frame()
        except BaseException:
            self._writer.close()
            raise
        # Hosts only report what responders answered while history is on.
        self._set_history(True)

    def saw(self, command: object, reply: object) -> None:
        if self.failure:
            return
        if isinstance(command, c.Configure):
            self._game_wants_history = command.history
            self._set_history(True)
            command = self._engine.state.settings
        if not self._is_only_a_question(command):
            self._write(command, reply)

    @property
    def takes_outlines(self) -> bool:
        return self._lines_left > 0 and not self.failure

    def add_outlines(self, outlines: Outlines) -> None:
        """The walls from now on, for pictures. Of too many lines it keeps the longest."""
        # The engine's own rows say where its doors are at each moment.
        doors = set(self._engine.state.scene.entities.doors.read("name"))
        if doors:
            names = ("/".join(path.split("/")[-2:]) for path in outlines.name)
            outlines = outlines.keep(np.array([name not in doors for name in names], bool))
        if outlines.size > _MOST_LINES:
            lengths = ((outlines.end - outlines.start) ** 2).sum(axis=1)
            outlines = outlines.take(as_int64s(np.argsort(-lengths, kind="stable"))[:_MOST_LINES])
        before, self._outlines = self._outlines, outlines
        is_same = (
            np.array_equal(before.read(name), outlines.read(name)) for name in Outlines.declared
        )
        if self.takes_outlines and not all(is_same):
            self._lines_left -= outlines.size
            self._write(outlines, None)

    def close(self) -> None:
        if self.failure:
            return
        try:
            self._writer.add(END)
            self._writer.end_frame()
            self._writer.close()
            self._set_history(self._game_wants_history)
        except (OSError, ValueError) as error:
            self._give_up(error)

    def _is_only_a_question(self, command: object) -> bool:
        """A preview's rays are forgotten with it, but the positions that it asks for stay."""
        is_asking = is_question(type(command))
        is_its_ray = self._in_preview and isinstance(command, _ANSWERS)
        if isinstance(command, _CAST_RAYS):
            self._in_preview = is_asking
        return is_asking or is_its_ray

    def _write(self, command: object, reply: object) -> None:
        try:
            self._add(command, reply)
        except (OSError, ValueError) as error:
            self._give_up(error)

    def _add(self, command: object, reply: object) -> None:
        entry = write_entry(command)
        ends_step = False
        if isinstance(reply, DeliveryTable):
            entry.append(write_results(reply))
            if ends_step := not isinstance(command, c.Send):
                self._step_table = reply.number
        elif isinstance(command, c.Report):
            ends_step = self._step_table in command.table.tolist()
        self._writer.add(entry)
        is_full = self._writer.frame_bytes > _FULL_FRAME_BYTES
        if ends_step or (is_full and not self._engine.is_busy):
            self._writer.end_frame()

    def _give_up(self, error: Exception) -> None:
        cause = error.strerror if isinstance(error, OSError) else error
        self.failure = f"The recording to {self.path} has stopped: {cause}."
        self._engine.state.warnings.append(self.failure)
        with contextlib.suppress(OSError):
            self._writer.close()
        self._set_history(self._game_wants_history)

    def _set_history(self, is_on: bool) -> None:
        self._engine.handle(replace(self._engine.state.settings, history=is_on))


def copy_whole(path: Path, to: Path) -> None:
    """Copy a recording as far as it has been written, and give the copy an end."""
    reader, partial = FrameReader(path), to.with_name(to.name + ".part")
    try:
        with contextlib.closing(FrameWriter(partial, reader.version)) as writer:
            for entries in iter(reader.read, None):
                for entry in entries:
                    if entry != END:
                        writer.add(entry)
                writer.end_frame()
            writer.add(END)
            writer.end_frame()
        partial.replace(to)
    finally:
        partial.unlink(missing_ok=True)
