"""`pings replay FILE [--set TYPE.FIELD=VALUE]`"""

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
from pings_py.recordings.changes import FIELDS
from pings_py.recordings.differences import Difference, Replay
from pings_py.recordings.recording import Recording

HELP = "Compute a recording again with no Godot, as it was or with changed values."

_SHOWN = 50


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", type=Path, help="a recording")
    parser.add_argument(
        "--set",
        metavar="TYPE.FIELD=VALUE",
        type=_assignment,
        action="append",
        default=[],
        help="change a field of a ping type and its subtypes, such as FootstepPing.radius=6",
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
        say("Every delivery matches.")
    else:
        _print_differences(replay, None if arguments.all else _SHOWN)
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


def _assignment(text: str) -> tuple[str, object]:
    target, equals, value = (part.strip() for part in text.partition("="))
    type_name, _, field = target.rpartition(".")
    if not (equals and type_name and field in FIELDS):
        raise argparse.ArgumentTypeError(
            f"{text!r} must be like FootstepPing.radius=6; the fields are {', '.join(FIELDS)}"
        )
    try:
        return target, FIELDS[field].check(field, _parse(value, FIELDS[field].default))
    except (TypeError, ValueError) as error:
        raise argparse.ArgumentTypeError(f"{text!r}: {error}") from None


def _parse(text: str, default: object) -> object:
    choices: dict[str, object]
    if isinstance(default, bool):
        choices = {"true": True, "false": False}
    elif isinstance(default, Falloff):
        choices = {each.name.lower(): each for each in Falloff}
    else:
        return type(default)(text) if isinstance(default, (int, float)) else text
    if text.lower() not in choices:
        raise ValueError(f"the value must be one of {', '.join(choices)}")
    return choices[text.lower()]
