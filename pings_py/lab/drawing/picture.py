"""A plan as a PNG, drawn by matplotlib: a panel for each storey, a title and a legend."""

import io
import math
import textwrap
import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib import style
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from ...protocol.checks import Point
from ...protocol.constants import HEAT_COLOURS
from ..heat.heat_map import HeatMap
from ..routes.route import Route
from .bands import band_names, bands_of
from .panel import DIM, GROUND, TEXT, Panel, legend_entry
from .plan import Plan

_DPI = 100
# In pixels.
_WIDTH_OF_ONE, _WIDTH_OF_SEVERAL, _MOST_HEIGHT = 1100, 760, 900
_LEAST_SIDE, _GAP, _SCALE_STRIP = 160, 64, 22
_MOST_COLUMNS = 3
_STYLE: dict[Any, Any] = {
    # A name with two dollar signs in it is no formula.
    "text.parse_math": False,
    "text.color": TEXT,
    "font.size": 10,
    "figure.facecolor": GROUND,
    "axes.facecolor": GROUND,
    "axes.edgecolor": HEAT_COLOURS[0],
    "axes.formatter.useoffset": False,
    "xtick.color": DIM,
    "ytick.color": DIM,
    "xtick.labelsize": 8,
    "ytick.labelsize": 8,
    "legend.frameon": False,
}


def png_of(
    plan: Plan, heat: HeatMap | None, route: Route | None, marks: Mapping[str, Point], title: str
) -> bytes:
    with style.context(["default", _STYLE]), warnings.catch_warnings():
        # A letter that the font lacks is drawn as a box.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        file = io.BytesIO()
        figure = figure_of(plan, heat, route, marks, title)
        figure.savefig(file, format="png", bbox_inches="tight", metadata={"Software": None})
    return file.getvalue()


def figure_of(
    plan: Plan, heat: HeatMap | None, route: Route | None, marks: Mapping[str, Point], title: str
) -> Figure:
    figure, panels = _lay_out(plan, plan.bounds([*marks.values()]))
    bands = bands_of(heat) if heat else np.zeros(len(plan.storeys), np.int64)
    for panel in panels:
        panel.draw_level(bands)
        for text, point in marks.items():
            panel.draw_mark("mark", point, text)
        if route:
            panel.draw_route(route)
        panel.draw_guards()
        panel.finish()
    _add_title(figure, title, is_above_names=len(panels) > 1)
    _add_legends(figure, heat, [kind for panel in panels for kind in panel.kinds])
    return figure


def _lay_out(plan: Plan, bounds: Any) -> tuple[Figure, list[Panel]]:
    count, size = len(plan.heights), bounds[1] - bounds[0]
    columns = min(count, _MOST_COLUMNS if count != 4 else 2)
    rows = math.ceil(count / columns)
    scale = min(
        (_WIDTH_OF_ONE if count == 1 else _WIDTH_OF_SEVERAL) / size[0], _MOST_HEIGHT / size[1]
    )
    panel = np.maximum(size * scale, _LEAST_SIDE)
    bounds = bounds.mean(axis=0) + np.outer([-0.5, 0.5], panel / scale)
    panel[1] += _SCALE_STRIP
    bounds[1, 1] += _SCALE_STRIP / scale
    whole = (panel + _GAP) * (columns, rows) - _GAP
    figure = Figure(tuple(whole / _DPI), _DPI)
    FigureCanvasAgg(figure)
    panels = []
    for storey in range(count):
        corner = (panel + _GAP) * (storey % columns, rows - 1 - storey // columns)
        axes = figure.add_axes((*corner / whole, *panel / whole))
        if count > 1:
            axes.set_title(plan.storey_name(storey), loc="left", fontsize=10)
        panels.append(Panel(axes, plan, storey, bounds))
    return figure, panels


def _add_title(figure: Figure, title: str, *, is_above_names: bool) -> None:
    letters = max(int(figure.bbox.width / 9.5), 60)
    text = textwrap.fill(title, letters, max_lines=4, placeholder=" …")
    top = 1 + (36 if is_above_names else 12) / figure.bbox.height
    figure.text(0, top, text, fontsize=13, va="bottom")


def _add_legends(figure: Figure, heat: HeatMap | None, kinds: list[str]) -> None:
    rows: list[tuple[str | None, list[Any]]] = []
    if heat:
        bands = zip(HEAT_COLOURS, band_names(heat), strict=True)
        rows.append((heat.caption, [Patch(color=colour, label=name) for colour, name in bands]))
    if kinds:
        rows.append((None, [legend_entry(kind) for kind in dict.fromkeys(kinds)]))
    top = -24.0
    for title, entries in rows:
        legend = figure.legend(
            handles=entries,
            title=title,
            alignment="left",
            loc="upper left",
            bbox_to_anchor=(0, top / figure.bbox.height),
            borderaxespad=0,
            ncols=max(int(figure.bbox.width / 150), 6),
            columnspacing=1.6,
        )
        top -= legend.get_window_extent().height
