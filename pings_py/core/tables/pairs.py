"""The rows that planning works on."""

from typing import Any

import numpy as np

from ...protocol.columns import Bools, Columns, Floats, Ints, Objects, column
from ...protocol.commands import Emit
from ...protocol.replies import NO_LINK
from ...protocol.typed import native, take_rows


class Pulses(Emit):
    """Pings as they are at a pulse. `count` is how many pulses each has had before."""

    count: Ints = column(np.int64)
    dice: Ints = column(np.int64)
    """What a loaded ping rolls with. Otherwise 0, and it rolls with its serial number."""
    carried: Bools = column(bool, False)
    """Whether this is an earlier pulse, here only for the pairs that still wait for a ray."""
    answered: Bools = column(bool, False)
    """Whether a responder has answered an earlier pulse."""
    watchers: Objects = column(object, ())
    """Of a sight: the sorted ids of the eyes that got its last pulse."""
    trail: Objects = column(object, ())
    """Of a scent: x, y, z and the time of each mark."""


class Probes(Pulses):
    """One ping at many places, for a heat map. A body's points are offsets from the pulse."""

    def reversible(self, scene: Any, pairs: "Pairs", wanted: Bools) -> Ints:
        """By listener, those of the wanted rows whose ways may be looked for from their ears."""
        raise NotImplementedError


class Pairs(Columns):
    """A pulse and a listener, each by index. Later stages add the later columns."""

    pulse: Ints = column(np.int64)
    listener: Ints = column(np.int64)
    is_global: Bools = column(bool, False)
    is_foreign: Bools = column(bool, False)
    distance_squared: Floats = column(np.float64)
    reach: Floats = column(np.float64)
    attenuation: Floats = column(np.float64, 1.0)
    transmission: Floats = column(np.float64, 1.0)
    noise: Floats = column(np.float64)
    origin: Floats = column(np.float32, width=3)
    is_settled: Bools = column(bool, False)
    """Of a sound: whether it needs no ray, or has had it."""
    head: Ints = column(np.int64)
    link: Ints = column(np.int64, NO_LINK)
    handler: Ints = column(np.int32)


@native
def origins(pulses: Pulses, pairs: Pairs) -> Floats:
    """Where each pair's pulse seems to come from: its last corner or portal, or its centre."""
    return pairs.origin if pairs.has("origin") else take_rows(pulses.position, pairs.pulse)
