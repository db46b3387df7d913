"""Godot's Export with presets other than the plain one."""

import sys
import zipfile

import pytest

from tests.export import foreign
from tests.export.support import (
    HEAR,
    MAIN_SCENE,
    WITH_A_MAIN_SCENE,
    export,
    play,
    repack_numpy,
    write_preset,
)

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="exports from Linux")

FAILED = ['Project export for preset "Game" failed']


@pytest.fixture
def small_game(new_game):
    game = new_game(WITH_A_MAIN_SCENE)
    game.write("main.tscn", MAIN_SCENE)
    game.write("main.gd", HEAR)
    return game


def test_a_named_runtime_and_wheel_play_from_a_zip_with_the_pack_inside(small_game, tmp_path):
    wheel = repack_numpy(tmp_path / "wheels")
    options = {
        "pings/runtime_folder": sys.base_prefix,
        "pings/numpy_wheel": f"../wheels/{wheel.name}",
    }
    write_preset(small_game, options | {"binary_format/embed_pck": True})
    export(small_game, tmp_path / "built/game.zip")
    with zipfile.ZipFile(tmp_path / "built/game.zip") as archive:
        archive.extractall(tmp_path / "unzipped")
    program = tmp_path / "unzipped/game"
    program.chmod(0o755)
    assert "heard, embedded" in play(program).check().lines


def test_with_no_python_in_the_editor_the_export_fails(small_game, tmp_path):
    write_preset(small_game)
    problems = {"expect": ["found no Python to bundle", *FAILED], "exit_code": 1}
    export(small_game, tmp_path / "built/game", env={"PINGS_PYTHON": "/gone"}, **problems)
    assert list((tmp_path / "built").iterdir()) == []


def test_a_mac_game_that_godot_cant_sign_fails_the_export_in_any_language(small_game, tmp_path):
    project = small_game.path / "project.godot"
    textures = "[rendering]\ntextures/vram_compression/import_etc2_astc=true"
    project.write_text(project.read_text().replace("[rendering]", textures))
    options = {
        "custom_template/release": foreign.mac_template(tmp_path / "macos.zip"),
        "binary_format/architecture": "universal",
        "application/bundle_identifier": "org.example.game",
        "codesign/codesign": 1,
        "codesign/entitlements/custom_file": small_game.path / "gone.plist",
        "pings/runtime_folder": foreign.mac_framework(tmp_path / "python"),
        "pings/numpy_wheel": foreign.numpy_wheel(tmp_path, foreign.MAC_WHEEL, foreign.universal()),
    }
    write_preset(small_game, options, "macOS")
    command = ["--language", "de", "--export-release", "Game", tmp_path / "Game.app"]
    run = small_game.run_unchecked(*command, timeout=240)
    assert run.exit_code == 1, run.output
    (error,) = (line for line in run.lines if line.startswith("ERROR: Pings"))
    assert "The game is not signed" in error
    assert "CodeSign" in error
