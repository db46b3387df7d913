"""Follows docs/tutorial.md in an empty project."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from pings_py.lab import Level
from tests.demos import tutorial_page
from tests.harness import shared
from tests.harness.game import ROOT

EXPORTING, PASSING, FAILING = tutorial_page.blocks("console")
PLAY = """extends Node
var main: Node
var facts := {}

func _ready():
	for is_lit in [true, false]:
		start(false, Vector3.ZERO)
		main.get_node("Lamp").visible = is_lit
		var began = Pings.time
		await reach("alerted")
		facts["lit" if is_lit else "dark"] = Pings.time - began
	await walk()
	print(JSON.stringify(facts))
	get_tree().quit()

func walk():
	start(true, Vector3(-7, 0, 3))
	var guard = main.get_node("Guard")
	var thief = main.get_node("Thief")
	facts.stages = []
	guard.get_node("Mind").stage_changed.connect(func(_t, _b, after): facts.stages.append(after))
	await get_tree().create_timer(16).timeout
	facts.after_a_patrol = [guard.position.x, facts.stages.size()]
	Input.action_press("ui_right")
	while thief.position.x < -1.5:
		await get_tree().physics_frame
	Input.action_release("ui_right")
	await reach("alerted")
	await get_tree().create_timer(3).timeout
	facts.gap = guard.position.distance_to(thief.position)
	facts.lamp = [main.get_node("Lamp").visible]
	thief.position = Vector3(-1, 0, 1)
	Input.action_press("ui_right")
	await get_tree().create_timer(0.5).timeout
	Input.action_release("ui_right")
	facts.lamp.append(main.get_node("Lamp").visible)
	thief.position.z = 100
	await reach("")
	await get_tree().create_timer(8).timeout
	facts.back_at_z = guard.position.z

func start(walks: bool, thief_at: Vector3):
	if main:
		main.free()
		Pings.clear()
	main = load("res://main.tscn").instantiate()
	main.get_node("Thief").position = thief_at
	add_child(main)
	main.get_node("Guard").set_physics_process(walks)

func reach(stage: String):
	while main.get_node("Guard/Mind").stage != stage:
		await get_tree().physics_frame
"""


def run_command(line, game):
    """What a shell line of the page prints."""
    program, *arguments = line.split()
    result = subprocess.run(
        [sys.executable, "-m", {"pings": "pings_py"}.get(program, program), *arguments],
        cwd=game.path,
        env=game.environment(PYTHONPATH=str(ROOT), GODOT=game.godot),
        capture_output=True,
        text=True,
        timeout=180,
        check=False,
    )
    return result.stdout + result.stderr


def follow(block, game):
    for line, shown in tutorial_page.commands(block):
        printed = run_command(line, game)
        assert all(each in printed for each in shown), f"$ {line}\n{printed}"


@pytest.fixture
def built(new_game, pytestconfig):
    """The folder of the page's game, with its level exported, and what came of playing it."""

    def build():
        game = new_game(install=False)
        [install] = tutorial_page.blocks("sh")
        assert "Installed" in run_command(install, game)
        for language in ("gdscript", "python"):
            for name, source in tutorial_page.files(language).items():
                game.write(name, source)
        game.write("main.tscn", tutorial_page.scene())
        follow(EXPORTING, game)
        return str(game.path), json.loads(game.run_script(PLAY).lines[-1])

    folder, played = shared.once(pytestconfig, "the tutorial's game", build)
    return Path(folder), played


def test_the_guard_patrols_chases_and_gives_up(built):
    _, played = built
    x, stages_so_far = played["after_a_patrol"]
    # 24 m at 1.5 m/s: 11 m out, 10 m back, and 3 m out again.
    assert (x, stages_so_far) == (pytest.approx(2, abs=0.2), 0)
    rising = ["suspicious", "searching", "alerted"]
    assert played["stages"] == [*rising, "searching", "suspicious", ""]
    assert played["gap"] < 1
    assert played["lamp"] == [True, False]
    assert played["back_at_z"] == pytest.approx(-3, abs=1)


def test_his_stages_are_those_of_the_table(built):
    rows = re.findall(
        r"^\| `(\w+)` \| ([\d.]+) \|.*\| (\d+) s \|$", tutorial_page.PAGE, re.MULTILINE
    )
    stages = Level.load(built[0] / "main.level").mind("Guard").stages
    assert [(each.name, each.at, each.hold) for each in stages] == [
        (name, float(at), float(hold)) for name, at, hold in rows
    ]


@pytest.mark.parametrize("light", ["lit", "dark"])
def test_he_is_as_quick_in_the_lab_as_in_godot(built, light):
    folder, played = built
    level = Level.load(folder / "main.level")
    level.light("Lamp").enabled = light == "lit"
    # In Godot the first look waits a few ticks for the colliders.
    seconds = level.sight_map(stage="alerted").at((0, 0, 0))
    assert seconds == pytest.approx(played[light], abs=0.1)


def test_the_pages_tests_pass_until_the_level_is_spoilt(built, new_game):
    game = new_game(install=False)
    shutil.copytree(built[0], game.path, dirs_exist_ok=True)
    follow(PASSING, game)
    [(name, line)] = re.findall(r"in `(\S+)`, set `(radius = \S+)`", tutorial_page.PAGE)
    game.write(name, re.sub(r"radius = \S+", line, (game.path / name).read_text()))
    follow(FAILING, game)
    assert list(game.path.glob("pings-pictures/*.png"))
