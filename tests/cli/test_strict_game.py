"""A game in which every GDScript warning is an error."""

import re

from tests.cli.support import pings
from tests.harness.game import PROJECT, ROOT

LIST_WARNINGS = """extends MainLoop
func _initialize():
	for setting in ProjectSettings.get_property_list():
		if setting.name.begins_with("debug/gdscript/warnings/") and setting.type == TYPE_INT:
			print(setting.name)
func _process(_delta):
	return true
"""
MAIN = """extends Node
func _ready() -> void:
	var radio: PingGlobalListener = PingGlobalListener.new()
	add_child(radio)
	radio.add_child(preload("res://PingResponder.gd").new())
	radio.add_child(preload("res://PingComponent.gd").new())
	var crier: PingPythonComponent = PingPythonComponent.new()
	crier.file = "res://crier.py"
	add_child(crier)
	var _ping: Ping = Pings.broadcast(Made.new())
	Pings.step(0.1)
	get_tree().quit()
"""
CRIER = """
from pings_py import Component, Ping

class Cry(Ping):
    words: str = "halt"

class Scream(Cry):
    echoes: int = 2

class Crier(Component):
    def ready(self):
        self.broadcast(Scream())
"""


def test_nothing_that_pings_generates_trips_it(new_game):
    game = new_game(install=False)
    listing = game.run("--script", game.write("scratch/list.gd", LIST_WARNINGS)).output
    (game.path / "scratch/list.gd").unlink()
    warnings = re.findall(r"(?m)^debug/(gdscript/warnings/\w+)$", listing)
    assert "gdscript/warnings/inferred_declaration" in warnings
    errors = "".join(f"{name}=2\n" for name in warnings)
    game.write("project.godot", PROJECT.replace("[debug]\n", f"[debug]\n{errors}"))
    for name in ("Listener", "Response", "World", "Connector"):  # common names stay the game's
        game.write(f"{name}.gd", f"class_name {name} extends Node")
    game.install()
    for template in (ROOT / "addons/pings/editor/setup/templates").glob("*/*.txt"):
        base = template.parent.name
        source = template.read_text().replace("_BASE_", base).replace("_CLASS_", "Made")
        game.write(f"{base}.gd", re.sub(r"# meta-.*\n", "", source))
    game.write("crier.py", CRIER)
    game.import_files()

    heard = [line for line in game.run_script(MAIN).lines if line.startswith("Heard")]
    assert len(heard) == 2
    doctor = pings("doctor", game.path)
    assert doctor.returncode == 0, doctor.stdout
