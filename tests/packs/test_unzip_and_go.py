"""The editor's zip on a machine with no Python and no compiler: unzip, enable, press Play."""

import shutil
import sys
import zipfile

import pytest

from tests.addon.editor.levels import scene
from tests.cli.support import pings
from tests.demos.test_manual import NAMED_BLOCK
from tests.export.editor import clone, driven_game
from tests.harness.game import ROOT
from tests.packs.built import built_pack

HEADLESS_PLAY = '\n[editor]\n\nrun/main_run_args="--headless"\n'
END = """extends Node
func _ready():
	await get_tree().create_timer(0.2).timeout
	print("transport: ", Pings.transport)
	get_tree().quit()
"""
MAIN = scene([("Main", "Node3D", "res://first.gd"), ("End", "Node", "res://end.gd")])


@pytest.fixture
def no_python(tmp_path):
    """What is left of an earlier Python must do no harm."""
    (tmp_path / "bin").mkdir()
    return {"PATH": tmp_path / "bin", "PYTHONHOME": "/gone", "PYTHONPATH": "/gone"}


def unzipped(new_game, pack):
    """The README's example lies beside it, for the driver to copy in."""
    game = driven_game(new_game, HEADLESS_PLAY)
    with zipfile.ZipFile(pack.with_suffix(".zip")) as archive:
        archive.extractall(game.path)
    ((example, name),) = NAMED_BLOCK.findall((ROOT / "README.md").read_text("utf-8"))
    for file, text in {name: example, "end.gd": END, "main.tscn": MAIN}.items():
        game.write(f"../example/{file}", text)
    return game


def test_the_readmes_example_prints_for_its_author_and_for_a_teammate(
    pytestconfig, new_game, display, no_python, tmp_path
):
    pack = built_pack(pytestconfig)
    game = unzipped(new_game, pack)
    options = {"display": display, "env": no_python, "timeout": 240}

    run = game.run_editor("--disable-render-loop", "--", "enable_and_play", **options)
    assert {"Heard at 0.5", "transport: embedded", "dialog: false"} <= {*run.lines}
    assert "uncompiled" not in run.output
    run = game.run_scene("res://main.tscn", transport="process", env=no_python)
    assert {"Heard at 0.5", "transport: process"} <= {*run.lines}

    found = pings("doctor", game.path).stdout
    assert f"ok    pack       {pack.name}\n" in found
    assert f"embedded, with {game.path}/addons/pings/.local/runtime/{pack.stem}/" in found
    found = pings("doctor", game.path, PINGS_PYTHON=sys.executable).stdout
    assert f", with {sys.executable}\n" in found

    teammate = clone(game, tmp_path / "Zoë's clone")
    (tmp_path / "downloads").mkdir()
    shutil.copy(pack, tmp_path / "downloads")
    run = teammate.run_editor("--disable-render-loop", "--", "add_pack_and_play", **options)
    said = [line.removeprefix("dialog: ") for line in run.lines if line.startswith("dialog: ")]
    assert said[0] == f"Add {pack.name}, from Pings' release, to addons/pings/packs/."
    assert said[-1].startswith("Pings is ready, with Python 3.")
    assert {"Heard at 0.5", "transport: embedded"} <= {*run.lines}
