"""What memories hold of each source: an awareness that rises and decays, until it lapses."""

import numpy as np

from ...protocol.clock import TICKS_PER_SECOND, spans_to_ticks
from ...protocol.columns import Floats, Ints
from ...protocol.commands import Perceive, PutTraces, ReviseTraces
from ...protocol.ids import INDEX_MASK
from ...protocol.replies import Recollection
from ...protocol.saved import SavedTraces
from ..tables.table import Table

# Ten gains of 0.1 add up to just under 1, and should reach a threshold of 1.
_ROUNDING = 1e-9


class Traces(PutTraces, SavedTraces, Table):
    def perceive(self, rows: Perceive, now: int) -> None:
        rows = rows.keep(self.holds(rows.id))
        indices = rows.id & INDEX_MASK
        self.peak[indices] = self._awareness(indices, now)
        self.sensed_at[indices] = now
        self.revised_after[indices] = 0
        np.add.at(self.peak, indices, self.gain[indices] * rows.attenuation)
        self.peak[indices] = np.minimum(self.peak[indices], 1)

    def revise(self, rows: ReviseTraces, now: int) -> None:
        rows = rows.keep(self.holds(rows.id))
        indices = rows.id & INDEX_MASK
        self.peak[indices] = self._awareness(indices, now)
        self.revised_after[indices] = now - self.sensed_at[indices]
        given = ~np.isnan(rows.awareness)
        self.peak[indices[given]] = rows.awareness[given]
        given = rows.is_noticed >= 0
        self.was_noticed[indices[given]] = rows.is_noticed[given]

    def recollect(self, now: int) -> Recollection:
        indices = self.indices_by_age()
        aware = self.peak[indices] + _ROUNDING >= self.threshold[indices]
        noticed = aware & ~self.was_noticed[indices]
        self.was_noticed[indices[noticed]] = True
        return Recollection(
            id=self.id[indices],
            awareness=self._awareness(indices, now),
            noticed=noticed,
            lapsed=now - self.sensed_at[indices] >= spans_to_ticks(self.span[indices]),
        )

    def _awareness(self, indices: Ints, now: int) -> Floats:
        silence = (now - self.sensed_at[indices] - self.revised_after[indices]) / TICKS_PER_SECOND
        awareness: Floats = np.maximum(self.peak[indices] - self.decay[indices] * silence, 0)
        return awareness
