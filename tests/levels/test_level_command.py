"""`pings level`, and the editor's menu entry that does the same."""

import re
import shutil
import sys

import pytest

from pings_py.cli.main import main
from pings_py.formats.levels.file import LevelError, read
from tests.levels.museum import write_into
from tests.levels.poses import pose_at

SCENE = """[gd_scene format=3]

[ext_resource type="Script" path="res://{name}.gd" id="1"]

[node name="Main" type="Node3D"]
script = ExtResource("1")
"""
ROCK = "v 0 0 0\nv {size} 0 0\nv 0 1 0\nf 1 2 3\n"
QUARRY = """extends Node3D
func _ready():
	var start := Marker3D.new()
	start.name = "Start"
	start.position = preload("rock.obj").get_aabb().size + Vector3(0, 0, randf())
	add_child(start)
"""
MENU = """@tool
extends EditorPlugin

func _ready():
	await get_tree().create_timer(0.2).timeout
	while EditorInterface.get_resource_filesystem().is_scanning():
		await get_tree().process_frame
	EditorInterface.open_scene_from_path("res://attic.tscn")
	await get_tree().process_frame
	var base := EditorInterface.get_base_control()
	for menu: PopupMenu in base.find_children("*", "PopupMenu", true, false):
		for index in menu.item_count:
			if menu.get_item_text(index) == "Export Level for Pings...":
				menu.index_pressed.emit(index)
	await get_tree().process_frame
	await get_tree().process_frame
	var dialog: AcceptDialog = base.get_child(-2)
	base.get_child(-1).set_option_default(0, 1)
	base.get_child(-1).get_ok_button().pressed.emit()
	while not "attic.level" in dialog.dialog_text:
		await get_tree().process_frame
	print(dialog.dialog_text)
	dialog.get_ok_button().pressed.emit()
	await get_tree().process_frame
	get_tree().quit()
"""


def add_scene(game, name, script):
    game.write(f"{name}.gd", script)
    return game.write(f"{name}.tscn", SCENE.format(name=name))


@pytest.fixture
def level(capsys, monkeypatch):
    """Runs the command, and gives its exit code with all that it printed."""

    def run(game, *arguments):
        for name, value in game.environment(GODOT=game.godot).items():
            monkeypatch.setenv(name, value)
        code = main(["level", str(game.path), *map(str, arguments)])
        return code, "".join(capsys.readouterr())

    return run


def test_a_project_is_imported_whenever_it_has_changed(new_game, level, monkeypatch):
    game = new_game()
    scene, file = add_scene(game, "quarry", QUARRY), game.path / "quarry.level"
    game.write("rock.obj", ROCK.format(size=2))
    code, said = level(game, scene, "--watch", 0)
    assert (code, said.splitlines()[0]) == (0, "Importing the project...")
    assert f"Wrote {file}: 0 colliders, 0 listeners" in said
    first = file.read_bytes()
    file.unlink()
    assert "Importing" not in level(game, "quarry.tscn", "--watch", 0)[1]
    assert file.read_bytes() == first

    game.write("rock.obj", ROCK.format(size=5))
    with pytest.raises(LevelError, match=r"stale: res://rock\.obj changed"):
        read(file)
    assert read(file, allow_stale=True).nodes.position[-1, 0] == 2
    monkeypatch.setattr("pings_py.cli.commands.level.import_project", lambda *_: sys.exit("again"))
    with pytest.raises(SystemExit, match="again"):
        level(game, game.path / "quarry.tscn")


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("func _ready():\n\tget_child(0, 1, 2)", r"res://broken\.gd(, line |:)3"),
        ("func _process(_delta):\n\t[].front().free()", r"res://broken\.gd(, line |:)3"),
        ("func _ready():\n\twhile true:\n\t\tOS.delay_msec(50)", "it took over 1 s"),
    ],
    ids=["parse", "run", "hang"],
)
def test_a_broken_scene_is_told_and_leaves_the_old_file(
    new_game, level, monkeypatch, script, cause
):
    monkeypatch.setattr("pings_py.cli.commands.level.import_project", lambda *_: None)
    game = new_game(imported=True)
    scene = add_scene(game, "broken", f"extends Node3D\n{script}\n")
    game.write("broken.level", "the old one")
    code, said = level(game, scene, "--timeout", 1 if "over" in cause else 60)
    assert (code, (game.path / "broken.level").read_text()) == (1, "the old one")
    assert re.search(f"pings level: res://broken.tscn was not exported: .*{cause}", said)


def test_mistakes_are_told_before_godot_starts(new_game, level):
    game = new_game()
    scene = add_scene(game, "hall", "extends Node3D\n")
    assert "has no scene res://vault.tscn" in level(game, "res://vault.tscn")[1]
    assert "is no level; choose another" in level(game, scene, "-o", game.path / "hall.tscn")[1]
    with pytest.raises(SystemExit):
        level(game, scene, "--watch", "nan")
    shutil.rmtree(game.path / "addons")
    assert "run `pings install`" in level(game, scene)[1]
    assert not (game.path / ".godot").exists()


def test_the_menu_exports_the_open_scene_which_is_2d_and_in_a_viewport(new_game):
    game = new_game(imported=True)
    write_into(game)
    game.write("addons/driver/plugin.gd", MENU)
    settings = 'name="D"\ndescription=""\nauthor=""\nversion=""\nscript="plugin.gd"\n'
    driver = game.write("addons/driver/plugin.cfg", "[plugin]\n" + settings)
    project = (game.path / "project.godot").read_text()
    game.write("project.godot", project.replace('plugin.cfg"', f'plugin.cfg", "{driver}"'))
    said = "Wrote res://attic.level: 1 collider, 4 listeners, 0 minds, 0 lights, 2 patrols."
    assert said in game.run_editor(timeout=120).lines

    attic = read(game.path / "attic.level")
    assert attic.is_2d
    assert not attic.snapshot.entities.anchors.read("space")[:2].any()
    # Mirrored, he has been turned over about y, so his eyes stay above him.
    patrol = attic.patrols["View/Sentry"]
    turns = [abs(pose_at(patrol, time)[1]) for time in (200.5, 201.5)]
    assert turns == pytest.approx([0, 3.1416], abs=0.001)
    assert not patrol.turns[:, 2].any()
    # His round takes longer than the watching, so it comes from his path.
    assert attic.patrols["View/Line/Creeper"].times[-1] == pytest.approx(50)
