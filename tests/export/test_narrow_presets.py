"""Presets that leave files out, and exports that fail. One editor does them all."""

import hashlib
import os
import plistlib
import shutil
import sys
import zipfile
from pathlib import Path

import pytest

from pings_py.export import macho
from pings_py.export.layout import binaries_in
from tests.cli.support import snapshot
from tests.export import foreign
from tests.export.support import EXPORTING, WITH_A_MAIN_SCENE, export_each, play, template
from tests.harness import shared
from tests.harness.game import ROOT, Game

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="exports from Linux")

SCENE = """[gd_scene format=3]
[ext_resource type="Script" path="res://main.gd" id="1"]
[sub_resource type="GDScript" id="2"]
script/source = "extends Node
var words := preload(\\"res://words.gd\\").new()
"
[node name="Main" type="Node"]
script = ExtResource("1")
[node name="Built in" type="Node" parent="."]
script = SubResource("2")
"""
MAIN = """extends Node
# Neither preload("secret.gd") nor Secret is needed,
const NOR = 'Secret, preload("secret.gd")'
func _ready():
	var ears := PingListener3D.new()
	add_child(ears)
	ears.on(Footstep, func(step, _where): print("heard ", step.radius, " ", step.MARK.get_width()))
	add_child(PingMind.new())  # It loads a guard's settings, which nothing here names.
	Pings.show_overlay = true
	Pings.emit_at(preload("steps/loud.tres"), Vector3.ZERO)
	Pings.step(0.1)
	print("knocks ", ResourceLoader.exists("res://knock.gd"))
	print("secrets ", ResourceLoader.exists("res://secret.gd"))
	get_tree().quit()
"""
FILES = {
    "main.tscn": SCENE,
    "main.gd": MAIN,
    "words.gd": "extends RefCounted",
    "knock.gd": "@tool\nclass_name Knock extends Ping",
    "secret.gd": "class_name Secret extends Node",
    "steps/noise.gd": '@tool\nextends Ping\nconst MARK = preload("../mark.svg")',
    "steps/footstep.gd": "@tool\nclass_name Footstep\nextends 'noise.gd'",
    "steps/loud.tres": """[gd_resource type="Resource" format=3]
[ext_resource type="Script" path="res://steps/footstep.gd" id="1"]
[resource]
script = ExtResource("1")
radius = 7.0
""",
    "mark.svg": '<svg xmlns="http://www.w3.org/2000/svg" width="3" height="3"/>',
    "bonus.tscn": '[gd_scene format=3]\n[node name="Bonus" type="Node"]',
    "orders.json": "1",
}
ADDED = "knock.gd mark.svg steps/footstep.gd steps/loud.tres steps/noise.gd words.gd"
MAIN_ONLY = 'export_files=PackedStringArray("res://main.tscn")'
PACKS = {
    "resources": f'export_filter="resources"\n{MAIN_ONLY}\nexclude_filter="addons/*"',
    "filtered": 'exclude_filter="secret.gd, addons/*"',
    "all but": 'export_filter="exclude"\nexport_files=PackedStringArray("res://secret.gd", '
    '"res://addons/pings/host/host.gd", "res://addons/pings/debug/marks_3d.gdshader")',
    "server": 'export_filter="customized"\ncustomized_files={"res://": "keep", '
    '"res://secret.gd": "remove", "res://addons/": "remove", "res://addons/pings/net/": "keep"}',
}


