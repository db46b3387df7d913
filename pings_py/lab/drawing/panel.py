"""One storey of a picture."""

import math
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.lines import Line2D
from matplotlib.patches import Wedge
from matplotlib.patheffects import withStroke
from numpy.typing import ArrayLike, NDArray

from ...api.listener import Listener
from ...protocol.constants import HEAT_COLOURS
from ..routes.route import Route
from .labels import Box, find_room
from .plan import Floats, Plan, marks_of

GROUND, TEXT, DIM = "#10141b", "#f2f5fa", "#93a0b4"
_ROUTE = "#4fe3ff"
_ARROW = np.array([(2.0, 0), (-1, 1), (-0.4, 0), (-1, -1), (2.0, 0)])

# Kinds differ in shape or in dashes, and not in colour alone. The keys are the legend's words.
_LINES: dict[str, dict[str, Any]] = {
    "wall": {"color": "#b4bfd2", "linewidth": 1.5, "capstyle": "round"},
    "see-through": {"color": "#7fc4e8", "linewidth": 1.2, "linestyle": (0, (1, 1.2))},
    "shut door": {"color": "#e0b070", "linewidth": 3, "capstyle": "round"},
    "open door": {"color": "#e0b070", "linewidth": 1},
    "patrol": {"color": TEXT, "linewidth": 1.1, "linestyle": (0, (4, 3))},
    "route": {"color": _ROUTE, "linewidth": 2.4},
}
_SYMBOLS: dict[str, dict[str, Any]] = {
    "lamp": {"marker": "*", "markersize": 14, "color": "#fff6c8"},
    "dark lamp": {"marker": "*", "markersize": 12, "color": "#6c7890"},
    "noise": {"marker": "h", "markersize": 10, "color": "#8c9cff"},
    "ears": {"marker": "o", "markersize": 10, "color": TEXT},
    "guard": {"marker": _ARROW, "markersize": 19, "color": TEXT},
    "wait": {"marker": "s", "markersize": 7, "color": _ROUTE},
    "stop": {"marker": "D", "markersize": 9, "color": _ROUTE},
    "noticed": {"marker": "X", "markersize": 15, "color": "#ff5d52"},
    "mark": {"marker": "P", "markersize": 12, "color": "#7dffa8"},
}
_LABEL_BACK = {"facecolor": GROUND, "alpha": 0.8, "linewidth": 0, "boxstyle": "round,pad=0.15"}
_SQUARE = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) / 2
_SYMBOL_PIXELS, _NEAR_PIXELS = 7, 16
_LONGEST_LABEL, _MOST_LABELS = 64, 150


class _Label(NamedTuple):
    text: str
    point: Floats
    colour: str
    is_minor: bool = False


