"""A temporary Godot project, and the ways to run it."""

import atexit
import functools
import json
import os
import re
import shutil
import tempfile
import uuid
from pathlib import Path

from pings_py.cli.game import install
from tests.harness.process import TIMEOUT, run_process

ROOT = Path(__file__).resolve().parents[2]

PROJECT = """\
config_version=5

[application]

config/name="Test game"

[debug]

file_logging/enable_file_logging.pc=false

[rendering]

renderer/rendering_method="gl_compatibility"
"""

_SCENE = """\
[gd_scene format=3]

[ext_resource type="Script" path="{script}" id="1"]

[node name="Main" type="{base}"]
script = ExtResource("1")
"""

_COPIED = {".gd", ".uid", ".tres", ".tscn", ".json", ".py", ".cfg"}
_NOT_INHERITED = {"PINGS_PYTHON", "PINGS_TRANSPORT", "DISPLAY", "WAYLAND_DISPLAY"}


@functools.cache
def cache_folder():
    """One for all of this process's games, which spares each editor its help."""
    folder = tempfile.mkdtemp(prefix="pings-test-cache-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder


class Game:
    def __init__(self, godot, path):
        self.godot = godot
        self.path = path

    def write(self, name, text):
        """Add a file, and return its res:// path."""
        file = self.path / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(text.encode())
        return f"res://{name}"

    def install(self):
        install(self.path)

    def copy_tests(self, folder="tests"):
        for file in (ROOT / folder).rglob("*"):
            if file.suffix in _COPIED:
                target = self.path / file.relative_to(ROOT)
                target.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(file, target)

    def import_files(self, **options):
        """Needed once before a run, and again after adding a script with a `class_name`."""
        __tracebackhide__ = True
        return self.run("--import", **options)

    def run_script(self, script, *user_arguments, **options):
        """Run a script that extends Node as the scene. `script` is source or a res:// path."""
        __tracebackhide__ = True
        name = f"scratch/{uuid.uuid4().hex}"
        if not script.startswith("res://"):
            script = self.write(f"{name}.gd", script)
        source = (self.path / script.removeprefix("res://")).read_text()
        base = re.match(r"extends (Node[23]D)\b", source)
        scene = self.write(
            f"{name}.tscn", _SCENE.format(script=script, base=base[1] if base else "Node")
        )
        return self.run_scene(scene, *user_arguments, **options)

    def run_scene(self, scene, *user_arguments, **options):
        """Run a scene until it quits, at 60 ticks a game second and as fast as it can."""
        __tracebackhide__ = True
        return self.run("--fixed-fps", "60", scene, "--", *user_arguments, **options)

    def export_level(self, scene, file, watch=0, **options):
        """As `pings level` does, but with no import. Returns its problem, summary and notes."""
        __tracebackhide__ = True
        answer = file.with_suffix(".json")
        script = "res://addons/pings/levels/command.gd"
        self.run(
            "--fixed-fps", "60", "--script", script, "--", scene, file, watch, answer, **options
        )
        return json.loads(answer.read_text(encoding="utf-8"))

    def run_editor(self, *arguments, **options):
        __tracebackhide__ = True
        return self.run("--editor", *arguments, **options)

    def run(self, *arguments, expect=(), exit_code=0, **options):
        """Run Godot, and fail the test on a time-out or a problem line that it doesn't `expect`."""
        __tracebackhide__ = True
        return self.run_unchecked(*arguments, **options).check(expect, exit_code)

    def run_unchecked(
        self, *arguments, transport=None, display=None, env=None, timeout=TIMEOUT, heartbeat=None
    ):
        screen = ["--audio-driver", "Dummy"] if display else ["--headless"]
        command = [*self.command(), *screen, *map(str, arguments)]
        # One transport runs the native loops and the other their twins, so both are held to all.
        loops = "gdscript" if transport == "process" else None
        changes = {"PINGS_TRANSPORT": transport, "PINGS_LOOPS": loops, "DISPLAY": display}
        changes |= env or {}
        return run_process(command, self.environment(**changes), timeout, heartbeat)

    def command(self):
        return [self.godot, "--path", self.path]

    def environment(self, **changes):
        """Ours, but with Godot's settings and user:// beside the game. None removes a variable."""
        env = {name: value for name, value in os.environ.items() if name not in _NOT_INHERITED}
        env["XDG_CACHE_HOME"] = cache_folder()
        for kind in ("CONFIG", "DATA"):
            folder = self.path.with_name(f"{self.path.name}-home") / kind.lower()
            folder.mkdir(parents=True, exist_ok=True)
            env[f"XDG_{kind}_HOME"] = folder
        return {name: str(value) for name, value in (env | changes).items() if value is not None}