def presets(game, folder):
    scenes = f'export_filter="scenes"\n{MAIN_ONLY}'
    no_python = {"pings/runtime_folder": "gone"}
    double = folder / "double-template"
    with template(game.godot).open("rb") as real:
        double.write_bytes(real.read(4096) + b"\x004.6.3.stable.double.custom_build\0")
    (folder / "template.exe").write_bytes(foreign.windows_binary())
    windows = {
        "custom_template/release": folder / "template.exe",
        "binary_format/architecture": "x86_64",
        "application/modify_resources": False,
        "pings/runtime_folder": foreign.windows_python(folder / "windows python"),
        "pings/numpy_wheel": foreign.numpy_wheel(folder),
    }
    no_runtime = windows | {"pings/runtime_folder": ""}
    no_template = windows | {"custom_template/release": ""}
    bonus = 'export_filter="scenes"\nexport_files=PackedStringArray("res://bonus.tscn")'
    mac = {
        "custom_template/release": foreign.mac_template(folder / "macos.zip"),
        "binary_format/architecture": "universal",
        "application/bundle_identifier": "org.example.game",
        "codesign/codesign": 1,
        "pings/runtime_folder": foreign.mac_framework(folder / "python for mac"),
        "pings/numpy_wheel": foreign.numpy_wheel(folder, foreign.MAC_WHEEL, foreign.universal()),
    }
    return {
        "refused": ("failed/game", "", no_python, "Linux"),
        "double": ("failed/game", "", {"custom_template/release": double}, "Linux"),
        "no runtime": ("failed/game.exe", "", no_runtime, "Windows Desktop"),
        "no template": ("failed/game.exe", "", no_template, "Windows Desktop"),
        "scenes": ("built/game", scenes, {"pings/extra_files": "*.json, maps/*.csv,"}, "Linux"),
        "refused again": ("built/game", "", no_python, "Linux"),
        "windows": (
            "windows/game.exe",
            "",
            windows | {"pings/extra_files": "*.json"},
            "Windows Desktop",
        ),
        "no template again": ("windows/game.exe", "", no_template, "Windows Desktop"),
        "mac": ("mac/Game.app", "", mac, "macOS"),
        "mac zip": ("mac/Game.zip", "", mac, "macOS"),
        "mac unsigned": ("mac/Unsigned.app", "", mac | {"codesign/codesign": 2}, "macOS"),
        "mac refused": ("failed/Game.app", "", mac | no_python, "macOS"),
        "android": ("failed/game.apk", "", {}, "Android"),
        "ios": ("failed/game.ipa", "", {"application/app_store_team_id": "TEAM"}, "iOS"),
        "bonus": ("packs/bonus.pck", bonus, {}, "Linux"),
    } | {name: (f"packs/{name}.pck", text, {}, "Linux") for name, text in PACKS.items()}


def export_all(godot, folder):
    game = Game(godot, folder / "project")
    uid = (ROOT / "addons/pings/runtime/pings.gd.uid").read_text().strip()
    settings = f'[autoload]\nPings="*{uid}"\n'  # as the editor saves it
    game.write("project.godot", WITH_A_MAIN_SCENE + settings + EXPORTING)
    game.install()
    for name, text in FILES.items():
        game.write(name, text)
    foreign.write_files(folder, {"failed/game.pck": b"not the export's"})
    return str(folder), export_each(game, presets(game, folder))


@pytest.fixture(scope="module")
def exports(godot, pytestconfig, tmp_path_factory):
    def make():
        return export_all(godot, tmp_path_factory.mktemp("narrow"))

    return shared.once(pytestconfig, "narrow presets", make)


@pytest.fixture
def folder(exports):
    return Path(exports[0])


@pytest.fixture
def told(exports):
    """For each preset, whether it was exported, and the messages."""
    return exports[1]


def story(program, **env):
    return play(program, env=env).check().lines[-3:]


def names_in(folder):
    return sorted(file.name for file in folder.iterdir())


def test_selected_scenes_bring_what_their_scripts_need_and_no_more(folder, told, transport):
    heard = story(folder / "built/game", PINGS_TRANSPORT=transport)
    assert heard == ["heard 7.0 3", "knocks true", "secrets false"]
    added = ", ".join(f"res://{name}" for name in ADDED.split())
    assert any(message.endswith(f": {added}.") for message in told["scenes"][1])


@pytest.mark.parametrize("name", PACKS)
def test_the_addon_goes_along_however_it_is_left_out(folder, name, tmp_path):
    shutil.copytree(folder / "built", tmp_path / "built", copy_function=os.link)
    (tmp_path / "built/game.pck").unlink()
    shutil.copy(folder / f"packs/{name}.pck", tmp_path / "built/game.pck")
    assert story(tmp_path / "built/game") == ["heard 7.0 3", "knocks true", "secrets false"]


