"""The lamps, and the textures of those in 2D."""

import numpy as np

from ...protocol.columns import Floats
from ...protocol.ids import INDEX_MASK
from ...protocol.lights import PutGlows, PutLights, StirLights
from .table import JournaledTable, Table


class Lights(PutLights, JournaledTable):
    def stir(self, rows: StirLights) -> None:
        for name in ("energy", "position", "facing"):
            self.amend(rows.id, getattr(self, name), rows.read(name))


class Glows(PutGlows, Table):
    def cells_of(self, glow: int) -> Floats:
        """The brightest channel of each, from 0 to 1. A glow that is gone has none."""
        index = glow & INDEX_MASK
        is_here = index < self.size and self.id[index] == glow
        channels = np.asarray(self.cells[index] if is_here else (), np.uint8).reshape(-1, 3)
        brightness: Floats = channels.max(axis=1) / 255
        return brightness
