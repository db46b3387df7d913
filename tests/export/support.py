"""Shared by the tests of shipping: the Asset Library zip, a numpy wheel, presets and exports."""

import importlib.metadata
import json
import os
import re
import zipfile
from pathlib import Path

import pytest

from tests.harness.game import PROJECT, ROOT
from tests.harness.process import Run, run_process
from tools.package import addon_files
from tools.packs.archive import write_archive

ENABLED = """
[autoload]

Pings="*res://addons/pings/runtime/pings.gd"

[editor_plugins]

enabled=PackedStringArray("res://addons/pings/plugin.cfg")
"""

EXPORTING = '[editor_plugins]\nenabled=PackedStringArray("res://addons/exporter/plugin.cfg")\n'
_EXPORTER = '[plugin]\nname="Exporter"\ndescription=""\nauthor=""\nversion=""\nscript="exporter.gd"'

MAIN_SCENE = """[gd_scene format=3]
[ext_resource type="Script" path="res://main.gd" id="1"]
[node name="Main" type="Node"]
script = ExtResource("1")
"""
WITH_A_MAIN_SCENE = PROJECT.replace("[debug]", 'run/main_scene="res://main.tscn"\n[debug]')
HEAR = """extends Node
func _ready():
	var radio := PingGlobalListener.new()
	add_child(radio)
	radio.on(Ping, func(_ping, _locality): print("heard, ", Pings.transport))
	Pings.broadcast(Ping.new())
	Pings.step(0.1)
	get_tree().quit()
"""
# Debian's release template logs this for any Control in a container, also without Pings.
_TEMPLATE_NOISE = re.compile(
    r"(?m)^ERROR: Attempt to disconnect .*'(size_flags|visibility)_changed', callable: ''.\n.*\n"
)
_PRESET = """[preset.{index}]

name="Game"
platform="{platform}"
runnable=true
export_filter="all_resources"
include_filter=""
exclude_filter=""
{settings}

[preset.{index}.options]

"""


def unzip_addon(game):
    """Install as from the Asset Library, with the binaries of this machine alone."""
    archive = game.path.with_name(f"{game.path.name}.zip")
    libraries = ROOT.glob("addons/pings/native/bin/libpings.*")
    write_archive(archive, addon_files(libraries, ROOT / "pings_py/compiled"))
    with zipfile.ZipFile(archive) as zipped:
        zipped.extractall(game.path)


def repack_numpy(folder):
    """A wheel of the installed numpy, so that no test needs the network."""
    numpy = importlib.metadata.distribution("numpy")
    tag = numpy.read_text("WHEEL").partition("Tag: ")[2].split()[0]
    wheel = folder / f"numpy-{numpy.version}-{tag}.whl"
    folder.mkdir(exist_ok=True)
    with zipfile.ZipFile(wheel, "w") as archive:
        for file in numpy.files:
            if {"..", "__pycache__", "f2py"}.isdisjoint(file.parts):
                archive.write(file.locate(), file.as_posix())
    return wheel


def template(godot):
    path = Path(os.environ.get("GODOT_TEMPLATE") or godot.with_name("godot-template-release"))
    if not path.is_file():
        pytest.skip("needs Godot's Linux release template; name it in GODOT_TEMPLATE")
    return path


def write_preset(game, options=None, platform="Linux", exclude=""):
    game.write("export_presets.cfg", preset(game, options, platform, f'exclude_filter="{exclude}"'))


def preset(game, options, platform, settings, index=0):
    """Its sections of export_presets.cfg. The lines of `settings` overrule the usual ones."""
    architecture = os.uname().machine.replace("aarch64", "arm64")
    options = {
        "custom_template/release": template(game.godot),
        "binary_format/architecture": architecture,
    } | (options or {})
    lines = [f"{name}={json.dumps(value, default=str)}\n" for name, value in options.items()]
    return _PRESET.format(platform=platform, settings=settings, index=index) + "".join(lines)


def export(game, output, how="--export-release", **options):
    __tracebackhide__ = True
    output.parent.mkdir(parents=True, exist_ok=True)
    return game.run(how, "Game", output, timeout=240, **options)


def export_each(game, presets, **run_options):
    """In one editor, of a game that has the exporter plugin enabled, as by EXPORTING.

    `presets` has, by name and in order: the output beside the game, the settings, the options and
    the platform. The result has, by name, whether it was exported, and the messages.
    """
    game.write("addons/exporter/plugin.cfg", _EXPORTER)
    game.write("addons/exporter/exporter.gd", Path(__file__).with_name("exporter.gd").read_text())
    sections = []
    for index, (name, (output, text, options, platform)) in enumerate(presets.items()):
        (game.path.parent / output).parent.mkdir(exist_ok=True)
        settings = f'{text}\nname="{name}"\nexport_path="../{output}"'
        sections.append(preset(game, options, platform, settings, index))
    game.write("export_presets.cfg", "".join(sections))
    run = game.run_unchecked("--editor", "--", *presets, timeout=300, **run_options)
    assert run.exit_code == 0, run.output
    assert "SCRIPT ERROR" not in run.output, run.output
    lines = (line.removeprefix("exported: ") for line in run.lines if line.startswith("exported"))
    return {name: told for name, *told in map(json.loads, lines)}


def play(program, *arguments, env=None, wrapper=(), timeout=120):
    """Run an exported game as a player with no Python would: in an all but empty environment."""
    env = {"LANG": "C", "XDG_DATA_HOME": str(program.parents[1] / "user data"), **(env or {})}
    command = [*wrapper, program, "--headless", "--fixed-fps", "60", "--", *arguments]
    run = run_process(command, env, timeout)
    return Run(_TEMPLATE_NOISE.sub("", run.output), run.exit_code)


def size_of(folder):
    return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())