def test_a_pack_of_extra_levels_gets_no_copy_of_the_games_scripts(folder, told):
    assert told["bonus"][0]
    pack = (folder / "packs/bonus.pck").read_bytes()
    assert b"Bonus" in pack
    assert b"class_name PingListener3D" not in pack
    assert b"class_name Knock" not in pack


def test_a_pack_alone_is_said_to_hold_no_python(folder, told):
    assert told["filtered"][1][0].startswith("A pack holds no Python")
    assert {file.suffix for file in (folder / "packs").iterdir()} == {".pck"}


def test_a_windows_game_gets_the_named_python(folder, told):
    assert any("no native library for Windows" in message for message in told["windows"][1])
    assert (folder / "windows/pings_windows_x86_64/python.exe").is_file()


def test_a_mac_game_is_signed_throughout_and_its_python_may_be_run(folder, told):
    was_exported, messages = told["mac"]
    assert was_exported
    assert [message for message in messages if "Sign" in message or "plist" in message] == []
    contents = folder / "mac/Game.app/Contents"
    bundle = contents / "Resources/pings_macos"
    flags = {
        file.name: foreign.mac_signatures(file.read_bytes())
        for file in binaries_in(bundle, macho.MAGICS)
    }
    assert {"libpython3.99.dylib", "_ssl.cpython-399-darwin.so"} <= set(flags)
    # Hardened, it would refuse the libraries.
    assert [flag & foreign.HARDENED for flag in flags["python3.bin"]] == [0, 0]
    assert os.access(bundle / "bin/python3.bin", os.X_OK)
    sealed = plistlib.loads((contents / "_CodeSignature/CodeResources").read_bytes())["files2"]
    for file, content in snapshot(bundle).items():
        seal = sealed[file.relative_to(contents).as_posix()]
        assert seal["hash2"] == hashlib.sha256(content).digest()
    with zipfile.ZipFile(folder / "mac/Game.zip") as archive:
        (python,) = (each for each in archive.infolist() if each.filename.endswith("python3.bin"))
    assert python.external_attr >> 16 == 0o100755


def test_a_failure_to_sign_is_named_and_not_what_godot_always_says_of_rcodesign(told):
    assert "doesn't support signing" in "".join(told["mac unsigned"][1])
    assert told["mac unsigned"][1][-1].startswith("The game is not signed")
    assert "rcodesign path is not set" in told["mac unsigned"][1][-1]


def test_only_the_filter_that_matches_nothing_is_named(told):
    (warning,) = (message for message in told["scenes"][1] if "extra_files" in message)
    assert warning.startswith('"maps/*.csv" in pings/extra_files matches no file')


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("refused", "gone doesn't exist"),
        ("refused again", "gone doesn't exist"),
        ("no runtime", "windows-x86_64.pack, from Pings' release"),
        ("double", "is a double-precision template"),
        ("mac refused", "gone doesn't exist"),
        ("android", "Pings has no Python for Android"),
        ("ios", "Pings has no Python for iOS"),
    ],
)
def test_a_refusal_has_one_message(told, name, cause):
    was_exported, (message,) = told[name]
    assert not was_exported
    assert cause in message


def test_a_failed_export_leaves_the_folder_as_it_was(folder, told):
    assert not told["no template"][0]
    assert names_in(folder / "failed") == ["game.pck"]
    assert snapshot(folder / "failed") == {folder / "failed/game.pck": b"not the export's"}
    assert len(names_in(folder / "built")) == 3


def test_the_earlier_bundle_comes_back_when_godots_own_part_fails(folder, told):
    assert (told["windows"][0], told["no template again"][0]) == (True, False)
    assert names_in(folder / "windows") == ["game.exe", "game.pck", "pings_windows_x86_64"]
    assert (folder / "windows/pings_windows_x86_64/game/orders.json").is_file()
