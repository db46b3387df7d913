"""The table as an SVG: a bar for each ratio, a line at the rival's cost, a tick at each target."""

from html import escape

from benchmarks.model import Result

_WIDTH, _TOP, _LINE, _BAR = 860, 68, 36, 12
_AXIS_START, _AXIS_END, _MOST = 370, 800, 2.5
_TICKS = (0, 0.5, 1, 1.5, 2, 2.5)
# It has its own background, since a page's theme needn't be the browser's.
_STYLE = """<style>
text { font: 12px sans-serif; fill: #1f2328 }
.title { font-size: 15px } .paper { fill: #fff } .grid { fill: #e4e7eb } .mark { fill: #1f2328 }
.faint { fill: #656d76 } .editor { fill: #2b7bba } .release { fill: #8fc1e8 }
.python { fill: #3f9b6d } .missed { fill: #c93c00; font-weight: bold }
@media (prefers-color-scheme: dark) {
text, .mark { fill: #e6edf3 } .paper { fill: #0d1117 } .grid { fill: #272d35 }
.faint { fill: #8d96a0 } .missed { fill: #ff8f5e }
}
</style>"""
_LEGEND = {"editor": "editor", "release": "release build", "python": "Python alone"}


def chart(lines: list[list[Result]]) -> str:
    """Each line is a row, with its twin in a release build if it has one."""
    height = _TOP + _LINE * len(lines) + 12
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {height}">',
        _STYLE,
        _box(0, 0, _WIDTH, height, "paper"),
        *_legend(),
        *_axis(height),
    ]
    for index, line in enumerate(lines):
        parts += _line(line, _TOP + _LINE * (index + 0.5))
    return "\n".join([*parts, "</svg>\n"])


def _line(line: list[Result], middle: float) -> list[str]:
    case, row = line[0].case, line[0].row
    parts = [
        _text(16, middle - 2, case.title),
        _text(16, middle + 12, f"against {row.rival.name}", "faint"),
    ]
    target = _x(row.at_most or 0)
    for index, result in enumerate(line):
        top, end = middle + _BAR * (index - len(line) / 2), _x(result.ratio)
        parts.append(_box(_x(0), top, max(end - _x(0), 1), _BAR - 1, result.case.host))
        verdict = "met" if result.is_met else "missed"
        parts.append(_text(_AXIS_START - 6, top + 10, result.short_ratio, verdict, "end"))
    return [*parts, _box(target - 1, middle - _BAR - 2, 2, 2 * _BAR + 3, "mark")]


def _legend() -> list[str]:
    parts = [_text(16, 28, "Our time over the rival's: shorter is better", "title")]
    x = _AXIS_START
    for host, label in _LEGEND.items():
        parts += [_box(x, 18, _BAR, _BAR, host), _text(x + 17, 28, label)]
        x += 36 + 6 * len(label)
    parts += [_box(x, 16, 2, 16, "mark"), _text(x + 8, 28, "target")]
    return [*parts, _text(x + 62, 28, "missed", "missed")]


def _axis(height: int) -> list[str]:
    parts = []
    for ratio in _TICKS:
        colour, label = ("faint", "1: the rival") if ratio == 1 else ("grid", f"{ratio:g}")
        parts.append(_box(_x(ratio) - 0.5, _TOP - 4, 1, height - _TOP - 4, colour))
        parts.append(_text(_x(ratio), _TOP - 10, label, "faint", "middle"))
    return parts


def _x(ratio: float) -> float:
    """A ratio beyond the axis runs off the edge."""
    return _AXIS_START + ratio / _MOST * (_AXIS_END - _AXIS_START)


def _box(x: float, y: float, width: float, height: float, style: str) -> str:
    return f'<rect x="{x:.1f}" y="{y:g}" width="{width:.1f}" height="{height}" class="{style}"/>'


def _text(x: float, y: float, content: str, style: str = "", anchor: str = "start") -> str:
    attributes = f'x="{x:.1f}" y="{y:g}" class="{style}" text-anchor="{anchor}"'
    return f"<text {attributes}>{escape(content)}</text>"
