"""A game exported from the pack for Linux arm64, in Debian's template, under qemu-user.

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
from pings_py.export.pack import Pack
from tests.export.support import export, play, write_preset
from tests.harness.game import ROOT, Game
from tests.packs.built import built_pack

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
    """Put a script in its place, since what an emulated program starts is not emulated."""
    real = program.rename(program.with_name(f"{program.name}-arm64"))
    command = shlex.join(map(str, [root / "emulate", "-0", program, real]))
    program.write_text(f'#!/bin/sh\nexec {command} "$@"\n')
    program.chmod(0o755)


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
