"""Planning with walls: it has the host cast rays, as far as the budget goes, and plans by them."""

from collections.abc import Generator
from typing import Any, TypeAlias, TypeVar

from ...protocol.commands import RayHits, RayResults, WallSpans
from ...protocol.ids import INDEX_MASK
from ...protocol.replies import CastRays
from ...protocol.typed import (
    Int,
    flags,
    float32s,
    int32s,
    int64s,
    new_flags,
    new_int32s,
    new_points,
    take_rows,
)
from ..senses.crossings import transmissions_of
from ..tables.pairs import Pairs, Pulses, origins
from ..tables.rays import Rays, pair_keys
from ..tables.scene import Scene
from ..timing.ray_queue import RayQueue, Waiting
from .planner import Plan, Planner

_INDEX_MASK: Int = INDEX_MASK
_NONE, _NO_SPANS = RayResults(), WallSpans()

_Result = TypeVar("_Result")
AsksHost: TypeAlias = Generator[object, Any, _Result]
"""Work that yields each question for the host, is sent the answer, and returns its result."""


def cast_rays(scene: Scene, pulses: Pulses, pairs: Pairs) -> AsksHost[tuple[int, Scene]]:
    """For how many of the pairs the host has cast a ray, and the scene with the results."""
    answer: RayHits | RayResults = (yield _question(scene, pulses, pairs)) if pairs.size else _NONE
    transmissions = transmissions_of(answer, pairs.size)
    spans = answer.spans if isinstance(answer, RayHits) else _NO_SPANS
    keys = pair_keys(take_rows(pulses.id, pairs.pulse), pairs.listener)[: len(transmissions)]
    return len(keys), scene.with_rays(Rays(keys, transmissions, spans))


def plan_through_walls(planner: Planner, queue: RayQueue, max_deliveries: int) -> AsksHost[Plan]:
    """The oldest pairs get the rays, and the others stay in the queue."""
    scene, pulses, before = planner.scene, planner.pulses, queue.waiting
    listeners, pairs = scene.entities.listeners, planner.pairs_for_rays()
    pings, ears = take_rows(pulses.id, pairs.pulse), take_rows(listeners.id, pairs.listener)
    fresh = take_rows(~pulses.carried, pairs.pulse)
    oldest = queue.line_up(pulses.id, Waiting(ping=pings, listener=ears), fresh)
    cast, planner.scene = yield from cast_rays(scene, pulses, pairs.take(oldest))
    queue.drop_first(cast)
    plan = planner.plan(max_deliveries)

    if plan.pulse_count < pulses.size:
        queue.put_back(pulses.id[plan.pulse_count :], before)
    if scene.served:
        ran = pulses.id[: plan.pulse_count] & INDEX_MASK
        scene.served = scene.served.without_pings(ran[~pulses.carried[: plan.pulse_count]])
    if queue.waiting.size:
        # Whoever has the pulse now, by a ray or a forward, must not get it the other way later.
        pings = pulses.id[plan.rows.pulse]
        queue.remove(pair_keys(pings, plan.rows.listener))
        waits = queue.hold_up(pings)
        scene.served = scene.served.adding(pings[waits], listeners.id[plan.rows.listener[waits]])
    return plan


def _question(scene: Scene, pulses: Pulses, pairs: Pairs) -> CastRays:
    starts, ends = origins(pulses, pairs), new_points(pairs.size)
    portals, listeners = new_flags(pairs.size), new_int32s(pairs.size)
    start, end, from_portal = float32s(starts), float32s(ends), flags(portals)
    pulse, listener, hearer = int64s(pairs.pulse), int64s(pairs.listener), int32s(listeners)
    anchor_of, centre = int64s(scene.entities.listeners.anchor), float32s(pulses.position)
    place = float32s(scene.entities.anchors.position)
    for row in range(len(pulse)):
        hearer[row], from_portal[row] = listener[row], False
        for axis in range(3):
            end[3 * row + axis] = place[3 * (anchor_of[listener[row]] & _INDEX_MASK) + axis]
            if start[3 * row + axis] != centre[3 * pulse[row] + axis]:
                from_portal[row] = True
    return CastRays(
        start=starts,
        from_portal=portals,
        end=ends,
        space=take_rows(pulses.space, pairs.pulse),
        mask=take_rows(pulses.wall_mask, pairs.pulse),
        source=take_rows(pulses.source, pairs.pulse),
        listener=listeners,
    )
