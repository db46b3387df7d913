"""A game with only the transports in it, and a puppet for its Python session."""

import json
import os
import shutil
import subprocess
import sys
import textwrap
import time
from pathlib import Path

import numpy as np

from tests.harness.game import PROJECT, ROOT, Game

FALLBACK = "Pings: using the process transport, because "

_SCRIPT = """extends Node
const Connector := preload("res://addons/pings/bridge/connector.gd")
static var kept: Variant
func ask(transport, python: String) -> String:
	return transport.exchange(("!" + python).to_utf8_buffer()).get_string_from_utf8()
func tell(value: Variant) -> void:
	print("told ", JSON.stringify(value))
func _ready() -> void:
	await scenario()
	get_tree().quit()
func scenario() -> void:
"""

IDENTIFY = """
    var transport := Connector.open()
    if transport:
        tell([transport.name, ask(transport, "import sys; reply = sys.prefix")])
    else:
        tell(null)
"""


class BareGame(Game):
    def __init__(self, godot, path):
        super().__init__(godot, path)
        self.configure()
        addon = (f"addons/pings/{wing}" for wing in ("bridge", "native", "protocol"))
        for folder in (*addon, "pings_py/bridge", "pings_py/protocol"):
            ignore = shutil.ignore_patterns("__pycache__", "wire.gd*")
            shutil.copytree(ROOT / folder, path / folder, ignore=ignore)
        self.write("pings_py/__init__.py", f'__version__ = "{addon_version()}"')
        self.write(
            "pings_py/compiled.py", "def complain_once(say):\n    pass  # There is no engine.\n"
        )
        puppet = Path(__file__).with_name("puppet_session.py").read_text()
        self.write("pings_py/bridge/session.py", puppet)
        self.variables = {"PINGS_PYTHON": sys.executable, "PYTHONPATH": None}

    def configure(self, **settings):
        lines = [f"engine/{name}={json.dumps(value)}\n" for name, value in settings.items()]
        self.write("project.godot", PROJECT + "\n[pings]\n" + "".join(lines))

    def environment(self, **changes):
        return super().environment(**self.variables | changes)

    def play(self, scenario, **options):
        """Run the body of a GDScript function. What it passes to `tell` ends up in `told`."""
        __tracebackhide__ = True
        run = self.run_script(_source(scenario), **options)
        run.told = [json.loads(line[5:]) for line in run.lines if line.startswith("told ")]
        return run

    def start(self, scenario, transport):
        """Like `play`, but hands back the running Godot."""
        script = self.write("scenario.gd", _source(scenario))
        main = "extends SceneTree\nfunc _init():\n\troot.add_child(load('%s').new())\n"
        command = [*self.command(), "--headless", "-s", self.write("main.gd", main % script)]
        env = self.environment(PINGS_TRANSPORT=transport)
        return subprocess.Popen(command, cwd=self.path, env=env, stdin=subprocess.DEVNULL)

    def customize_python(self, source):
        """Have every Python that this game starts run `source` first."""
        self.write("site/sitecustomize.py", textwrap.dedent(source))
        self.variables["PYTHONPATH"] = self.path / "site"


def _source(scenario):
    return _SCRIPT + textwrap.indent(textwrap.dedent(scenario), "    ").replace("    ", "\t")


def addon_version():
    source = (ROOT / "addons/pings/bridge/version.gd").read_text()
    return source.partition('const VERSION := "')[2].partition('"')[0]


def make_venv(folder, with_numpy=True):
    """A new venv, which borrows our numpy through a .pth file. Returns its interpreter."""
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder], check=True)
    if with_numpy:
        (site_packages(folder) / "numpy.pth").write_text(str(Path(np.__file__).parents[1]))
    return folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def site_packages(venv):
    return next(venv.rglob("site-packages"))


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return value


def is_running(pid):
    """A process that has ended but that nobody has collected doesn't count."""
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False
