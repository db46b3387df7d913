"""The addon in a real editor, for the first time."""

import shutil

from tests.cli.support import PLUGIN
from tests.godot.harness.game import PROJECT, ROOT

LOAD_SCRIPTS = """extends SceneTree
func _initialize():
	for path in OS.get_cmdline_user_args():
		print("loaded " if load(path) else "failed ", path)
	quit()
"""

PRINT_TRANSPORT = """extends Node
func _ready():
	Pings.step(0.1)
	print(Pings.transport)
	get_tree().quit()
"""


def test_an_installed_game_opens_without_errors_and_finds_this_python(new_game):
    game = new_game()
    game.import_files()
    game.run_editor("--quit-after", "60")
    # With no PATH, only the file that install wrote can lead to a Python.
    run = game.run_script(PRINT_TRANSPORT, env={"PATH": ""})
    assert {"embedded", "process"} & set(run.lines)


def test_the_editor_opens_a_windows_style_project_on_a_screen(new_game, display):
    game = new_game("\ufeff; Saved by Notepad.\r\n" + PROJECT.replace("\n", "\r\n"))
    # Without a GPU, drawing each step of the import's progress bar can take minutes.
    game.run_editor("--disable-render-loop", "--import", display=display, timeout=180)
    # The editor has saved the file in its own form, and kept what install added.
    saved = (game.path / "project.godot").read_text(encoding="utf-8")
    assert "Notepad" not in saved
    assert "\nPings=" in saved
    assert PLUGIN in saved


def test_the_addon_parses_before_it_is_enabled(new_game):
    game = new_game(install=False)
    addon = game.path / "addons/pings"
    shutil.copytree(ROOT / "addons/pings", addon, ignore=shutil.ignore_patterns(".local"))
    game.import_files()
    scripts = [f"res://{file.relative_to(game.path).as_posix()}" for file in addon.rglob("*.gd")]
    run = game.run("--script", game.write("load.gd", LOAD_SCRIPTS), "--", *scripts)
    assert "loaded res://addons/pings/runtime/pings.gd" in run.lines
