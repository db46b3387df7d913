"""Work that may have to ask the host for something, and the questions that it can ask."""

from __future__ import annotations

from collections.abc import Generator
from typing import Any, TypeAlias, TypeVar

import numpy as np

from ...protocol.columns import NO_INTS, Ints
from ...protocol.commands import RayHits, RayResults
from ...protocol.ids import INDEX_MASK
from ...protocol.replies import CastRays, Locate
from ..senses.crossings import transmissions_of
from ..senses.rays import Rays, pair_keys
from ..tables.pairs import Pairs, Pulses, origins
from .audience import Audience
from .scene import Scene

_Result = TypeVar("_Result")
# It yields each question, is sent the command that answers it, and returns its result.
Job: TypeAlias = Generator[object, Any, _Result]


def locate(scene: Scene, audiences: list[Audience], others: list[Ints]) -> Job[None]:
    """Have the host bring the positions of the audiences, and of other anchors, up to date."""
    size = scene.entities.anchors.size
    if len(audiences) == 1 and not others:
        question = audiences[0].question
    else:
        polled = _union([audience.polled for audience in audiences] + others, size)
        question = Locate.of(polled, _union([audience.coned for audience in audiences], size))
    if question:
        yield question


def cast_rays(scene: Scene, pulses: Pulses, pairs: Pairs) -> Job[tuple[Ints, Rays]]:
    """The keys of the pairs that the host has cast a ray for, and the results."""
    answer: RayHits | RayResults = RayResults()
    if pairs.size:
        anchors = scene.entities.listeners.anchor[pairs.listener] & INDEX_MASK
        starts = origins(pulses, pairs)
        answer = yield CastRays(
            start=starts,
            from_portal=(starts != pulses.position[pairs.pulse]).any(axis=1),
            end=scene.entities.anchors.position[anchors],
            space=pulses.space[pairs.pulse],
            mask=pulses.wall_mask[pairs.pulse],
            source=pulses.source[pairs.pulse],
            listener=pairs.listener,
        )
    transmissions, crossings = transmissions_of(answer, pairs.size)
    keys = pair_keys(pulses.id[pairs.pulse], pairs.listener)[: len(transmissions)]
    return keys, Rays(keys, transmissions, crossings)


def _union(parts: list[Ints], size: int) -> Ints:
    parts = [slots for slots in parts if len(slots)]
    if len(parts) > 1:
        wanted = np.zeros(size, bool)
        for slots in parts:
            wanted[slots] = True
        parts = [wanted.nonzero()[0]]
    return parts[0] if parts else NO_INTS
