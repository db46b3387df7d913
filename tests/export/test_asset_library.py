"""The zip in an empty project: enabling, the one-click Python, a teammate, upgrade and removal."""

import os
import re
import shutil
import sys

import pytest

from tests.bridge.bare_game import make_venv
from tests.cli.support import snapshot
from tests.export.editor import clone, driven_game
from tests.export.support import ENABLED, HEAR, repack_numpy, unzip_addon
from tests.harness.game import PROJECT, ROOT
from tests.harness.shared import require_transport
from tools.compiler.cross import PLATFORMS
from tools.package import TARGETS


@pytest.fixture
def unzipped(new_game):
    require_transport("embedded")
    game = driven_game(new_game)
    unzip_addon(game)
    return game


def test_the_package_has_a_library_for_each_platform_that_the_addon_names():
    listing = (ROOT / "addons/pings/native/pings.gdextension").read_text()
    assert set(TARGETS) == set(re.findall(r'^(\S+) = "bin/', listing, re.MULTILINE))
    assert {platform for platforms in TARGETS.values() for platform in platforms} == {*PLATFORMS}


def test_one_click_sets_up_a_python_that_stays_out_of_git(unzipped, display, tmp_path):
    without_numpy = make_venv(tmp_path / "python", with_numpy=False)
    repack_numpy(tmp_path / "wheels-later")
    offline = {"PIP_NO_INDEX": 1, "PIP_FIND_LINKS": tmp_path / "wheels", "PIP_COMPILE": 0}
    env = {"PATH": without_numpy.parent, "PYTHONPATH": None, "PYTHONDONTWRITEBYTECODE": None}
    options = {"display": display, "env": env | offline, "timeout": 300}
    run = unzipped.run_editor("--disable-render-loop", "--", "set_up", **options)

    said = [line.removeprefix("dialog: ") for line in run.lines if line.startswith("dialog: ")]
    assert said[0].endswith(".pack, from Pings' release, to addons/pings/packs/.")
    assert "Or: Set Up makes a private environment from Python 3." in run.output
    assert "Step 3 of 3: Installing numpy..." in said
    assert "Installing numpy failed. Check your connection and pip's settings." in said
    assert said[-1].startswith("Pings is ready, with Python 3.")
    assert "heard, embedded" in unzipped.run_script(HEAR, env=env).lines

    teammate = clone(unzipped, tmp_path / "mate")
    paths = [os.fsencode(path) for path in (tmp_path, sys.base_prefix + "/bin/python3")]
    cloned = snapshot(teammate.path)
    assert [file for file in cloned if any(path in cloned[file] for path in paths)] == []

    teammate.import_files()
    run = teammate.run_script(HEAR, env=env, expect=["found no usable Python"])
    assert "to addons/pings/packs/." in run.output
    with_numpy = make_venv(tmp_path / "their python")
    run = teammate.run_script(HEAR, env={"PATH": with_numpy.parent})
    assert "heard, embedded" in run.lines
    assert "uncompiled" not in run.output


def test_the_set_up_can_be_cancelled_at_any_time(unzipped, display, tmp_path):
    without_numpy = make_venv(tmp_path / "python", with_numpy=False)
    env = {"PATH": without_numpy.parent, "PYTHONPATH": None, "PIP_NO_INDEX": 1}
    options = {"display": display, "env": env, "timeout": 300}
    run = unzipped.run_editor("--disable-render-loop", "--", "give_up", **options)
    assert "dialog: Looking for Python..." in run.lines
    assert not list((unzipped.path / "addons/pings/.local").rglob("pip"))


def test_enabling_disabling_and_removing_leave_no_error_and_no_litter(unzipped, tmp_path):
    def games_files():
        files = (file.relative_to(unzipped.path) for file in snapshot(unzipped.path))
        return {file for file in files if file.parts[0] not in (".godot", "addons", "scratch")}

    before = games_files()
    unzipped.run_editor("--", "toggle")
    python = {"PATH": make_venv(tmp_path / "python").parent}
    assert "heard, embedded" in unzipped.run_script(HEAR, env=python).lines
    shutil.rmtree(unzipped.path / "scratch")

    unzipped.run_editor("--", "disable")
    assert "pings" not in (unzipped.path / "project.godot").read_text().lower()
    shutil.rmtree(unzipped.path / "addons/pings")
    unzipped.import_files()
    assert games_files() == before


def test_pings_install_upgrades_an_older_zip_and_takes_its_engine_away(new_game):
    game = new_game(PROJECT + ENABLED, install=False)
    unzip_addon(game)
    game.write("addons/pings/engine/pings_py/__init__.py", '__version__ = "0.0.1"')
    game.install()
    assert not (game.path / "addons/pings/engine").exists()
    game.import_files()
    assert any(line.startswith("heard, ") for line in game.run_script(HEAR, env={"PATH": ""}).lines)
