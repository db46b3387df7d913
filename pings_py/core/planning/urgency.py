"""Under a ray budget: how much faster than others a pair moves up the queue."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from ...protocol.columns import Floats, Ints
from ...protocol.saved import PLAIN_URGENCY
from ..senses.sight.bodies import sights_among
from ..senses.sight.views import Views
from ..tables.pairs import Pairs, Pulses
from ..tables.scene import Scene
from ..timing.ray_queue import Waiting

Awareness: TypeAlias = Callable[[Ints, Ints], Floats]
"""From listeners' indices and sources' ids to what minds there make of those sources, 0 to 1."""


def rank(
    waiting: Waiting, scene: Scene, pulses: Pulses, pairs: Pairs, awareness: Awareness | None
) -> None:
    """Give the pairs their urgency: 1 for a sight at the edge of the view, and at most 8.

    Any other ping counts as near, since it may not come again. With no sights and no minds all are
    alike, and so go oldest first.
    """
    if (sights := sights_among(scene, pulses)) is not None:
        views: Views = scene.cached(Views)
        rows = sights[pairs.pulse]
        reach = np.maximum(views.reach[pairs.listener[rows]], np.finfo(np.float64).tiny)
        way_out = np.minimum(np.sqrt(pairs.distance_squared[rows]), reach) / reach
        waiting.urgency[rows] -= (PLAIN_URGENCY - 1) * way_out
    if awareness:
        aware = awareness(pairs.listener, pulses.read("source")[pairs.pulse])
        waiting.urgency += PLAIN_URGENCY * aware
