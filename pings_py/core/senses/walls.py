"""Walls, which stop or muffle an occluded ping by what the host's rays have met."""

import math

import numpy as np

from ...protocol.columns import Bools, Floats
from ...protocol.ids import INDEX_MASK
from ...protocol.replies import CastRays, Explanation
from ...protocol.typed import flags, float64s, int64s, native, new_flags
from ..tables.pairs import Pairs, Pulses, origins
from ..tables.rays import pair_key
from ..tables.scene import Scene
from .casting import Volley, crossings_in_maps
from .crossings import crossings_on
from .gate import Case, Gate, Stage, decimal, not_delivered

_MOST_WALLS = 4


class ThroughWalls(Gate):
    """Also adds what the walls let through. A pair whose ray is yet to be cast doesn't pass."""

    reason, stage, fields = "wall", Stage.RAY, ("occluded",)

    def passes(self, scene: Scene, pulses: Pulses, pairs: Pairs) -> Bools | None:
        if scene.rays is None:
            return None
        walled, carried = need_rays(pulses, pairs), pulses.peek("carried")
        needs_ray, is_carried, ids = flags(walled), flags(carried), int64s(pulses.id)
        pulse, listener = int64s(pairs.pulse), int64s(pairs.listener)
        through, passed = float64s(scene.rays.transmissions), new_flags(pairs.size)
        transmission, passes = float64s(pairs.transmission), flags(passed)
        settled = pairs.peek("is_settled")
        is_settled = flags(settled)
        for row in range(len(pulse)):
            if needs_ray[row]:
                ray = scene.rays.index.row_of(pair_key(ids[pulse[row]], listener[row]))
                transmission[row] *= through[ray] if ray >= 0 else 0.0
            elif is_carried[pulse[row]] and not is_settled[row]:
                transmission[row] = 0.0
            passes[row] = transmission[row] > 0
        return passed

    def explain(self, case: Case, pairs: Pairs) -> Explanation:
        if not had_ray(case):
            return not_delivered(
                "ray_budget",
                f"{case.who} was waiting on the ray budget for {case.what}, "
                "or on colliders that had only just been added.",
            )
        volley, row = _volley_of(case, case.listener)
        if volley and (explanation := volley.explain(case, row)):
            return explanation
        walls = walls_on(case, case.listener, origins(case.pulse, pairs)[0])
        solid = [f" It was {wall}." for wall, share in walls if not share]
        text = f"A wall blocked {case.what} on its way to {case.who}.{''.join(solid[:1])}"
        return self.stopped(text, margin=0.0)


@native
def need_rays(pulses: Pulses, pairs: Pairs) -> Bools:
    """Walls stop neither broadcasts nor what goes to a global listener."""
    placed, globals_, walled = pulses.peek("placed"), pairs.peek("is_global"), new_flags(pairs.size)
    is_occluded, is_placed, is_global = flags(pulses.occluded), flags(placed), flags(globals_)
    settled, pulse, needs_ray = pairs.peek("is_settled"), int64s(pairs.pulse), flags(walled)
    is_settled = flags(settled)
    for row in range(len(pulse)):
        is_exempt = is_global[row] or is_settled[row]
        needs_ray[row] = is_occluded[pulse[row]] and is_placed[pulse[row]] and not is_exempt
    return walled


def had_ray(case: Case) -> bool:
    rays = case.scene.rays
    return bool(rays and rays.of(case.pulse.id, np.array([case.listener], np.int64))[0] >= 0)


def describe_way(case: Case, row: Pairs) -> str:
    """A sentence to add, if one row's pulse came through portals or walls."""
    head = int(row.head[0])
    volley, own_row = _volley_of(case, head)
    if volley:
        return volley.describe(case._replace(listener=head), own_row)
    walls = walls_on(case, head, row.origin[0] if row.has("origin") else None)
    parts = [f"{wall}, which lets {decimal(share)} pass" for wall, share in walls[:_MOST_WALLS]]
    if len(walls) > _MOST_WALLS:
        parts.append(f"{len(walls) - _MOST_WALLS} more")
    if row.has("origin") and (row.origin[0] != case.pulse.position[0]).any():
        share = float(row.transmission[0]) / math.prod(share for _, share in walls)
        last = case.point(row.origin[0], head)
        parts.insert(0, f"portals, the last at {last}, which let {decimal(share)} pass")
    return f" It came through {'; '.join(parts)}." if parts else ""


def _volley_of(case: Case, listener: int) -> tuple[Volley | None, int]:
    """The pair's volley and its row there, unless it is a plain pair or has had no rays."""
    rays, senses = case.scene.rays, case.scene.entities.types.peek("sense")
    if not (rays and (found := rays.volleys.get(senses[case.pulse.type[0] & INDEX_MASK]))):
        return None, -1
    [row] = rays.of(case.pulse.id, np.array([listener], np.int64))
    return (found[0], int(row) - found[1]) if row >= 0 else (None, -1)


def walls_on(case: Case, listener: int, origin: Floats | None = None) -> list[tuple[str, float]]:
    """The walls on the way to a listener, each with the point hit, and their transmissions."""
    if not (rays := case.scene.rays):
        return []
    [ray] = rays.of(case.pulse.id, np.array([listener], np.int64))
    crossed = crossings_on(rays.spans, int(ray))
    points = (case.point(point, listener) for point in crossed.point)
    places = (f"{name} at {point}" for name, point in zip(crossed.name, points, strict=True))
    walls = list(zip(places, crossed.transmission.tolist(), strict=True))
    if ray >= 0:
        walls += _in_the_core(case, listener, case.pulse.position[0] if origin is None else origin)
    return walls


def _in_the_core(case: Case, listener: int, start: Floats) -> list[tuple[str, float]]:
    entities, pulse = case.scene.entities, case.pulse
    end = entities.anchors.position[entities.listeners.anchor[listener] & INDEX_MASK]
    ray = CastRays(
        start=[start],
        end=[end],
        space=pulse.read("space"),
        sense=entities.types.read("sense")[pulse.type & INDEX_MASK],
        from_portal=[(start != pulse.position[0]).any()],
    )
    return [
        (f"{what} at {case.point(start + (end - start) * along, listener)}", share)
        for along, what, share in crossings_in_maps(case.scene, ray)
    ]
