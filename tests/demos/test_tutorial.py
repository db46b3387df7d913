"""Follows docs/tutorial.md in an empty project."""

import os
import subprocess
import sys

from tests.demos import tutorial_page
from tests.harness.game import ROOT

WALK_RIGHT = """extends Node
func _ready():
	var main = load("res://main.tscn").instantiate()
	add_child(main)
	for goal in [-3.0, 2.0]:
		Input.action_press("ui_right")
		while main.get_node("Player").position.x < goal:
			await get_tree().physics_frame
		Input.action_release("ui_right")
		await get_tree().create_timer(2.5).timeout
		var lamp = "on" if main.get_node("Lamp/Bulb").visible else "off"
		var guard = main.get_node("Guard").position.x
		print("%s; lamp %s; guard at %.1f" % [main.get_node("StepCounter").text, lamp, guard])
	get_tree().quit()
"""


def run_command(program, folder):
    """Runs the page's shell line that starts with `program`, and returns its output."""
    [line] = [block for block in tutorial_page.blocks("sh") if block.startswith(f"{program} ")]
    module = {"pings": "pings_py"}.get(program, program)
    result = subprocess.run(
        [sys.executable, "-m", module, *line.split()[1:]],
        cwd=folder,
        env=os.environ | {"PYTHONPATH": str(ROOT)},
        capture_output=True,
        text=True,
        timeout=60,
        check=False,
    )
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def test_the_game_does_what_the_page_says(new_game):
    game = new_game(install=False)
    run_command("pings", game.path)
    for name, source in tutorial_page.files("gdscript").items():
        game.write(name, source)
    game.write("main.tscn", tutorial_page.scene())
    game.import_files()

    [guard_says] = tutorial_page.blocks("text")
    lines = game.run_script(WALK_RIGHT).lines
    assert (
        lines[lines.index("Steps: 3; lamp off; guard at 5.0") + 1 : -1] == guard_says.splitlines()
    )
    assert lines[-1] in {f"Steps: 8; lamp on; guard at {x}" for x in (1.5, 1.6)}


def test_the_pages_own_test_passes(tmp_path):
    for name, source in tutorial_page.files("python").items():
        (tmp_path / name).write_text(source)
    assert "3 passed" in run_command("pytest", tmp_path)
