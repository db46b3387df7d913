"""The results as the manual gives them: a short table, a chart, and the other rows summed up."""

import re
import textwrap
from collections import defaultdict
from pathlib import Path

from benchmarks.chart import chart
from benchmarks.godot_project import ROOT
from benchmarks.model import TAIL, BenchmarkError, Result
from benchmarks.report import markdown

PAGE = ROOT / "docs/performance.md"

_SECTIONS = ("results", "origin")
_HEADINGS = ("Case", "Rival", "Target", "Editor", "Release build")
_ALIGNMENT = ("---", "---", "--:", "--:", "--:")
_LINE_WIDTH = 100


def check_markers(page: Path) -> None:
    text = page.read_text(encoding="utf-8")
    for name in _SECTIONS:
        if not _section(name).search(text):
            raise BenchmarkError(f"{page} needs the lines <!-- {name} --> and <!-- /{name} -->")


def write(page: Path, results: list[Result], origin: str) -> None:
    """Replace what lies between the page's markers, and put the chart beside it."""
    check_markers(page)
    image = page.with_suffix(".svg")
    lines = _lines([result for result in results if not _topic(result)])
    parts = [
        markdown([_HEADINGS, _ALIGNMENT, *map(_cells, lines)]),
        f"![Each ratio in the table, against its target]({image.name})",
        _summary([result for result in results if _topic(result) and result.row.at_most]),
    ]
    text = page.read_text(encoding="utf-8")
    for name, content in zip(_SECTIONS, ("\n\n".join(parts), _wrapped(origin)), strict=True):
        before, after = _section(name).split(text, maxsplit=1)
        text = f"{before}<!-- {name} -->\n\n{content}\n\n<!-- /{name} -->{after}"
    with_targets = [line for line in lines if line[0].row.at_most]
    image.write_text(chart(with_targets), encoding="utf-8", newline="\n")
    page.write_text(text, encoding="utf-8", newline="\n")


def _section(name: str) -> re.Pattern[str]:
    return re.compile(f"<!-- {name} -->.*?<!-- /{name} -->", re.DOTALL)


def _topic(result: Result) -> str:
    """The heading under which a row is summed up, or nothing for a row of the table."""
    case, row = result.case, result.row
    if row.measure is TAIL:
        return "the slowest steps"
    return case.topic or ("" if row.rival is case.rows[0].rival else "other rivals")


def _lines(results: list[Result]) -> list[list[Result]]:
    """Each row, with its twin in a release build if it has one."""
    lines = defaultdict(list)
    for result in results:
        lines[result.title].append(result)
    return list(lines.values())


def _cells(line: list[Result]) -> list[str]:
    row = line[0].row
    figures = [*map(_figure, line), ""]
    return [line[0].title, row.rival.name, f"{row.at_most or ''}", *figures[:2]]


def _figure(result: Result) -> str:
    text = result.row.measure.text
    if result.row.at_most is None:
        return f"+{text(result.ours - result.rival)} ({text(result.ours)})"
    missed = "" if result.is_met else ", missed"
    return f"**{result.short_ratio}**{missed} ({text(result.ours)})"


def _summary(results: list[Result]) -> str:
    def share_of_target(result: Result) -> float:
        return result.ratio / (result.row.at_most or 1)

    def against_target(result: Result) -> str:
        return f"{result.short_ratio} ({result.row.at_most:.3g})"

    topics = defaultdict(list)
    for result in results:
        topics[_topic(result)].append(result)
    worst = (max(each, key=share_of_target) for each in topics.values())
    missed = [
        f"- Missed in `{each.case.name}`, against {each.row.rival.name}: {against_target(each)}"
        for each in results
        if not each.is_met
    ]
    verdict = f"{len(results) - len(missed)} are met" if missed else "all are met"
    text = (
        f"The command prints {len(results)} more ratios that have targets, and {verdict}. "
        "The worst of each kind, in either build, with its target: "
        f"{', '.join(f'{_topic(each)} {against_target(each)}' for each in worst)}."
    )
    return "\n".join([_wrapped(text), *([""] if missed else []), *missed])


def _wrapped(text: str) -> str:
    return textwrap.fill(text, _LINE_WIDTH, break_on_hyphens=False)
