"""A level's heat maps and its route as one web page that needs nothing else."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ...api.listener import Listener
from ...pages.assembly import assemble
from ...protocol.constants import HEAT_COLOURS
from ..drawing.bands import band_names, bands_of
from ..drawing.plan import Floats, Floor, Guard, Plan, marks_of
from ..heat.heat_map import HeatMap
from ..routes.route import Route
from .picking import end_of
from .study import Series, Study

_SCRIPTS = ("model.js", "map.js", "main.js")
_POSES_A_SECOND, _MOST_POSES = 10, 1500


def render_page(study: Study, series: Sequence[Series], route: Route | None, verdict: str) -> str:
    """All the maps have the same places."""
    name, maps = study.level.name, [heat for each in series for heat in each.maps]
    plan = Plan(study.parts, Floor.of(maps[0]), 0.0, maps, route)
    points, end = plan.flat(plan.floor.positions), study.seconds(route)
    thief = end_of(study.thief.name) if study.thief.value else "Thief"
    times = np.linspace(0, end, min(math.ceil(end * _POSES_A_SECOND) + 1, _MOST_POSES))
    # Row by row, so that the page can join cells.
    order = np.lexsort((points[:, 0], points[:, 1], plan.storeys))
    data = {
        "name": name,
        "picks": study.picks,
        "verdict": verdict,
        "unit": plan.unit,
        "cell": round(plan.floor.cell, 3),
        "colours": HEAT_COLOURS,
        "bounds": _rounded(plan.bounds()),
        "places": {
            "x": _rounded(points[order, 0]),
            "y": _rounded(points[order, 1]),
            "storey": plan.storeys[order].tolist(),
        },
        "series": [_series(each, order, plan) for each in series],
        "storeys": [_storey(plan, each, route) for each in range(len(plan.heights))],
        "fixtures": [
            {"kind": each.kind, **_place(plan, each.position, plan.storey_under(each.position))}
            for each in plan.fixtures
            if not each.is_carried
        ],
        "times": _rounded(times),
        "guards": [_guard(plan, each, times, route) for each in plan.guards],
        "route": route and _route(plan, route, thief),
    }
    return assemble(__package__, title=f"Pings lab: {name}", data=data, scripts=_SCRIPTS)


def _series(series: Series, order: NDArray[np.intp], plan: Plan) -> dict[str, Any]:
    guards = {path: guard.name for guard in plan.guards for path in guard.listeners}
    first = series.maps[0]
    return {
        "title": series.title,
        "isSight": first.kind == "sight",
        "caption": first.caption,
        "bands": band_names(first),
        "times": _rounded([heat.times[0] for heat in series.maps]),
        "maps": [_map(heat, order, guards) for heat in series.maps],
    }


def _map(heat: HeatMap, order: NDArray[np.intp], guards: Mapping[str, str]) -> dict[str, Any]:
    """A digit for the band of each place. Only those above 0 have a value and a guard."""
    bands = bands_of(heat)[order]
    sensed = order[bands > 0]
    return {
        "bands": "".join(map(str, bands.tolist())),
        "values": [float(f"{each:.3g}") for each in heat.values[sensed].tolist()],
        "who": heat.who[sensed].tolist(),
        "names": [guards.get(path, path) for path in heat.names],
    }


def _storey(plan: Plan, storey: int, route: Route | None) -> dict[str, Any]:
    walls, see_through = plan.walls_on(storey)
    doors = [door for door in plan.doors if door.storey == storey]
    outlines: dict[str, Iterable[Floats]] = {
        "walls": walls,
        "seeThrough": see_through,
        "shutDoors": [door.corners for door in doors if not door.is_open],
        "openDoors": [door.corners for door in doors if door.is_open],
        "patrols": plan.patrols_on(storey),
        "route": plan.route_on(storey, route) if route else (),
    }
    flat = {kind: [_rounded(each.ravel()) for each in own] for kind, own in outlines.items()}
    return {"name": plan.storey_name(storey), **flat}


def _guard(plan: Plan, guard: Guard, times: ArrayLike, route: Route | None) -> dict[str, Any]:
    awareness = route.awareness.get(guard.path) if route else None
    return {
        "name": guard.name,
        "stages": list(guard.stages.items()),
        "heads": [_head(plan, head, times) for head in guard.heads],
        "awareness": None if awareness is None else _rounded(awareness, 4),
    }


def _head(plan: Plan, head: Listener, times: ArrayLike) -> dict[str, Any]:
    positions, facings = plan.patrols.track(head, times if plan.round_of(head) else 0)
    view = plan.view_of(head)
    return {
        "points": _rounded(plan.flat(positions)),
        "storeys": plan.storey_under(positions).tolist(),
        "headings": view and _rounded(np.unwrap(plan.heading_of(facings))),
        "view": view,
    }


def _route(plan: Plan, route: Route, thief: str) -> dict[str, Any]:
    moment = route.noticed or route.closest
    return {
        "thief": thief,
        "isUnseen": route.is_unseen,
        "times": _rounded(route.times),
        "points": _rounded(plan.flat(route.positions)),
        "storeys": plan.storey_at(route.positions).tolist(),
        "playedTimes": _rounded(route.played_times),
        "moment": moment and {"time": round(moment.time, 3)},
        "marks": [
            {"kind": kind, "text": text, **_place(plan, point, plan.storey_at(point))}
            for kind, point, text in marks_of(route)
        ],
    }


def _place(plan: Plan, point: ArrayLike, storey: NDArray[np.int64]) -> dict[str, Any]:
    return {"point": _rounded(plan.flat(point)), "storey": int(storey)}


def _rounded(values: ArrayLike, digits: int = 3) -> Any:
    return np.asarray(values, np.float64).round(digits).tolist()
