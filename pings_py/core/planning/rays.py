"""Planning with walls: it has the host cast rays, as far as the budget goes, and plans by them."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...protocol.columns import NO_INTS, Floats, Ints, indices_where, wrap
from ...protocol.commands import WallSpans
from ...protocol.constants import NO_BUDGET
from ...protocol.enums import RaySense
from ...protocol.ids import INDEX_MASK
from ...protocol.replies import CastRays
from ...protocol.typed import (
    Bool,
    Int,
    flags,
    float32s,
    float64s,
    int32s,
    int64s,
    native,
    new_flags,
    new_int32s,
    new_int64s,
    new_points,
    take_rows,
)
from ..senses.casting import AsksHost, Volley, cast
from ..senses.scent.sniffing import aim_at_marks
from ..senses.sight.sighting import aim_at_bodies
from ..tables.pairs import Pairs, Pulses, origins
from ..tables.rays import Rays, pair_key, pair_keys
from ..tables.scene import Scene
from ..timing.ray_queue import RayQueue, Waiting
from .planner import Plan, Planner
from .urgency import Awareness, rank

__all__ = ["AsksHost", "cast_rays", "plan_through_walls"]

_INDEX_MASK: Int = INDEX_MASK
_NO_RAYS = Rays(NO_INTS, np.empty(0, np.float64), WallSpans(), {})

AIMS: dict[int, Callable[[Scene, Pulses, Pairs], AsksHost[Volley]]] = {
    RaySense.SIGHT: aim_at_bodies,
    RaySense.SCENT: aim_at_marks,
}
"""How the pairs of each sense get their rays. A plain pair has one, from the pulse's origin."""


def cast_rays(planner: Planner, pairs: Pairs, budget: int = NO_BUDGET) -> AsksHost[Rays]:
    """Gives the planner the results, for as many of the first pairs as the budget has rays for."""
    scene, pulses = planner.scene, planner.pulses
    if not pairs.size:
        rays = _NO_RAYS
    elif scene.entities.types.has("sense") or pulses.has("goes_round") or 0 <= budget < pairs.size:
        rays = yield from _cast_volleys(scene, pulses, pairs, budget)
    else:  # A game with plain pings alone doesn't pay for sorting rays by sense.
        through, spans = yield from cast(scene, _question(scene, pulses, pairs))
        if len(through) < pairs.size:
            through = np.append(through, np.full(pairs.size - len(through), np.nan))
        rays = Rays(_keys_of(pulses, pairs), through, spans, {})
    planner.scene = scene.with_rays(rays)
    return rays


def _cast_volleys(scene: Scene, pulses: Pulses, pairs: Pairs, budget: int) -> AsksHost[Rays]:
    parts, has_meshes = [], scene.entities.meshes.has("polygons")
    for sense, rows, own in _by_sense(scene, pulses, pairs):
        aim = AIMS.get(sense)
        volley = (yield from aim(scene, pulses, own)) if aim else _Straight(scene, pulses, own)
        if not aim and own.size and pulses.has("goes_round") and has_meshes:
            from ..senses.paths.meshes.footholds import with_footholds

            volley = with_footholds(scene, pulses, own, volley)
        parts.append((sense, rows, own, volley))
    rays = CastRays.join([volley.rays for _, _, _, volley in parts])
    asked: Ints = np.arange(rays.size, dtype=np.int64)
    if 0 <= budget < rays.size:
        needed_by = np.concatenate([rows[volley.needed_by] for _, rows, _, volley in parts])
        # The first pair that needs any ray gets all of its own, or it could wait for ever.
        served = max(np.sort(needed_by)[budget], needed_by.min() + 1)
        asked = indices_where(needed_by < served)
    results = yield from cast(scene, rays if len(asked) == rays.size else rays.take(asked))

    through, asked_as = results.through, asked
    if len(through) < rays.size:
        through, asked_as = np.full(rays.size, np.nan), np.full(rays.size, -1, np.int64)
        asked = asked[: len(results.through)]
        through[asked], asked_as[asked] = results.through, np.arange(len(asked), dtype=np.int64)
    keys, shares, volleys, first_ray, first_pair = [], [], {}, 0, 0
    for sense, _, own, volley in parts:
        last_ray = first_ray + volley.rays.size
        volley.asked_as = asked_as[first_ray:last_ray]
        shares.append(volley.shares(through[first_ray:last_ray]))
        keys.append(_keys_of(pulses, own))
        if type(volley) is not _Straight:
            volleys[sense] = volley, first_pair
        first_ray, first_pair = last_ray, first_pair + own.size
    return Rays(_joined(keys), _joined(shares), results.spans, volleys)


def plan_through_walls(
    planner: Planner, queue: RayQueue, max_deliveries: int, awareness: Awareness | None = None
) -> AsksHost[Plan]:
    """The pairs at the front of the queue get the rays, and the others stay in it."""
    scene, pulses, before = planner.scene, planner.pulses, queue.waiting
    listeners = scene.entities.listeners
    pairs: Pairs = planner.pairs_for_rays()
    may_not_fit = queue.budget != NO_BUDGET and (
        queue.budget < pairs.size
        or scene.entities.types.has("sense")
        or scene.entities.meshes.has("polygons")
    )
    if before.size or may_not_fit:
        fresh = take_rows(~pulses.carried, pairs.pulse)
        wanted = _as_waiting(scene, pulses, pairs)
        rank(wanted, scene, pulses, pairs, awareness)
        in_front = pairs.take(queue.line_up(pulses.id, wanted, fresh))
        queue.drop_served((yield from cast_rays(planner, in_front, queue.budget)))
    elif _has_nan((rays := (yield from cast_rays(planner, pairs))).transmissions):
        queue.waiting = _as_waiting(scene, pulses, pairs)
        queue.drop_served(rays)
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
        queue.end_step()
    return plan


class _Straight(Volley):
    def __init__(self, scene: Scene, pulses: Pulses, pairs: Pairs) -> None:
        self.rays = _question(scene, pulses, pairs)
        self.needed_by = np.arange(pairs.size, dtype=np.int64)

    def shares(self, through: Floats) -> Floats:
        return through


@native
def _keys_of(pulses: Pulses, pairs: Pairs) -> Ints:
    keys = new_int64s(pairs.size)
    key, ids = int64s(keys), int64s(pulses.id)
    pulse, listener = int64s(pairs.pulse), int64s(pairs.listener)
    for row in range(len(key)):
        key[row] = pair_key(ids[pulse[row]], listener[row])
    return keys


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
def _by_sense(scene: Scene, pulses: Pulses, pairs: Pairs) -> list[tuple[int, Ints, Pairs]]:
    """Each sense that has pairs, the plain one first, with their rows and those pairs."""
    types = scene.entities.types
    if not (pairs.size and types.has("sense")):
        return [(RaySense.PLAIN, np.arange(pairs.size, dtype=np.int64), pairs)]
    of_pulse = take_rows(types.sense, pulses.type & INDEX_MASK)
    senses, parts = take_rows(of_pulse, pairs.pulse), []
    for sense in sorted(set(of_pulse.tolist())):
        if len(rows := indices_where(senses == sense)):
            own = pairs if len(rows) == pairs.size else pairs.take(rows)
            parts.append((sense, rows, own))
    return parts


@native
def _joined(parts: list[NDArray[Any]]) -> NDArray[Any]:
    return parts[0] if len(parts) == 1 else np.concatenate(parts)


@native
def _has_nan(shares: Floats) -> Bool:
    share = float64s(shares)
    total = 0.0
    for row in range(len(share)):
        total += share[row]
    return not total >= 0
