"""What memories hold of each source: an awareness that rises and decays, until it lapses."""

from __future__ import annotations

import numpy as np

from ...protocol.clock import TICKS_PER_SECOND, spans_to_ticks
from ...protocol.columns import Bools, Floats, Ints, column
from ...protocol.commands import Perceive, PutTraces, ReviseTraces
from ...protocol.ids import INDEX_MASK
from ...protocol.replies import Recollection
from ..tables.table import Table

# Ten gains of 0.1 add up to just under 1, and should reach a threshold of 1.
_ROUNDING = 1e-9


class Traces(PutTraces, Table):
    peak: Floats = column(np.float64)
    """The awareness at the last pulse or revision. It decays from there."""
    sensed_at: Ints = column(np.int64)
    revised_after: Ints = column(np.int64)
    """The time from `sensed_at` to the last revision, if there was one since."""
    was_noticed: Bools = column(bool, False)

    def perceive(self, rows: Perceive, now: int) -> None:
        rows = rows.keep(self.holds(rows.id))
        slots = rows.id & INDEX_MASK
        self.peak[slots] = self._awareness(slots, now)
        self.sensed_at[slots] = now
        self.revised_after[slots] = 0
        np.add.at(self.peak, slots, self.gain[slots] * rows.attenuation)
        self.peak[slots] = np.minimum(self.peak[slots], 1)

    def revise(self, rows: ReviseTraces, now: int) -> None:
        rows = rows.keep(self.holds(rows.id))
        slots = rows.id & INDEX_MASK
        self.peak[slots] = self._awareness(slots, now)
        self.revised_after[slots] = now - self.sensed_at[slots]
        given = ~np.isnan(rows.awareness)
        self.peak[slots[given]] = rows.awareness[given]
        given = rows.is_noticed >= 0
        self.was_noticed[slots[given]] = rows.is_noticed[given]

    def recollect(self, now: int) -> Recollection:
        slots = self.indices_by_age()
        aware = self.peak[slots] + _ROUNDING >= self.threshold[slots]
        noticed = aware & ~self.was_noticed[slots]
        self.was_noticed[slots[noticed]] = True
        return Recollection(
            id=self.id[slots],
            awareness=self._awareness(slots, now),
            noticed=noticed,
            lapsed=now - self.sensed_at[slots] >= spans_to_ticks(self.span[slots]),
        )

    def _awareness(self, slots: Ints, now: int) -> Floats:
        silence = (now - self.sensed_at[slots] - self.revised_after[slots]) / TICKS_PER_SECOND
        awareness: Floats = np.maximum(self.peak[slots] - self.decay[slots] * silence, 0)
        return awareness
