"""The results as an SVG: a bar from 1 to each ratio on a log axis, and a tick at its target."""

import math
from html import escape
from itertools import groupby

from benchmarks.model import Result

_WIDTH, _TOP, _LINE = 860, 64, 20
_AXIS_START, _AXIS_END = 400, 780
_LEAST, _MOST = 0.01, 30.0
_STYLE = 'font-family="sans-serif" font-size="12" fill="#24292f"'
_COLOURS = {True: "#2b7bba", False: "#d9541e", None: "#9aa3ad"}
_LEGEND = {True: "target met", False: "target missed", None: "no target"}


def chart(results: list[Result]) -> str:
    rows = []
    y = _TOP
    for title, group in groupby(results, lambda result: result.case.title):
        y += _LINE + 6
        rows.append(_text(16, y, title, 'font-weight="bold"'))
        for result in group:
            y += _LINE
            rows += _row(result, y)
    height = y + _LINE
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {height}" {_STYLE}>',
            f'<rect width="{_WIDTH}" height="{height}" fill="#fff"/>',
            *_legend(),
            *_axis(height),
            *rows,
            "</svg>\n",
        ]
    )


def _row(result: Result, y: int) -> list[str]:
    row = result.row
    label = f"{row.ours.name} vs {row.rival.name}"
    if row.measure.title:
        label += f" ({row.measure.title})"
    left, right = sorted((_x(1), _x(result.ratio)))
    parts = [
        _text(28, y, label),
        _box(left, y - 10, max(right - left, 1), 12, _COLOURS[result.is_met]),
        _text(_WIDTH - 16, y, f"{result.ratio:#.3g}", 'text-anchor="end"'),
    ]
    if row.at_most is not None:
        parts.append(_box(_x(row.at_most) - 1, y - 12, 2, 16, "#24292f"))
    return parts


def _legend() -> list[str]:
    parts = [_text(16, 28, "Our cost over the rival's: left of 1 is cheaper", 'font-size="15"')]
    x = _AXIS_START
    for verdict, label in _LEGEND.items():
        parts += [_box(x, 18, 12, 12, _COLOURS[verdict]), _text(x + 17, 28, label)]
        x += 40 + 7 * len(label)
    return [*parts, _box(x, 16, 2, 16, "#24292f"), _text(x + 8, 28, "target")]


def _axis(height: int) -> list[str]:
    parts = []
    for ratio in (0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30):
        colour = "#8c959f" if ratio == 1 else "#e4e7eb"
        parts.append(_box(_x(ratio) - 0.5, _TOP + 6, 1, height - _TOP - 16, colour))
        parts.append(_text(_x(ratio), _TOP, f"{ratio:g}", 'text-anchor="middle"'))
    return parts


def _x(ratio: float) -> float:
    share = math.log(min(max(ratio, _LEAST), _MOST) / _LEAST, _MOST / _LEAST)
    return _AXIS_START + share * (_AXIS_END - _AXIS_START)


def _box(x: float, y: float, width: float, height: float, colour: str) -> str:
    return f'<rect x="{x:.1f}" y="{y}" width="{width:.1f}" height="{height}" fill="{colour}"/>'


def _text(x: float, y: float, content: str, attributes: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y}" {attributes}>{escape(content)}</text>'
