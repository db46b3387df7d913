"""Ask a game, in real Godot, which Python it finds and which transport it opens."""

import json
import tempfile
from pathlib import Path
from typing import NamedTuple

from pings_py.cli.godot_run import run_godot
from pings_py.compiled import COMPLAINT

_TIMEOUT = 120
_MARK = "pings-doctor:"

# A bare MainLoop, unlike a SceneTree, starts none of the game's autoloads or scenes.
# It must pass in a game that makes every warning an error.
_SCRIPT = f"""
extends MainLoop

@warning_ignore_start("inferred_declaration")
const _Connector := preload("res://addons/pings/bridge/connector.gd")
const _PythonFinder := preload("res://addons/pings/bridge/python_finder.gd")

func _initialize() -> void:
	var transport := _Connector.open()
	if transport:
		var python := _PythonFinder.new({_TIMEOUT}).find()
		print("{_MARK}", JSON.stringify([transport.name, python["executable"]]))

func _process(_delta: float) -> bool:
	return true
"""


class Opened(NamedTuple):
    transport: str
    """Empty if none opened."""
    python: str
    remark: str
    """Why it isn't embedded, if it isn't."""
    complaint: str = ""
    """Why the game's engine is uncompiled, if it is."""


def probe_transport(godot: Path, game: Path) -> Opened:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        script = Path(folder, "probe.gd")
        script.write_text(_SCRIPT)
        # A log of our own, so that the game's logs aren't rotated away.
        options: list[str | Path] = ["--script", script, "--log-file", Path(folder, "log")]
        run = run_godot([godot, "--headless", "--path", game, *options], timeout=_TIMEOUT)

    complaints = [line.removeprefix("Pings: ") for line in run.lines if COMPLAINT in line]
    remark = _addon_message([line for line in run.lines if COMPLAINT not in line])
    for line in run.lines:
        if line.startswith(_MARK):
            transport, python = json.loads(line.removeprefix(_MARK))
            return Opened(transport, python, remark, "".join(complaints[:1]))
    return Opened("", "", remark or run.failure() or "Godot gave no answer")


def _addon_message(lines: list[str]) -> str:
    message: list[str] = []
    for line in lines:
        if message and line.lstrip().startswith(("at: ", _MARK)):
            break
        if message or line.removeprefix("ERROR: ").startswith("Pings: "):
            message.append(line.removeprefix("ERROR: ").removeprefix("Pings: "))
    return "\n".join(message)
