"""`pings doctor` reports what really runs."""

import shutil
import sys

import numpy as np
import pytest

from tests.cli.support import pings, refusal
from tests.harness.game import PROJECT
from tests.harness.shared import require_transport


def test_a_healthy_machine(godot):
    require_transport("embedded")
    result = pings("doctor")
    assert result.returncode == 0
    assert f"ok    numpy      {np.__version__}\n" in result.stdout
    assert f"({godot})\n" in result.stdout
    assert f"ok    transport  embedded, with {sys.executable}\n" in result.stdout


def test_the_games_own_setting_counts_and_its_scripts_do_not_run(new_game):
    settings = '[pings]\nengine/transport="process"\n[autoload]\nSaver="*res://saver.gd"\n'
    game = new_game(PROJECT + settings)
    game.write("saver.gd", 'extends Node\nfunc _init(): DirAccess.make_dir_absolute("res://ran")')
    assert "ok    transport  process" in pings("doctor", game.path).stdout
    assert not (game.path / "ran").exists()


def test_a_missing_library_is_a_note_with_a_fix(new_game):
    game = new_game()
    shutil.rmtree(game.path / "addons/pings/native/bin", ignore_errors=True)
    result = pings("doctor", game.path)
    assert result.returncode == 0
    assert "note  transport  process" in result.stdout
    assert "Fix: install the wheel from Pings' release" in result.stdout


def test_a_game_with_no_python_fails_with_what_was_tried(new_game, tmp_path):
    result = pings("doctor", new_game().path, PINGS_PYTHON=tmp_path / "gone")
    assert result.returncode == 1
    assert "FAIL  transport  found no usable Python" in result.stdout
    assert str(tmp_path / "gone") in result.stdout


@pytest.mark.parametrize(
    ("file", "text", "finding"),
    [
        ("addons/pings/bridge/version.gd", "", "not installed"),
        ("addons/pings/bridge/version.gd", 'const VERSION := "0.0.1"', "0.0.1, but the engine"),
        ("project.godot", PROJECT, "its plugin or its autoload is not enabled"),
    ],
    ids=["missing", "old", "disabled"],
)
def test_a_faulty_addon_fails_with_a_fix(new_game, file, text, finding):
    game = new_game()
    game.write(file, text)
    result = pings("doctor", game.path)
    assert result.returncode == 1
    assert f"FAIL  addon      {finding}" in result.stdout
    assert "Fix: run `pings install`" in result.stdout


@pytest.mark.parametrize(
    ("variable", "program", "finding"),
    [
        ("GODOT", None, "which is not a program"),
        ("GODOT", "#!/bin/sh\necho hello", "doesn't run as Godot"),
        ("PATH", "#!/bin/sh\necho 3.2.3.stable", "is Godot 3.2.3.stable"),
        ("PATH", "#!/bin/sh\necho 4.6.stable.double.custom_build", "a double-precision Godot"),
        ("PATH", None, "Godot is not on PATH"),
    ],
)
def test_no_usable_godot_says_where_to_get_one(tmp_path, variable, program, finding):
    binary = tmp_path / "godot"
    if program:
        if sys.platform == "win32":
            pytest.skip("uses a shell script as Godot")
        binary.write_text(program)
        binary.chmod(0o755)
    named = binary if variable == "GODOT" else None
    result = pings("doctor", GODOT=named, PATH=tmp_path, XDG_CACHE_HOME=tmp_path)
    assert result.returncode == 1
    assert finding in result.stdout
    assert "godotengine.org/download" in result.stdout


def test_the_wrong_folder_is_refused(tmp_path):
    assert "has no project.godot" in refusal(pings("doctor", tmp_path))
