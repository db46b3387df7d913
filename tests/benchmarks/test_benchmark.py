"""The benchmark runs, and its checks bite. Nothing here looks at a time."""

import subprocess
from dataclasses import replace

import pytest

from benchmarks import games, referee
from benchmarks.cases import CASES
from benchmarks.contest import run_case
from benchmarks.godot_project import GodotProject
from benchmarks.model import BenchmarkError, Case, Contender, Row
from benchmarks.workload import Workload
from tests.harness.game import ROOT, cache_folder
from tests.harness.shared import require_transport

# Those that use what only an export must carry: Python's program, a brain, a preset, a scene.
RELEASE_CASES = {f"{name}-release" for name in ("process", "crowd", "small-preset", "level")}


@pytest.fixture
def projects(godot, tmp_path, monkeypatch):
    require_transport("embedded")
    monkeypatch.setenv("XDG_CACHE_HOME", cache_folder())
    for kind in ("CONFIG", "DATA"):
        monkeypatch.setenv(f"XDG_{kind}_HOME", str(tmp_path / kind))
    monkeypatch.setenv("GODOT", str(godot))
    return games.games_in(tmp_path)


def tiny(name):
    case = next(case for case in CASES if case.name == name)
    return replace(case.shrunk(listeners=120, pings=4).quick(), steps=2)


def test_every_case_runs_at_a_tiny_size_and_the_rivals_agree(projects):
    names = [case.name for case in CASES if case.host != "release" and not case.runs_apart]

    for case in map(tiny, [*names, *sorted(RELEASE_CASES)]):
        # run_case raises at the first step whose deliveries aren't the referee's.
        records = run_case(case, projects)

        assert len(case.results(records)) == len(case.rows)
        for row in case.rows:
            delivered = sum(tally.deliveries for tally in records[row.ours.name].tallies.values())
            assert bool(delivered) == bool(row.ours.workload.pings), case.name


def test_the_first_release_plays_with_its_own_addon(projects):
    asking = ["git", "cat-file", "-e", games.FIRST_RELEASE]
    if subprocess.run(asking, cwd=ROOT, check=False).returncode:
        pytest.skip("git's history doesn't go back to 0.1.0")

    records = run_case(replace(tiny("rest"), runs_apart=2), projects)

    assert [len(record.seconds) for record in records.values()] == [4, 4]
    version = projects["game-0.1.0"].folder / "addons/pings/bridge/version.gd"
    assert '"0.1.0"' in version.read_text(encoding="utf-8")


def test_a_clone_without_the_first_release_is_told_how_to_get_it(projects, monkeypatch):
    monkeypatch.setattr(games, "FIRST_RELEASE", "0123456789" * 4)

    with pytest.raises(BenchmarkError, match=r"0123456 isn't here.*git fetch --unshallow"):
        projects["game-0.1.0"].prepare("editor")


def test_an_empty_game_holds_more_memory_with_pings(projects):
    case = tiny("launch")

    _, memory = case.results(run_case(case, projects))

    assert memory.ours > memory.rival + 10 > 20


def test_a_game_is_imported_again_only_for_a_new_file_or_class(projects, capsys):
    folder = projects["empty"].folder

    def is_imported_with(source):
        def fill(_):
            folder.mkdir(exist_ok=True)
            (folder / "project.godot").write_text("config_version=5\n")
            (folder / "guard.gd").write_text(source)

        GodotProject(folder, fill).prepare("editor")
        return "importing" in capsys.readouterr().err

    assert is_imported_with("extends Node\n")
    assert not is_imported_with("extends Node\nvar speed := 1\n")
    assert is_imported_with("class_name Guard\nextends Node\n")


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
        run_case(case, {})
