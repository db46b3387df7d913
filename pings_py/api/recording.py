"""The recording of a `World`, with the outlines of its walls."""

import os

from ..core.engine import Engine
from ..formats.recordings.recorder import Recorder
from ..protocol.clock import to_seconds
from ..protocol.commands import Step
from .boxes import walls_of

# A game that adds a wall in every step doesn't have them all outlined each time.
_SECONDS_APART = 0.5


class WorldRecorder(Recorder):
    def __init__(self, path: str | os.PathLike[str], engine: Engine, occluder: object) -> None:
        super().__init__(path, engine)
        self._walls, self._version, self._due = walls_of(occluder), -1, 0.0
        self._look_at_walls()

    def saw(self, command: object, reply: object) -> None:
        if isinstance(command, Step):
            now = to_seconds(self._engine.state.now)
            if now >= self._due and self._look_at_walls():
                self._due = now + _SECONDS_APART
        super().saw(command, reply)

    def _look_at_walls(self) -> bool:
        """Returns whether they had changed."""
        walls, entities = self._walls, self._engine.state.scene.entities
        if not (walls and walls.version != self._version and self.takes_outlines):
            return False
        self._version = walls.version
        is_2d = entities.tiles.read("is_upright").any() or entities.listeners.read("is_2d").any()
        self.add_outlines(walls.outlines(is_2d=bool(is_2d)))
        return True
