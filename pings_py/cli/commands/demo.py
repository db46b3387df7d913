"""`pings demo [NAME] [--headless]`"""

import argparse
import os
import sys
from pathlib import Path

from pings_py.cli.arguments import seconds
from pings_py.cli.demo_project import demo_names, prepare_project
from pings_py.cli.errors import CommandError
from pings_py.cli.godot import find_godot
from pings_py.cli.godot_run import run_godot

HELP = "Run a demo scene. With no display it plays itself and prints what happens."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", nargs="?", default="yard", help="default: yard")
    parser.add_argument("--headless", action="store_true", help="play itself, with no window")
    parser.add_argument(
        "--timeout",
        type=seconds,
        default=300,
        metavar="SECONDS",
        help="the most that a headless run may take (default: 300)",
    )


def run(arguments: argparse.Namespace) -> int:
    name = arguments.name
    if name not in (known := demo_names()):
        raise CommandError(f"no demo is named {name!r}; choose from: {', '.join(known)}")
    godot = find_godot()
    command: list[str | Path] = [godot, "--path", prepare_project(godot)]
    command.append(f"res://scenes/{name}/{name}.tscn")
    env = {"PINGS_PYTHON": os.environ.get("PINGS_PYTHON") or sys.executable}

    if arguments.headless or not _has_display():
        command += ["--headless", "--fixed-fps", "60", "--", "--autoplay"]
        result = run_godot(command, timeout=arguments.timeout, env=env, echo=True)
        failed = result.failure() is not None
    else:
        result = run_godot(command, timeout=None, env=env, echo=True)
        # Other errors here are mostly the machine's, such as a missing sound card.
        failed = result.script_failed or result.exit_code != 0
    if failed:
        raise CommandError(f"{name} failed: {result.failure()}")
    return 0


def _has_display() -> bool:
    is_set = any(os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY"))
    return is_set or sys.platform in ("win32", "darwin")