class Panel:
    """Labels that are drawn earlier get room first, but for minor ones."""

    def __init__(self, axes: Axes, plan: Plan, storey: int, bounds: Floats) -> None:
        self.kinds: list[str] = []
        """Those that it has drawn, for the legend."""
        self._axes, self._plan, self._storey = axes, plan, storey
        self._labels: list[_Label] = []
        self._taken: list[Box] = []
        axes.set(xlim=bounds[:, 0], ylim=bounds[::-1, 1], autoscale_on=False)

    def draw_level(self, bands: NDArray[np.int64]) -> None:
        plan, is_here = self._plan, self._plan.storeys == self._storey
        squares = plan.flat(plan.floor.positions[is_here])[:, None] + _SQUARE * plan.floor.cell
        colours = np.array(HEAT_COLOURS)[bands[is_here]].tolist()
        # Smoothed edges would show as seams.
        cells = PolyCollection(squares, facecolors=colours, linewidths=0, antialiaseds=False)
        self._axes.add_collection(cells)
        for kind, lines in zip(("wall", "see-through"), plan.walls_on(self._storey), strict=True):
            self._draw_lines(kind, lines)
        for door in plan.doors:
            if door.storey == self._storey:
                sides = np.stack([door.corners, np.roll(door.corners, 1, axis=0)], axis=1)
                self._draw_lines("open door" if door.is_open else "shut door", sides)
        for fixture in plan.fixtures:
            if plan.storey_under(fixture.position) == self._storey:
                self._draw_symbol(fixture.kind, fixture.position)

    def draw_guards(self) -> None:
        self._draw_lines("patrol", self._plan.patrols_on(self._storey))
        for guard in self._plan.guards:
            heads = [x for x in guard.heads if self._plan.storey_under(x.position) == self._storey]
            for head in heads:
                self._draw_head(head)
            if heads:
                self._labels.append(_Label(guard.name, self._plan.flat(heads[0].position), TEXT))

    def draw_route(self, route: Route) -> None:
        self._draw_lines("route", self._plan.route_on(self._storey, route))
        for mark in marks_of(route):
            self.draw_mark(*mark)

    def draw_mark(self, kind: str, point: ArrayLike, text: str) -> None:
        if self._plan.storey_at(point) == self._storey:
            self._draw_symbol(kind, point)
            colour = _ROUTE if kind in ("wait", "stop") else TEXT
            self._labels.append(_Label(text, self._plan.flat(point), colour, kind == "wait"))

    def finish(self) -> None:
        self._draw_scale()
        (left, bottom), (right, top) = self._axes.bbox.get_points()
        frame = Box((left + right) / 2, (bottom + top) / 2, (right - left) / 2, (top - bottom) / 2)
        for label in sorted(self._labels, key=lambda each: each.is_minor)[:_MOST_LABELS]:
            self._draw_label(label, frame)

    def _draw_lines(self, kind: str, lines: Any) -> None:
        if len(lines):
            look = _LINES[kind]
            order = 3 + list(_LINES).index(kind) / 10
            rim = {"color": GROUND, "linewidth": look["linewidth"] + 1.4, "linestyle": "-"}
            for own in (look | rim, look):
                self._axes.add_collection(LineCollection(lines, zorder=order, **own))
            self.kinds.append(kind)

    def _draw_symbol(self, kind: str, point: ArrayLike, **changes: Any) -> None:
        x, y = self._plan.flat(point)
        order = 4 + list(_SYMBOLS).index(kind) / 10
        self._axes.plot(x, y, markeredgecolor=GROUND, zorder=order, **_SYMBOLS[kind] | changes)
        self._taken.append(Box(*self._pixel((x, y)), _SYMBOL_PIXELS, _SYMBOL_PIXELS))
        if kind not in ("stop", "mark"):
            self.kinds.append(kind)

    def _draw_head(self, head: Listener) -> None:
        if not (view := self._plan.view_of(head)):
            self._draw_symbol("ears", head.position)
            return
        turn = float(self._plan.heading_of(head.facing))
        cos, sin = math.cos(turn), math.sin(turn)
        arrow = _ARROW @ [(cos, -sin), (sin, cos)]
        self._draw_symbol("guard", head.position, marker=arrow)
        (width, reach), (x, y) = view, self._plan.flat(head.position)
        zone = Wedge((x, y), reach, math.degrees(turn) - width / 2, math.degrees(turn) + width / 2)
        zone.set(facecolor=(1, 1, 1, 0.12), edgecolor=(1, 1, 1, 0.5), linewidth=0.7, zorder=2)
        self._axes.add_patch(zone)

    def _draw_scale(self) -> None:
        left, right = self._axes.get_xlim()
        power = 10 ** math.floor(math.log10((right - left) / 6))
        length = max(each * power for each in (1, 2, 5) if each * power <= (right - left) / 6)
        to_level = self._axes.transData.inverted().transform
        x, y = to_level(np.add(self._axes.bbox.p0, (14, 12)))
        self._axes.plot([x, x + length], [y, y], color=TEXT, path_effects=_edge(4), zorder=6)
        text = self._axes.annotate(
            f"{length:g} {self._plan.unit}",
            (x + length, y),
            (5, 0),
            textcoords="offset pixels",
            va="center",
            path_effects=_edge(3),
            zorder=6,
        )
        (start, middle), box = self._pixel((x, y)), text.get_window_extent()
        self._taken.append(Box((start + box.x1) / 2, middle, (box.x1 - start) / 2, box.height / 2))

    def _draw_label(self, label: _Label, frame: Box) -> None:
        words = "".join(each if each.isprintable() else " " for each in label.text)
        words = words if len(words) <= _LONGEST_LABEL else words[: _LONGEST_LABEL - 1] + "…"
        x, y = self._pixel(label.point)
        text = self._axes.text(0, 0, words, color=label.colour, ha="center", va="center")
        text.set(bbox=_LABEL_BACK, zorder=7)
        size = text.get_window_extent()
        box = find_room(Box(x, y, size.width / 2 + 3, size.height / 2 + 2), frame, self._taken)
        if not box:
            text.remove()
            return
        self._taken.append(box)
        to_level = self._axes.transData.inverted().transform
        text.set_position(tuple(to_level(box[:2])))
        nearest = np.clip((x, y), np.subtract(box[:2], box[2:]), np.add(box[:2], box[2:]))
        if math.dist(nearest, (x, y)) > _NEAR_PIXELS:
            leader = np.transpose([label.point, to_level(nearest)])
            self._axes.plot(*leader, color=label.colour, linewidth=0.7, zorder=3.9)

    def _pixel(self, point: ArrayLike) -> tuple[float, float]:
        x, y = self._axes.transData.transform(point)
        return x, y


def legend_entry(kind: str) -> Line2D:
    if kind in _LINES:
        look = {name: value for name, value in _LINES[kind].items() if name != "capstyle"}
        return Line2D([], [], label=kind, **look)
    return Line2D([], [], label=kind, linestyle="", markeredgecolor=GROUND, **_SYMBOLS[kind])


def _edge(width: float) -> list[Any]:
    """A dark rim, by which it shows on every colour of a heat map."""
    return [withStroke(linewidth=width, foreground=GROUND)]
