"""Shared by the tests of the command line."""

import os
import shutil
import subprocess
import sys

from tests.harness.game import ROOT

AUTOLOAD = 'Pings="*res://addons/pings/runtime/pings.gd"'
PLUGIN = '"res://addons/pings/plugin.cfg"'


def run(*command, cwd=None, **changes):
    """Run a program with no display. Keywords change its environment; None removes a variable."""
    unset = dict.fromkeys(["DISPLAY", "WAYLAND_DISPLAY", "PINGS_PYTHON", "PINGS_TRANSPORT"])
    env = {k: str(v) for k, v in (os.environ | unset | changes).items() if v is not None}
    return subprocess.run(
        command, cwd=cwd, env=env, capture_output=True, text=True, timeout=400, check=False
    )


def pings(*arguments, **changes):
    return run(sys.executable, "-m", "pings_py", *arguments, **changes)


def refusal(result):
    """The one line with which a command failed."""
    assert result.returncode == 1
    (line,) = result.stderr.splitlines()
    return line


def snapshot(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def copy_checkout(target, *names):
    """Part of the checkout, as a fresh clone has it."""
    ignore = shutil.ignore_patterns("__pycache__", "bin", ".local", "*.so", "*.pyd")
    target.mkdir(exist_ok=True)
    for name in names:
        if (ROOT / name).is_dir():
            shutil.copytree(ROOT / name, target / name, ignore=ignore)
        else:
            shutil.copy(ROOT / name, target / name)
    return target
