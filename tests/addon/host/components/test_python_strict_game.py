"""A game that treats every warning as an error makes Python's types, and loads them from a save."""

from tests.harness.game import PROJECT

TRAP = """
import kinds
from pings_py import Component

class Trap(Component): ...
"""

KINDS = """
from pings_py import Ping

class Smoke(Ping):
    duration: float = 60
    range: int = 1
    _private: int = 2
    v\u0430lue: int = 3
    field: int = 4

class ThickSmoke(Smoke): ...
"""

# Only what is made while it runs is held to the warnings, so this script needn't be.
PLAY = """extends Node
func _ready():
	for setting in ProjectSettings.get_property_list():
		if setting.name.begins_with("debug/gdscript/warnings/") and setting.type == TYPE_INT:
			ProjectSettings.set_setting(setting.name, 2)
	await get_tree().process_frame
	await get_tree().process_frame
	var careless := GDScript.new()
	careless.source_code = "var untyped"
	careless.reload()
	var trap := PingPythonComponent.new()
	trap.file = "res://traps/trap.py"
	add_child(trap)
	if FileAccess.file_exists("res://save.json"):
		print(Pings.load_state(JSON.parse_string(FileAccess.get_file_as_string("res://save.json"))))
	else:
		var smoke = Pings.get_python_type("res://traps/kinds.py", "ThickSmoke").new()
		smoke.range += 6
		Pings.emit(smoke)
		FileAccess.open("res://save.json", FileAccess.WRITE).store_string(
			JSON.stringify(Pings.save_state())
		)
	print(Pings.get_live().map(func(ping): return [ping.get_script().resource_name, ping.range]))
	get_tree().quit()
"""


def test_made_scripts_pass_every_warning_and_a_new_run_finds_their_types(new_game):
    game = new_game(PROJECT, imported=True)
    game.write("traps/trap.py", TRAP)
    game.write("traps/kinds.py", KINDS)
    options = {"expect": ['Variable "untyped" has no static type']}
    assert game.run_script(PLAY, **options).lines[-1] == '[["ThickSmoke", 7]]'
    assert game.run_script(PLAY, **options).lines[-2:] == ["[]", '[["ThickSmoke", 7]]']
