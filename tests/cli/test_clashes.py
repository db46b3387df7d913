"""Names that a game has already taken."""

import re

import pytest

from pings_py.cli.clashes import find_clashes
from pings_py.cli.project_file import ProjectFile
from tests.cli.support import pings, refusal, snapshot
from tests.export.foreign import write_files
from tests.harness.game import ROOT


def clashes(folder, files):
    write_files(folder, {"project.godot": b"config_version=5\n"} | files)
    return find_clashes(ProjectFile(folder / "project.godot"))


@pytest.mark.parametrize(
    ("source", "line"),
    [
        (b"\xef\xbb\xbfclass_name Ping", 1),
        (b"extends Node\r\n\r\nclass_name Ping\r\n", 3),
        (b"class_name\tPing extends Node # mine", 1),
        (b'@tool @icon("res://#1.svg") @abstract class_name Ping', 1),
        (b"extends 'base.gd'; class_name Ping", 1),
        (b"class_name \\\r\n\tPing", 1),
        (b"# Zo\xeb's \"own\nclass_name Ping", 2),
    ],
)
def test_a_class_is_found_however_it_is_saved(tmp_path, source, line):
    found = clashes(tmp_path, {"net/lag.gd": source})
    assert found == [f"class_name Ping (res://net/lag.gd, line {line})"]


def test_every_global_name_counts_and_so_does_an_inner_class(tmp_path):
    sources = "".join(file.read_text("utf-8") for file in ROOT.glob("addons/pings/**/*.gd"))
    names = [*re.findall(r"(?m)^class_name (\w+)", sources), "Pings", "PingNative"]
    files = {f"{name}.gd": f"class_name {name}".encode() for name in names}
    found = clashes(tmp_path, files | {"addons/net/z.gd": b"extends Node\nclass Ping:\n\tpass"})
    assert len(found) == len(names) + 1
    assert found[-1] == "class Ping (res://addons/net/z.gd, line 2)"


def test_what_godot_doesnt_take_for_a_global_name_is_no_clash(tmp_path):
    harmless = b'''class_name PingPong extends Ping
# class_name Ping
var a := "class_name Ping \\" class_name Ping"
var b := """ " \nclass_name Ping\n"""
var c := r'\\' class_name Ping'
var my_class_name: Ping
'''
    ignored = ["old/deep/a.gd", ".cache/a.gd", ".a.gd", "other/a.gd", "a.txt", "addons/pings/a.gd"]
    files = dict.fromkeys(ignored, b"class_name Ping") | {"pong.gd": harmless}
    files |= {"old/.gdignore": b"", "other/project.godot": b""}
    files["project.godot"] = b'[autoload]\nPing="res://not_global.gd"\n'
    (tmp_path / "loop").symlink_to(tmp_path)
    (tmp_path / "dangling.gd").symlink_to(tmp_path / "gone")
    assert clashes(tmp_path, files) == []


def test_install_and_doctor_name_each_clash_and_its_file(tmp_path):
    project = b'[autoload]\nPingNetwork="*res://net.gd"\n'
    write_files(tmp_path, {"project.godot": project, "lag.gd": b"class_name Ping"})
    before = snapshot(tmp_path)
    named = "the autoload PingNetwork (res://net.gd), class_name Ping (res://lag.gd, line 1)"
    assert named in refusal(pings("install", tmp_path))
    assert snapshot(tmp_path) == before
    doctor = pings("doctor", tmp_path)
    assert doctor.returncode == 1
    assert f"FAIL  game       the game has names that Pings needs: {named}" in doctor.stdout
