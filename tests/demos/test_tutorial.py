"""Follows docs/tutorial.md in an empty project."""

import dataclasses
import json
import os
import subprocess
import sys

import pytest

from pings_py.testing import seconds_until
from tests.demos import tutorial_page
from tests.harness import shared
from tests.harness.game import ROOT

PLAY = """extends Node
var main: Node
var facts := {}

func _ready():
	var settings = load("res://addons/pings/minds/guard.tres")
	facts.mind = values(settings)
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
	if walks:
		main.get_node("Guard").set_script(load("res://guard.gd"))
	add_child(main)

func reach(stage: String):
	while main.get_node("Guard/Mind").stage != stage:
		await get_tree().physics_frame

func values(value):
	if value is Array:
		return value.map(values)
	if value is Script:
		return value.get_global_name().trim_prefix("Ping")
	if value is not Resource:
		return value
	var found := {}
	for each in value.get_property_list():
		if each.usage & PROPERTY_USAGE_SCRIPT_VARIABLE:
			found[each.name] = values(value.get(each.name))
	return found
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


@pytest.fixture
def played(new_game, pytestconfig):
    """What came of playing the page's game in Godot."""

    def play():
        game = new_game(install=False)
        run_command("pings", game.path)
        for name, source in tutorial_page.files("gdscript").items():
            game.write(name, source)
        game.write("main.tscn", tutorial_page.scene())
        game.import_files()
        return json.loads(game.run_script(PLAY).lines[-1])

    return shared.once(pytestconfig, "the tutorial's game", play)


@pytest.fixture
def in_python():
    """The names that the page's test defines."""
    names = {}
    exec(tutorial_page.files("python")["test_guard.py"], names)
    return names


def test_the_guard_patrols_chases_and_gives_up(played):
    x, stages_so_far = played["after_a_patrol"]
    # 24 m at 1.5 m/s: 11 m out, 10 m back, and 3 m out again.
    assert (x, stages_so_far) == (pytest.approx(2, abs=0.2), 0)
    rising = ["suspicious", "searching", "alerted"]
    assert played["stages"] == [*rising, "searching", "suspicious", ""]
    assert played["gap"] < 1
    assert played["lamp"] == [True, False]
    assert played["back_at_z"] == pytest.approx(-3, abs=1)


def test_the_guard_in_python_has_the_values_of_the_ready_resource(played, in_python):
    def values(setting):
        found = {field.name: getattr(setting, field.name) for field in dataclasses.fields(setting)}
        return {name: getattr(value, "__name__", value) for name, value in found.items()}

    mind = in_python["guards_mind"]()
    assert played["mind"] == {
        "senses": [values(sense) for sense in mind.senses],
        "stages": [values(stage) for stage in mind.stages],
        "decay": mind.decay,
        # Each 0 stands for Python's default.
        **dict.fromkeys(["same_place", "search_speed", "search_radius"], 0),
    }


@pytest.mark.parametrize("light", ["lit", "dark"])
def test_he_is_as_quick_in_python_as_in_godot(played, in_python, light):
    world, mind, _ = in_python["level"]((0, 0, 0), light == "lit")
    # In Godot the first look waits a few ticks for the wall's collider.
    assert seconds_until(world, mind, "alerted") == pytest.approx(played[light], abs=0.1)


def test_the_pages_own_test_passes(tmp_path):
    for name, source in tutorial_page.files("python").items():
        (tmp_path / name).write_text(source)
    assert "4 passed" in run_command("pytest", tmp_path)
