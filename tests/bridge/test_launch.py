"""A game's launch loads only what every game needs."""

import subprocess
import sys

from pings_py.compiled.finder import _SELDOM_USED
from tests.harness.game import ROOT

LOADED_SCRIPTS = """extends Node
func _ready() -> void:
	for script in ["host/host", "debug/overlay", "saves/saving", "bridge/process_transport"]:
		print(script, " ", ResourceLoader.has_cached("res://addons/pings/%s.gd" % script))
	get_tree().quit()
"""


def test_the_engine_starts_without_the_python_front_or_the_tools():
    source = "import sys, pings_py.bridge.embedded; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", source], cwd=ROOT, text=True).split()
    wings = {name.split(".")[1] for name in loaded if name.startswith("pings_py.")}
    assert wings == {"bridge", "compiled", "core", "protocol"}
    assert not [name for name in loaded if name.startswith(_SELDOM_USED)]


def test_the_autoload_starts_without_the_overlay_or_saves(game):
    lines = game.run_script(LOADED_SCRIPTS, transport="embedded").lines
    assert [line for line in lines if line.endswith(" true")] == ["host/host true"]
