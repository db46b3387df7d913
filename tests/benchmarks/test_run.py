"""The command: which cases it runs, and which figures may reach the page."""

import shutil
import sys

import pytest

from benchmarks import page, run
from benchmarks.kept import Origin
from benchmarks.model import Case, Contender, Row
from benchmarks.workload import Workload
from pings_py import compiled

ROW = Row(Contender("World", "world", Workload(5, 1)), Contender("loop", "loop", Workload(5, 1)), 1)


@pytest.fixture
def bench(tmp_path, monkeypatch, capsys):
    """Runs the command on two tiny cases. Gives the names of those that ran, and what it said."""
    cases = [Case(name, name.title(), [ROW], steps=10, host="python") for name in ("one", "two")]
    monkeypatch.setattr(run, "CASES", cases)
    monkeypatch.setattr(run, "FOLDER", tmp_path)
    monkeypatch.setattr(page, "PAGE", shutil.copyfile(page.PAGE, tmp_path / "performance.md"))
    monkeypatch.delenv("PINGS_LOOPS", raising=False)
    monkeypatch.setattr(compiled, "complaint", lambda: "")

    def bench(*arguments, commit="a1", code="first", status=0):
        monkeypatch.setattr(run, "present_origin", lambda: Origin(commit, code, "an abacus"))
        monkeypatch.setattr(sys, "argv", ["bench", *arguments])
        assert run.main() == status
        said = capsys.readouterr().err
        return [case.name for case in cases if f"] {case.name}:" in said], said

    return bench


def test_writing_runs_the_named_cases_and_those_with_no_figures_of_this_code(bench):
    bench("one")
    bench("--quick", "two")

    assert bench("--write")[0] == ["two"]
    assert bench("--write", commit="b2")[0] == []
    assert bench("--write", "one")[0] == ["one"]
    assert bench("--write", code="second")[0] == ["one", "two"]
    assert "earlier" not in page.PAGE.read_text(encoding="utf-8")


def test_figures_of_other_code_are_taken_on_request_and_the_page_says_so(bench):
    bench()

    assert bench("--write", "--mixed", "one", commit="b2", code="second")[0] == ["one"]
    assert "Measured at the earlier commit a1: `two`." in page.PAGE.read_text(encoding="utf-8")


def test_an_uncompiled_engine_is_refused(bench, monkeypatch):
    monkeypatch.setattr(compiled, "complaint", lambda: "the engine runs uncompiled.")

    ran, said = bench("--write", status=1)

    assert not ran
    assert "the engine runs uncompiled. Only --quick" in said


def test_loops_in_gdscript_are_refused_except_for_tuning(bench, monkeypatch):
    monkeypatch.setenv("PINGS_LOOPS", "gdscript")

    assert bench(status=1)[0] == []
    assert "aren't the figures that users get: PINGS_LOOPS" in bench("--quick")[1]


def test_a_damaged_file_of_results_is_named(bench, tmp_path):
    (tmp_path / "results.json").write_text("{")

    assert "results.json is damaged; delete it" in bench(status=1)[1]
