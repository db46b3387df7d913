"""Games that an editor with only its zip exports."""

import zipfile
from pathlib import Path

import pytest

from tests.export import support
from tests.export.support import export_each, play, size_of
from tests.harness import shared
from tests.harness.game import Game
from tests.packs.built import built_pack

MAIN = support.HEAR.replace(
    "\tget_tree()",
    """	if ResourceLoader.exists("res://solver/solver.tres"):
		var solver := PingPythonComponent.new()
		solver.file = "res://solver/solver.py"
		add_child(solver)
		Pings.step(0.1)
	get_tree()""",
)
SOLVER = """
import ssl
import numpy as np
from pings_py import Component

class Solver(Component):
    def ready(self):
        print("solved", np.linalg.solve([[2, 0], [0, 4]], [2, 2]), ssl.create_default_context())
"""
BOTH_PLUGINS = support.ENABLED.replace('cfg"', 'cfg", "res://addons/exporter/plugin.cfg"')
FILES = {
    "project.godot": support.WITH_A_MAIN_SCENE + BOTH_PLUGINS,
    "main.tscn": support.MAIN_SCENE,
    "main.gd": MAIN,
    "solver/solver.py": SOLVER,
    "solver/solver.tres": '[gd_resource type="Resource" format=3]\n[resource]',
    "charts/plot.py": "import matplotlib.pyplot",
}
PRESETS = {
    "plain": ("plain/game", 'exclude_filter="solver/*, charts/*"', {}, "Linux"),
    "solver": ("solver/game", 'exclude_filter="charts/*"', {}, "Linux"),
    "charts": ("charts/game", "", {}, "Linux"),
}


def export_all(godot, pack, folder):
    game = Game(godot, folder / "project")
    with zipfile.ZipFile(pack.with_suffix(".zip")) as archive:
        archive.extractall(game.path)
    for name, text in FILES.items():
        game.write(name, text)
    return str(folder), export_each(game, PRESETS, env={"PATH": "", "PINGS_PYTHON": None})


@pytest.fixture(scope="module")
def exports(godot, pytestconfig, tmp_path_factory):
    pack = built_pack(pytestconfig)

    def make():
        return export_all(godot, pack, tmp_path_factory.mktemp("packed"))

    folder, told = shared.once(pytestconfig, "games from a pack", make)
    return Path(folder), told


def test_a_plain_game_plays_and_is_small_and_fit_for_godots_oldest_linux(exports, transport):
    folder, told = exports
    run = play(folder / "plain/game", env={"PINGS_TRANSPORT": transport}).check()
    assert f"heard, {transport}" in run.lines
    assert "uncompiled" not in run.output
    _, (summary,) = told["plain"]
    assert "the editor's Python" not in summary
    assert float(summary.partition("for glibc 2.")[2].split()[0]) <= 28
    assert size_of(folder / "plain") - (folder / "plain/game").stat().st_size <= 35_000_000


def test_what_a_games_python_uses_is_put_back(exports, transport):
    folder, told = exports
    assert told["solver"][1][0].endswith("it has numpy.linalg, ssl.")
    run = play(folder / "solver/game", env={"PINGS_TRANSPORT": transport}).check()
    assert "solved [1.  0.5] <ssl.SSLContext" in run.output


def test_what_cant_be_put_back_is_named(exports):
    folder, told = exports
    was_exported, (message,) = told["charts"]
    assert not was_exported
    assert "res://charts/plot.py imports matplotlib" in message
    assert list((folder / "charts").iterdir()) == []
