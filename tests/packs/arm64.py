"""The zip and the pack for Linux arm64, in Debian's editor and template, under qemu-user.

`python tools/dev.py arm64` runs this file, which is not collected otherwise.
"""

import shlex
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from pings_py.cli.godot import cache_folder
from pings_py.export.pack import FOLDER, Pack
from tests.export.support import export, play, write_preset
from tests.harness.game import ROOT, Game
from tests.packs.built import built_pack
from tests.packs.test_unzip_and_go import unzipped
from tools.packs.archive import write_archive

YARD = "res://scenes/yard/yard.tscn"
SECONDS = 900
REPORTER = """extends Node
func _ready():
	Pings.step(0.0)
	print("%s on %s" % [Pings.transport, Engine.get_architecture_name()])
"""


@pytest.fixture(scope="module")
def root():
    folder = cache_folder() / "godot-arm64"
    subprocess.run(["bash", ROOT / "tools/get-godot", "--arm64", folder], check=True)
    return folder


@pytest.fixture(scope="module")
def pack(pytestconfig):
    return built_pack(pytestconfig, "linux-arm64")


@pytest.fixture(scope="module")
def yard(godot, pack, tmp_path_factory):
    project = (ROOT / "project.godot").read_text(encoding="utf-8")
    project = project.replace("[debug]", 'Reporter="*res://reporter.gd"\n[debug]')
    game = Game(godot, tmp_path_factory.mktemp("yard") / "project")
    game.write("project.godot", project)
    shutil.copytree(ROOT / "scenes", game.path / "scenes")
    with zipfile.ZipFile(pack.with_suffix(".zip")) as archive:
        archive.extractall(game.path)
    game.write("reporter.gd", REPORTER)
    game.import_files(timeout=SECONDS)
    return game


@pytest.fixture(scope="module")
def exported(yard, root):
    template = root / "usr/bin/godot-template-release"
    write_preset(yard, {"custom_template/release": template, "binary_format/architecture": "arm64"})
    program = yard.path.parent / "built/yard"
    export(yard, program, env={"PINGS_PYTHON": sys.executable})
    emulate(program.with_name("pings_linux_arm64") / "bin/python3", root)
    return program


def emulate(program, root):
    program.rename(program.with_name(f"{program.name}-arm64.exe"))
    program.write_text(emulating_script(root))
    program.chmod(0o755)


def emulate_in_the_pack(pack, root):
    with zipfile.ZipFile(pack) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    # The writer gives the run bit by name.
    files["base/bin/python3-arm64.exe"] = files["base/bin/python3"]
    files["base/bin/python3"] = emulating_script(root).encode()
    write_archive(pack, files)


def emulating_script(root):
    """Takes a program's place, since what an emulated program starts is not emulated."""
    return f'#!/bin/sh\nexec {shlex.quote(str(root / "emulate"))} -0 "$0" "$0-arm64.exe" "$@"\n'


def story(run, first_line):
    return run.lines[run.lines.index(first_line) + 1 :]


def test_the_small_blas_multiplies_as_numpy_does(pack, root, tmp_path):
    Pack(pack).unpack(tmp_path)
    products = Path(__file__).with_name("products.py")
    subprocess.run([root / "emulate", tmp_path / "bin/python3", products], check=True)


def test_the_exported_yard_tells_this_machines_story(yard, exported, root, transport):
    # The zip has no library for this machine.
    here = yard.run_scene(YARD, "--autoplay", env={"PINGS_PYTHON": sys.executable})
    env = {"PINGS_TRANSPORT": transport}
    there = play(exported, "--autoplay", env=env, wrapper=[root / "emulate"], timeout=SECONDS)
    there.check()
    told = story(there, f"{transport} on arm64")
    assert "Player gets away unseen!" in told
    assert told == story(here, "process on x86_64")
    assert "uncompiled" not in there.output


def test_the_readmes_example_prints_from_the_zip_in_the_editors_binary(
    new_game, pack, root, tmp_path
):
    only_bash = tmp_path / "bin"
    only_bash.mkdir()
    (only_bash / "bash").symlink_to(shutil.which("bash"))
    game = unzipped(new_game, pack)
    emulate_in_the_pack(game.path / FOLDER / pack.name, root)
    game.command = lambda: [root / "emulate", root / "usr/bin/godot", "--path", game.path]
    options = {"env": {"PATH": only_bash}, "timeout": SECONDS}
    game.run_editor("--", "enable", **options)
    shutil.copytree(game.path.with_name("example"), game.path, dirs_exist_ok=True)
    for transport in ("embedded", "process"):
        run = game.run_scene("res://main.tscn", transport=transport, **options)
        assert {"Heard at 0.5", f"transport: {transport}"} <= {*run.lines}
        assert "uncompiled" not in run.output
