"""Planning with walls: it has the host cast rays, as far as the budget goes, and plans by them."""

from collections.abc import Generator
from typing import Any, TypeAlias, TypeVar

from ...protocol.columns import wrap
from ...protocol.commands import RayHits, RayResults, WallSpans
from ...protocol.ids import INDEX_MASK
from ...protocol.replies import CastRays
from ...protocol.typed import (
    Int,
    flags,
    float32s,
    int32s,
    int64s,
    native,
    new_flags,
    new_int32s,
    new_int64s,
    new_points,
    take_rows,
)
from ..senses.crossings import transmissions_of
from ..tables.pairs import Pairs, Pulses, origins
from ..tables.rays import Rays, pair_key, pair_keys
from ..tables.scene import Scene
from ..timing.ray_queue import RayQueue, Waiting
from .planner import Plan, Planner

_INDEX_MASK: Int = INDEX_MASK
_NONE, _NO_SPANS = RayResults(), WallSpans()

_Result = TypeVar("_Result")
AsksHost: TypeAlias = Generator[object, Any, _Result]
"""Work that yields each question for the host, is sent the answer, and returns its result."""


def cast_rays(planner: Planner, pairs: Pairs) -> AsksHost[int]:
    """Gives the planner the results. Returns for how many of the pairs the host has cast a ray."""
    answer = (yield _question(planner.scene, planner.pulses, pairs)) if pairs.size else _NONE
    return _take_answer(planner, pairs, answer)


def plan_through_walls(planner: Planner, queue: RayQueue, max_deliveries: int) -> AsksHost[Plan]:
    """The oldest pairs get the rays, and the others stay in the queue."""
    scene, pulses, before = planner.scene, planner.pulses, queue.waiting
    listeners = scene.entities.listeners
    pairs: Pairs = planner.pairs_for_rays()
    if before.size or 0 <= queue.budget < pairs.size:
        fresh = take_rows(~pulses.carried, pairs.pulse)
        oldest = queue.line_up(pulses.id, _as_waiting(scene, pulses, pairs), fresh)
        queue.drop_first((yield from cast_rays(planner, pairs.take(oldest))))
    elif (cast := (yield from cast_rays(planner, pairs))) < pairs.size:
        queue.waiting = _as_waiting(scene, pulses, pairs)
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


@native
def _as_waiting(scene: Scene, pulses: Pulses, pairs: Pairs) -> Waiting:
    ears = take_rows(scene.entities.listeners.id, pairs.listener)
    return Waiting(ping=take_rows(pulses.id, pairs.pulse), listener=ears)


@native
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
    columns = {
        "start": starts,
        "from_portal": portals,
        "end": ends,
        "space": take_rows(pulses.peek("space"), pairs.pulse),
        "mask": take_rows(pulses.peek("wall_mask"), pairs.pulse),
        "source": take_rows(pulses.peek("source"), pairs.pulse),
        "listener": listeners,
    }
    question: CastRays = wrap(CastRays, pairs.size, columns)
    return question


@native
def _take_answer(planner: Planner, pairs: Pairs, answer: RayHits | RayResults) -> Int:
    transmissions = transmissions_of(answer, pairs.size)
    keys = new_int64s(len(transmissions))
    key, ids = int64s(keys), int64s(planner.pulses.id)
    pulse, listener = int64s(pairs.pulse), int64s(pairs.listener)
    for row in range(len(key)):
        key[row] = pair_key(ids[pulse[row]], listener[row])
    spans = answer.spans if isinstance(answer, RayHits) else _NO_SPANS
    planner.scene = planner.scene.with_rays(Rays(keys, transmissions, spans))
    return len(key)
