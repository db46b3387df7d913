"""Planning with walls: it has the host cast rays, as far as the budget goes, and plans by them."""

from collections.abc import Generator
from dataclasses import replace
from typing import Any, TypeAlias, TypeVar

import numpy as np

from ...protocol.columns import Ints
from ...protocol.commands import RayHits, RayResults, WallSpans
from ...protocol.ids import INDEX_BITS, INDEX_MASK
from ...protocol.replies import CastRays
from ..senses.crossings import transmissions_of
from ..tables.pairs import Pairs, Pulses, origins
from ..tables.rays import Rays, pair_keys
from ..tables.scene import Scene
from ..timing.ray_queue import RayQueue, Waiting
from .planner import Plan, Planner

_Result = TypeVar("_Result")
AsksHost: TypeAlias = Generator[object, Any, _Result]
"""Work that yields each question for the host, is sent the answer, and returns its result."""


def cast_rays(scene: Scene, pulses: Pulses, pairs: Pairs) -> AsksHost[tuple[Ints, Scene]]:
    """The keys of the pairs that the host has cast a ray for, and the scene with the results."""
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
    transmissions = transmissions_of(answer, pairs.size)
    spans = answer.spans if isinstance(answer, RayHits) else WallSpans()
    keys = pair_keys(pulses.id[pairs.pulse], pairs.listener)[: len(transmissions)]
    return keys, replace(scene, rays=Rays(keys, transmissions, spans))


def plan_through_walls(
    scene: Scene, queue: RayQueue, pulses: Pulses, max_deliveries: int
) -> AsksHost[tuple[Scene, Plan]]:
    """The oldest pairs get the rays, and the others stay in the queue."""
    listeners = scene.entities.listeners
    occluded, before = pulses.keep(pulses.occluded), queue.waiting
    pairs = Planner(scene, occluded).pairs_for_rays() if occluded.size else Pairs(pulse=[])
    wanted = Waiting(ping=occluded.id[pairs.pulse], listener=listeners.id[pairs.listener])
    oldest = queue.line_up(occluded.id, wanted, ~occluded.carried[pairs.pulse])
    keys, walled = yield from cast_rays(scene, occluded, pairs.take(oldest))
    plan = Planner(walled, pulses).plan(max_deliveries)

    if plan.pulse_count < pulses.size:
        queue.put_back(pulses.id[plan.pulse_count :], before)
    ran = pulses.id[: plan.pulse_count] & INDEX_MASK
    scene.served = scene.served.without_pings(ran[~pulses.carried[: plan.pulse_count]])
    queue.remove(keys[np.isin(keys >> INDEX_BITS, ran)])
    if queue.waiting.size:
        # Whoever has the pulse now, by a ray or a forward, must not get it the other way later.
        pings = pulses.id[plan.rows.pulse]
        queue.remove(pair_keys(pings, plan.rows.listener))
        waits = queue.hold_up(pings)
        scene.served = scene.served.adding(pings[waits], listeners.id[plan.rows.listener[waits]])
    return walled, plan
