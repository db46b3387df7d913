"""`pings replay FILE [--set NAME.FIELD=VALUE]`"""

import argparse
from pathlib import Path

from pings_py.cli.terminal import (
    counted,
    print_notices,
    print_table,
    progress_line,
    refusing_bad_input,
    say,
)
from pings_py.protocol.enums import Falloff
from pings_py.recordings.changes import checked, fields_for
from pings_py.recordings.differences import Difference, Replay, StageDifference
from pings_py.recordings.recording import Recording

HELP = "Compute a recording again with no Godot, as it was or with changed values."

_SHOWN = 50


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", type=Path, help="a recording")
    parser.add_argument(
        "--set",
        metavar="NAME.FIELD=VALUE",
        type=_assignment,
        action="append",
        default=[],
        help="change a field of a ping type, a listener or a mind, such as FootstepPing.radius=6, "
        "Clerk/Eyes.angle=40 or Clerk.PingSight.rate=0.5",
    )
    parser.add_argument(
        "--all", action="store_true", help=f"list more than {_SHOWN} differences of each kind"
    )


def run(arguments: argparse.Namespace) -> int:
    with refusing_bad_input(), progress_line("Replaying") as progress:
        replay = Recording(arguments.file, progress=progress).replay(dict(arguments.set))
    print_notices(replay.notices)
    deliveries = counted(replay.deliveries, "delivery", "deliveries")
    say(f"Replayed {counted(replay.steps, 'step')} ({replay.seconds:.1f} s) with {deliveries}.")
    if replay.mismatch:
        say(replay.mismatch)
    elif replay.matches:
        say(f"Every delivery matches{', but not every stage' if replay.stages else ''}.")
    else:
        _print_differences(replay, None if arguments.all else _SHOWN)
    if arguments.all and replay.stages:
        say()
        heads = ["mind", "source", "from", "to", ">recorded", ">replayed"]
        print_table(heads, [*map(_stage_row, replay.stages)])
    return 0 if replay.matches else 1


def _print_differences(replay: Replay, limit: int | None) -> None:
    say(", ".join(f"{count:,} {kind}" for kind, count in replay.counts.items()) + ".")
    for kind, count in replay.counts.items():
        if not count:
            continue
        shown: list[Difference] = getattr(replay, kind)[:limit]
        heads = ["why"] if kind == "unknown" else ["responder", ">distance"]
        say()
        say(f"{kind.capitalize()}:")
        print_table([">time", ">ping", "type", "source", "listener", *heads], [*map(_row, shown)])
        if count > len(shown):
            say(f"... and {count - len(shown):,} more" + (" (--all lists them)" if limit else ""))


def _row(each: Difference) -> list[str]:
    last = [each.why] if each.why else [each.responder, f"{each.distance:.2f}"]
    who = [each.type, each.source or "-", each.listener or "-"]
    return [f"{each.time:.3f}", f"#{each.ping}", *who, *last]


def _stage_row(each: StageDifference) -> list[str]:
    times = ("never" if time is None else f"{time:.3f}" for time in (each.recorded, each.replayed))
    return [*(name or "-" for name in (each.mind, each.source, each.before, each.after)), *times]


def _assignment(text: str) -> tuple[str, object]:
    target, equals, value = (part.strip() for part in text.partition("="))
    if not equals:
        raise argparse.ArgumentTypeError(f"{text!r} must be like FootstepPing.radius=6")
    try:
        return target, checked(target, _parse(value, fields_for(target)[0].default))
    except (TypeError, ValueError) as error:
        raise argparse.ArgumentTypeError(f"{text!r}: {error}") from None


def _parse(text: str, default: object) -> object:
    choices: dict[str, object]
    if isinstance(default, bool):
        choices = {"true": True, "false": False}
    elif isinstance(default, Falloff):
        choices = {each.name.lower(): each for each in Falloff}
    elif isinstance(default, tuple):
        return [name.strip() for name in text.split(",") if name.strip()]
    else:
        return type(default)(text) if isinstance(default, (int, float)) else text
    if text.lower() not in choices:
        raise ValueError(f"the value must be one of {', '.join(choices)}")
    return choices[text.lower()]
