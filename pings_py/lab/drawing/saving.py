"""Checks what `Level.save_picture` is given, and has it drawn."""

import os
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from ...protocol import checks
from ...protocol.checks import Point
from ..heat.asking import places_in
from ..heat.heat_map import HeatMap
from ..patrols import patrols_of
from ..routes.route import Route
from .plan import Floor, Parts, Plan


def save_picture(
    level: Parts,
    path: str | os.PathLike[str],
    heat: HeatMap | None,
    route: Route | None,
    marks: Mapping[str, Point],
    at: float | None,
    title: str | None,
) -> None:
    if not isinstance(path, (str, os.PathLike)):
        raise checks.wrong_type("path", "a file's path", path)
    if (file := Path(path)).suffix.lower() != ".png":
        raise ValueError(f"a picture is a PNG, so its path must end in .png, unlike {str(file)!r}")
    for name, given, kind in (("heat", heat, HeatMap), ("route", route, Route)):
        if not (given is None or isinstance(given, kind)):
            raise checks.wrong_type(name, f"a {kind.__name__}", given)
        if given and given.is_2d != level.subject.is_2d:
            raise ValueError(f"{name} is of another level: one is in 2D and the other in 3D")
    at = _telling_moment(heat, route) if at is None else checks.seconds("at", at)
    title = _title(level, route, at) if title is None else checks.text("title", title)
    try:
        from .picture import png_of
    except ImportError as error:
        raise ImportError(
            f'pictures need matplotlib ({error}); install it with: pip install "godot-pings[lab]"'
        ) from None
    floor = Floor.of(heat) if heat else _bare_floor(level, route)
    plan = Plan(level, floor, at, [heat] if heat else [], route)
    png = png_of(plan, heat, route, marks, title)
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(png)


def _telling_moment(heat: HeatMap | None, route: Route | None) -> float:
    if route and route.noticed:
        return route.noticed.time
    return float(heat.times.min()) if heat else 0.0


def _title(level: Parts, route: Route | None, at: float) -> str:
    is_moving = bool(patrols_of(level.subject.world).walks)
    title = f"{level.name}, with the guards at {at:.1f} s" if is_moving else level.name
    return f"{title}: {'noticed' if route.noticed else 'unseen'}" if route else title


def _bare_floor(level: Parts, route: Route | None) -> Floor:
    world, thief, is_2d, mask, _ = level.subject
    seeds = route.positions[[0, -1]].tolist() if route else ()
    try:
        places = places_in(world, thief, is_2d=is_2d, mask=mask, seeds=seeds)
    except ValueError:  # It has no floor, or too much. The rest can still be drawn.
        return Floor(np.empty((0, 3), np.float32), np.empty(0, np.int32), 0.0, 0.0)
    return Floor(places.position, places.storey, places.cell, places.lift)
