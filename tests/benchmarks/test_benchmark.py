"""The benchmark runs, and its checks bite. Nothing here looks at a time."""

import shutil
from dataclasses import replace
from xml.etree import ElementTree

import pytest

from benchmarks import referee, report
from benchmarks.cases import CASES
from benchmarks.contest import run_case
from benchmarks.in_godot import Game
from benchmarks.model import BenchmarkError, Case, Contender, Record, Result, Row
from benchmarks.workload import Workload
from tests.harness.game import cache_folder
from tests.harness.shared import require_transport


def test_every_case_runs_at_a_tiny_size_and_the_rivals_agree(godot, tmp_path, monkeypatch):
    require_transport("embedded")
    monkeypatch.setenv("XDG_CACHE_HOME", cache_folder())
    for kind in ("CONFIG", "DATA"):
        monkeypatch.setenv(f"XDG_{kind}_HOME", str(tmp_path / kind))
    monkeypatch.setenv("GODOT", str(godot))
    game = Game(tmp_path / "game")

    for case in CASES:
        # run_case raises at the first step whose deliveries aren't the referee's.
        results = run_case(case.shrunk(listeners=120, pings=4), 2, game)

        assert len(results) == len(case.rows)
        for result in results:
            delivered = sum(tally.deliveries for tally in result.ours.tallies.values())
            assert bool(delivered) == bool(result.row.ours.workload.pings), case.name


@pytest.mark.parametrize("column", referee.Pairs._fields)
def test_one_wrong_delivery_fails_the_run(column):
    def one_wrong(workload, step):
        pairs = referee.pairs_in_range(workload, step % 10)
        changed = getattr(pairs, column).copy()
        changed[0] += step == 11
        return referee.tally_pairs(pairs._replace(**{column: changed}))

    honest = Contender("honest", "loop", Workload(50, 5))
    cheat = replace(honest, name="cheat", expected=one_wrong)
    case = Case("duel", "A duel", [Row(honest, cheat)], steps=2, host="python")

    with pytest.raises(BenchmarkError, match="cheat made the wrong deliveries on step 11"):
        run_case(case, 2, Game(None))


def test_writing_replaces_the_figures_and_keeps_the_method(tmp_path):
    page = tmp_path / "performance.md"
    shutil.copyfile(report.PAGE, page)
    method = page.read_text(encoding="utf-8").partition("## Method")[2]
    ours = Contender("Pings", "world", Workload(1, 1))
    row = Row(ours, replace(ours, name="<hash>"), at_most=1.25)
    case = Case("duel", "A duel", [row], steps=1)

    for seconds, machine in ((0.001, "An abacus."), (0.003, "A slide rule.")):
        report.write(page, [Result(case, row, Record([seconds]), Record([0.002]))], machine)

    text = page.read_text(encoding="utf-8")
    assert "| A duel | Pings: 3 ms | <hash>: 2 ms | 1.50 | ≤ 1.25, **missed** |" in text
    assert text.count("A duel") == 1
    assert "A slide rule." in text
    assert "An abacus." not in text
    assert method
    assert text.endswith(method)
    assert "Pings vs <hash>" in ElementTree.parse(page.with_suffix(".svg")).getroot().itertext()


def test_a_case_and_our_time_stand_once_above_their_rivals():
    ours = Contender("Pings", "world", Workload(1, 1))
    rows = [Row(ours, replace(ours, name="hash"), at_most=2), Row(ours, replace(ours, name="bus"))]
    case = Case("duel", "A duel", rows, steps=1)
    results = [Result(case, row, Record([0.003]), Record([0.002])) for row in rows]

    assert report.table(results).splitlines()[2:] == [
        "| A duel | Pings: 3 ms | hash: 2 ms | 1.50 | ≤ 2 |",
        "|  |  | bus: 2 ms | 1.50 |  |",
    ]
