"""Parse the command line, run one subcommand, and turn failures into one line."""

import argparse
import io
import os
import sys
from collections.abc import Sequence

from pings_py import __version__
from pings_py.cli.commands import demo, doctor, history, install, lab, level, replay
from pings_py.cli.errors import CommandError

COMMANDS = {
    "install": install,
    "doctor": doctor,
    "demo": demo,
    "replay": replay,
    "history": history,
    "level": level,
    "lab": lab,
}


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A path that the terminal can't show must not fail a command that has done its work.
        sys.stdout.reconfigure(errors="backslashreplace")
    arguments = _parser().parse_args(argv)
    try:
        exit_code = int(COMMANDS[arguments.command].run(arguments))
        sys.stdout.flush()
        return exit_code
    except BrokenPipeError:
        # `| head` has seen enough. Python flushes once more as it exits, and must not fail then.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except (CommandError, OSError) as error:
        print(f"pings {arguments.command}: {_describe(error)}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="pings", description="Spatial events for Godot 4.")
    parser.add_argument("--version", action="version", version=f"pings {__version__}")
    subparsers = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, command in COMMANDS.items():
        subparser = subparsers.add_parser(name, help=command.HELP, description=command.HELP)
        command.add_arguments(subparser)
    return parser


def _describe(error: Exception) -> str:
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename2 or error.filename}: {error.strerror}"
    return str(error)
