"""The results as Markdown, and their places in the manual."""

import os
import platform
import re
from importlib.metadata import version
from pathlib import Path

from benchmarks.chart import chart
from benchmarks.model import BenchmarkError, Result
from pings_py.cli.godot import find_godot, godot_version

PAGE = Path(__file__).resolve().parents[1] / "docs/performance.md"

_HEADINGS = ("Case", "Ours", "Rival", "Ratio", "Target")
_ALIGNMENT = ("---", "---", "---", "--:", "---")
_SECTIONS = ("hardware", "chart", "table")


def table(results: list[Result]) -> str:
    """A case and our figure are left blank where they are those of the line above."""
    lines: list[tuple[str, ...]] = [_HEADINGS, _ALIGNMENT]
    above = ("", "")
    for title, ours, *rest in map(_cells, results):
        lines.append(
            ("" if title == above[0] else title, "" if (title, ours) == above else ours, *rest)
        )
        above = (title, ours)
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def hardware() -> str:
    cpu_info = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.+)", cpu_info.read_text()) if cpu_info.exists() else None
    processor = model[1] if model else platform.processor()
    return (
        f"Measured on {processor} ({platform.machine()}, {os.cpu_count()} logical cores), "
        f"{platform.system()}, Godot {godot_version(find_godot())}, "
        f"Python {platform.python_version()}, numpy {version('numpy')}, scipy {version('scipy')}."
    )


def check_markers(page: Path) -> None:
    text = page.read_text(encoding="utf-8")
    for name in _SECTIONS:
        if not _section(name).search(text):
            raise BenchmarkError(f"{page} needs the lines <!-- {name} --> and <!-- /{name} -->")


def write(page: Path, results: list[Result], measured_on: str) -> None:
    """Replace what lies between the page's markers, and put the chart beside it."""
    check_markers(page)
    image = page.with_suffix(".svg")
    picture = f"![Each ratio in the table, against its target]({image.name})"
    text = page.read_text(encoding="utf-8")
    for name, content in zip(_SECTIONS, (measured_on, picture, table(results)), strict=True):
        before, after = _section(name).split(text, maxsplit=1)
        text = f"{before}<!-- {name} -->\n\n{content}\n\n<!-- /{name} -->{after}"
    image.write_text(chart(results), encoding="utf-8", newline="\n")
    page.write_text(text, encoding="utf-8", newline="\n")


def _section(name: str) -> re.Pattern[str]:
    return re.compile(f"<!-- {name} -->.*?<!-- /{name} -->", re.DOTALL)


def _cells(result: Result) -> tuple[str, ...]:
    row = result.row
    target = "" if row.at_most is None else f"≤ {row.at_most:.3g}"
    return (
        result.title,
        f"{row.ours.name}: {row.measure.text(result.ours)}",
        f"{row.rival.name}: {row.measure.text(result.rival)}",
        f"{result.ratio:#.3g}",
        f"{target}, **missed**" if result.is_met is False else target,
    )
