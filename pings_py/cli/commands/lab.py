"""`pings lab LEVEL`"""

import argparse
import math
from pathlib import Path

from pings_py.cli.errors import CommandError
from pings_py.cli.files import write_atomically
from pings_py.cli.terminal import progress_line, refusing_bad_input, say

HELP = "Write a level's heat maps and its safest route as one offline page."

_PLACE = "a node's path, or a point such as 3,0,-4; in 2D, x,y"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("level", metavar="LEVEL", type=Path, help="a file from `pings level`")
    add("-o", "--output", type=Path, metavar="FILE", help="default: NAME.html, in this folder")
    add("--start", type=_place, metavar="PLACE", help=f"{_PLACE} (default: Start, or the thief)")
    add(
        "--via", type=_place, metavar="PLACE", action="append", default=[], help="a stop on the way"
    )
    add("--goal", type=_place, metavar="PLACE", help="default: a node named Goal or Exit")
    add("--thief", metavar="PATH", help="default: the visible body that is no guard's")
    add(
        "--noise",
        metavar="NAME",
        action="append",
        default=[],
        help="a preset, an emitter or a ping type; may be repeated (default: the thief's steps)",
    )
    add(
        "--open",
        dest="doors",
        metavar="DOOR",
        action="append",
        default=[],
        help="the path of a door to take as open; may be repeated",
    )
    add("--speed", type=_positive, help="in m/s or px/s (default: 2 or 64)")
    add("--cell", type=_positive, metavar="SIZE", help="of the heat maps (default: 0.5 m or 16 px)")
    add("--allow-stale", action="store_true", help="even if the scene has changed since")


def run(arguments: argparse.Namespace) -> int:
    # The other commands shouldn't wait for the lab to load.
    from pings_py.lab import Level
    from pings_py.lab.page.rendering import render_page
    from pings_py.lab.page.study import Study

    output: Path = arguments.output or Path(f"{arguments.level.stem}.html")
    if output.suffix.lower() not in (".html", ".htm") or output.is_dir():
        raise CommandError(f"the page's file must end in .html, unlike {str(output)!r}")
    try:
        with refusing_bad_input():
            level = Level.load(arguments.level, allow_stale=arguments.allow_stale)
            asked = ("thief", "noise", "start", "via", "goal", "doors", "speed", "cell")
            study = Study(level, **{name: getattr(arguments, name) for name in asked})
            for what, pick in study.picks:
                say(f"{what + ':':7}{pick}")
            with progress_line("Finding a route") as progress:
                route, verdict = study.route(progress)
            for line in verdict.split("\n"):
                say(line)
            with progress_line("Making heat maps") as progress:
                maps = study.maps(study.seconds(route), progress)
            page = render_page(study, maps, route, verdict)
    except ImportError as error:
        raise CommandError(str(error)) from None
    write_atomically(output, page.encode())
    say(f"Wrote {output}.")
    return 0


def _place(text: str) -> str | list[float]:
    try:
        return [float(each) for each in text.strip("() ").split(",")] if "," in text else text
    except ValueError:
        return text


def _positive(text: str) -> float:
    try:
        if 0 < float(text) < math.inf:
            return float(text)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"{text!r} is not a number above 0")
