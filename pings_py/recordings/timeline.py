"""What happened, as five tables. The debugger, `pings history` and its page all read these."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, Self

import numpy as np

from ..protocol.columns import Bools, Columns, Floats, Ints, Objects, as_int64s, column
from ..protocol.enums import Outcome
from ..protocol.ids import NO_ID


class Rows(Columns):
    time: Floats = column(np.float64)


class ListenerRows(Rows):
    """Each row replaces what is known of its listener. `placed` is whether its position is."""

    id: Ints = column(np.int64)
    name: Objects = column(object, "")
    position: Floats = column(np.float32, width=3)
    placed: Bools = column(bool, True)
    radius: Floats = column(np.float32)
    is_2d: Bools = column(bool, False)
    enabled: Bools = column(bool, True)
    gone: Bools = column(bool, False)


class PingRows(Rows):
    """`cause` is the ping whose responder emitted this one."""

    id: Ints = column(np.int64)
    type: Objects = column(object, "")
    category: Objects = column(object, "")
    source: Objects = column(object, "")
    payload: Objects = column(object, ())
    cause: Ints = column(np.int64, NO_ID)
    position: Floats = column(np.float32, width=3)
    radius: Floats = column(np.float32)
    placed: Bools = column(bool, True)
    is_2d: Bools = column(bool, False)


class PulseRows(Rows):
    """`table` is the number of the delivery table that the pulse was in."""

    ping: Ints = column(np.int64)
    table: Ints = column(np.int64)
    position: Floats = column(np.float32, width=3)
    radius: Floats = column(np.float32)
    sent: Bools = column(bool, False)


class DeliveryRows(Rows):
    """`position` and `placed` are the listener's. An `outcome` is an Outcome, or 0 for NONE."""

    ping: Ints = column(np.int64)
    table: Ints = column(np.int64)
    listener: Ints = column(np.int64)
    listener_name: Objects = column(object, "")
    responder: Objects = column(object, "")
    position: Floats = column(np.float32, width=3)
    placed: Bools = column(bool, True)
    distance: Floats = column(np.float64)
    attenuation: Floats = column(np.float64)
    threshold: Floats = column(np.float64)
    outcome: Ints = column(np.int32)
    effect: Objects = column(object, "")
    """What a mind made of it, in a few words. Empty for any other responder."""
    origin: Floats = column(np.float32, width=3)
    """Where it seemed to come from: its last corner, a scent's mark, or the pulse's own place."""

    def were_called(self) -> Bools:
        called: Bools = self.outcome < Outcome.SKIPPED_DISABLED
        return called


class EndingRows(Rows):
    ping: Ints = column(np.int64)
    why: Ints = column(np.int32)


@dataclass(slots=True)
class Timeline:
    listeners: ListenerRows = field(default_factory=ListenerRows)
    pings: PingRows = field(default_factory=PingRows)
    pulses: PulseRows = field(default_factory=PulseRows)
    deliveries: DeliveryRows = field(default_factory=DeliveryRows)
    endings: EndingRows = field(default_factory=EndingRows)

    @classmethod
    def of(cls, parts: Sequence[Rows]) -> Self:
        """Sort rows of all kinds into their tables, in the order given."""
        kinds: list[Any] = [type(empty) for empty in cls()]
        return cls(*(kind.join([each for each in parts if type(each) is kind]) for kind in kinds))

    def __iter__(self) -> Iterator[Rows]:
        return iter(self.tables().values())

    def tables(self) -> dict[str, Rows]:
        return {each.name: getattr(self, each.name) for each in fields(self)}

    def as_plain(self) -> dict[str, dict[str, Any]]:
        """Every column of every table, so that a reader needs no defaults."""
        return {
            name: {column: rows.read(column) for column in rows.declared}
            for name, rows in self.tables().items()
        }

    def what_lasts(self) -> Timeline:
        """The listeners and pings that are still there at its end."""
        from_the_end = as_int64s(np.unique(self.listeners.id[::-1], return_index=True)[1])
        latest = self.listeners.take(self.listeners.size - 1 - from_the_end)
        unended = ~np.isin(self.pings.id, self.endings.ping)
        return Timeline(latest.keep(~latest.gone), self.pings.keep(unended))
