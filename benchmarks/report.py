"""Every row of the results, as the Markdown table that the command prints."""

from collections.abc import Iterable

from benchmarks.model import Result

_HEADINGS = ("Case", "Ours", "Rival", "Ratio", "Target")
_ALIGNMENT = ("---", "---", "---", "--:", "---")


def table(results: list[Result]) -> str:
    """A case and our figure are left blank where they are those of the line above."""
    lines: list[tuple[str, ...]] = [_HEADINGS, _ALIGNMENT]
    above = ("", "")
    for title, ours, *rest in map(_cells, results):
        lines.append(
            ("" if title == above[0] else title, "" if (title, ours) == above else ours, *rest)
        )
        above = (title, ours)
    return markdown(lines)


def markdown(lines: Iterable[Iterable[str]]) -> str:
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def _cells(result: Result) -> tuple[str, ...]:
    row = result.row
    target = "" if row.at_most is None else f"≤ {row.at_most:.3g}"
    return (
        f"Release build, {result.title}" if result.case.host == "release" else result.title,
        f"{row.ours.name}: {row.measure.text(result.ours)}",
        f"{row.rival.name}: {row.measure.text(result.rival)}",
        f"{result.ratio:#.3g}",
        f"{target}, **missed**" if result.is_met is False else target,
    )
