"""The addon in a real editor, for the first time."""

import shutil

from tests.cli.support import PLUGIN
from tests.export.support import HEAR
from tests.harness.game import PROJECT, ROOT
from tests.harness.process import problems_in

LOAD_SCRIPTS = """extends SceneTree
func _initialize():
	for path in OS.get_cmdline_user_args():
		print("loaded " if load(path) else "failed ", path)
	quit()
"""

FIRST_TEMPLATE = """\
# meta-name: Ping type
# meta-description: An event, with fields of its own
# meta-default: true
@tool
class_name _CLASS_
extends _BASE_

@export var amount := 1.0


func _init() -> void:
	radius = 8.0
"""

PRINT_TRANSPORT = """extends Node
func _ready():
	Pings.step(0.1)
	print(Pings.transport)
	get_tree().quit()
"""


def test_an_installed_game_opens_without_errors_and_finds_this_python(new_game):
    game = new_game(imported=True)  # from a first import, which fails the test on any error
    # `--import` has it wait for its scan, which on a busy machine outlasts those frames.
    game.run_editor("--import", "--quit-after", "60")
    # With no PATH, only the file that install wrote can lead to a Python.
    run = game.run_script(PRINT_TRANSPORT, env={"PATH": ""})
    assert {"embedded", "process"} & set(run.lines)


def test_the_editor_opens_a_windows_style_project_on_a_screen(new_game, display):
    game = new_game("\ufeff; Saved by Notepad.\r\n" + PROJECT.replace("\n", "\r\n"))
    game.write("script_templates/Ping/pings_ping_type.gd", FIRST_TEMPLATE.replace("\n", "\r\n"))
    edited = "script_templates/PingResponder/pings_responder.gd"
    game.write(edited, "# Mine.")
    # Without a GPU, drawing each step of the import's progress bar can take minutes.
    game.run_editor("--disable-render-loop", "--import", display=display, timeout=180)
    # The editor has saved the file in its own form, and kept what install added.
    saved = (game.path / "project.godot").read_text(encoding="utf-8")
    assert "Notepad" not in saved
    assert "\nPings=" in saved
    assert PLUGIN in saved
    # It has also renewed the template of an earlier version, but not the edited one.
    renewed = (game.path / "script_templates/Ping/pings_ping_type.gd").read_text()
    assert "amount: float" in renewed
    assert (game.path / edited).read_text() == "# Mine."
    assert (game.path / "script_templates/PingComponent/.gdignore").exists()


def test_a_double_precision_godot_is_refused_in_the_editor_and_the_game(new_game):
    # No such build is at hand, so the project gives this one its feature tag.
    game = new_game('_custom_features="double"\n' + PROJECT, imported=True)
    refusal = {"expect": ["nothing will be heard. This is a double-precision Godot"]}
    game.import_files(**refusal)
    run = game.run_script(HEAR, **refusal)
    assert len(problems_in(run.output)) == 1
    assert "heard," not in run.output


def test_the_addon_parses_before_it_is_enabled(new_game):
    game = new_game(install=False)
    addon = game.path / "addons/pings"
    shutil.copytree(ROOT / "addons/pings", addon, ignore=shutil.ignore_patterns(".local"))
    game.import_files()
    scripts = [f"res://{file.relative_to(game.path).as_posix()}" for file in addon.rglob("*.gd")]
    run = game.run("--script", game.write("load.gd", LOAD_SCRIPTS), "--", *scripts)
    assert "loaded res://addons/pings/runtime/pings.gd" in run.lines
