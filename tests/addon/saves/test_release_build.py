"""A release build has no call stack and no source code to learn a class's name from."""

import shutil
import sys
from pathlib import Path

import pytest

from tests.export.support import export, play, write_preset

PROJECT = '[application]\nrun/main_scene="res://main.tscn"\n'
SCENE = """[gd_scene format=3]
[ext_resource type="Script" path="res://main.gd" id="1"]
[sub_resource type="GDScript" id="GDScript_shrine"]
script/source = "extends Node
class Heal extends Ping: pass
"
[node name="Main" type="Node"]
script = ExtResource("1")
[node name="Shrine" type="Node" parent="."]
script = SubResource("GDScript_shrine")
"""
MAIN = """extends Node
const Spells := preload("spells.gd")
const Mend = Spells.Heal
class Heal extends Ping: pass
func _ready():
	var types := [Mend, Mend.Slowly, Spells.Burn, Heal, $Shrine.Heal]
	types.map(func(type): Pings.emit(type.new()))
	var save := Pings.save_state()
	print("keys: ", " ".join(save.pings.map(func(ping): return ping.type)))
	print("names: ", " ".join(types.map(Pings._host.types.known_name)))
	print("missing: ", Pings.load_state(save))
	print("loaded: ", Pings.get_live().map(func(ping): return types.find(ping.get_script())))
	get_tree().quit()
"""


@pytest.mark.skipif(sys.platform != "linux", reason="exports for Linux")
def test_inner_classes_keep_their_names_and_keys(new_game, tmp_path):
    game = new_game(PROJECT)
    game.write("main.tscn", SCENE)
    game.write("main.gd", MAIN)
    shutil.copy(Path(__file__).with_name("spells.gd"), game.path)
    write_preset(game)
    export(game, tmp_path / "built/game")
    run = play(tmp_path / "built/game")
    run.check()
    keys = [
        "res://spells.gd:Heal",
        "res://spells.gd:Heal:Slowly",
        "res://spells.gd:Burn",
        "res://main.gd:Heal",
        "res://main.tscn::GDScript_shrine:Heal",
    ]
    assert run.lines[-4:] == [
        "keys: " + " ".join(keys),
        "names: Heal Slowly Burn Heal Heal",
        "missing: []",
        "loaded: [0, 1, 2, 3, 4]",
    ]
