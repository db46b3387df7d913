"""The printed table, and the manual's page and chart."""

import shutil
from dataclasses import replace
from xml.etree import ElementTree

import pytest

from benchmarks import page, report
from benchmarks.model import MEMORY, TAIL, Case, Contender, Result, Row
from benchmarks.workload import Workload

OURS = Contender("Pings", "world", Workload(1, 1))
HASH, BUS = replace(OURS, name="<hash>"), replace(OURS, name="bus")
ROWS = [Row(OURS, HASH, 1.25), Row(OURS, BUS, 0.5), Row(OURS, HASH, 1.1, TAIL)]
DUEL = Case("duel", "A duel", ROWS, steps=1)


@pytest.fixture
def copy(tmp_path):
    return shutil.copyfile(page.PAGE, tmp_path / "performance.md")


def results(case, *ours):
    return [Result(case, row, figure, 2) for row, figure in zip(case.rows, ours, strict=True)]


def written(copy, found):
    page.write(copy, found, "An abacus.")
    return " ".join(copy.read_text(encoding="utf-8").split())


def test_writing_replaces_the_figures_and_keeps_the_method(copy):
    method = copy.read_text(encoding="utf-8").partition("<!-- /origin -->")[2]
    page.write(copy, results(DUEL, 1, 1, 1), "A slide rule.")
    released = replace(DUEL, name="duel-release", host="release")

    text = written(copy, results(DUEL, 3, 1, 2) + results(released, 2, 1, 2))

    assert "| A duel | <hash> | 1.25 | **1.50**, missed (3 ms) | **1.00** (2 ms) |" in text
    assert text.count("A duel") == 1
    assert "An abacus." in text
    assert "A slide rule." not in text
    assert method
    assert copy.read_text(encoding="utf-8").endswith(method)
    assert "against <hash>" in ElementTree.parse(copy.with_suffix(".svg")).getroot().itertext()


def test_the_other_rows_are_summed_up_by_their_worst_and_a_miss_is_named(copy):
    queue = Case("queue", "A queue", [Row(OURS, HASH, 3), Row(OURS, BUS, 1)], 1, topic="a backlog")

    text = written(copy, results(DUEL, 1, 1.2, 2) + results(queue, 4, 1.8))

    assert "4 more ratios that have targets, and 3 are met" in text
    assert "other rivals 0.60 (0.5), the slowest steps 1.00 (1.1), a backlog 0.90 (1)." in text
    assert "- Missed in `duel`, against bus: 0.60 (0.5)" in text
    assert "A queue" not in text


def test_a_row_with_no_target_gives_what_pings_adds(copy):
    case = Case("launch", "A game", [Row(OURS, HASH, measure=MEMORY)], steps=1)

    assert "| A game: memory | <hash> | | +38 MB (40 MB) | |" in written(copy, results(case, 40))


def test_a_case_and_our_time_stand_once_above_their_rivals():
    assert report.table(results(DUEL, 3, 3, 2)).splitlines()[2:4] == [
        "| A duel | Pings: 3 ms | <hash>: 2 ms | 1.50 | ≤ 1.25, **missed** |",
        "|  |  | bus: 2 ms | 1.50 | ≤ 0.5, **missed** |",
    ]
