"""`pings history FILE`"""

import argparse
import math
from collections import Counter
from pathlib import Path

from pings_py.cli.errors import CommandError
from pings_py.cli.files import write_atomically
from pings_py.cli.terminal import (
    counted,
    print_notices,
    print_table,
    progress_line,
    refusing_bad_input,
    say,
)
from pings_py.core.senses.gate import decimal
from pings_py.pages.history import render_page
from pings_py.protocol.ids import INDEX_BITS
from pings_py.recordings.recording import Recording
from pings_py.recordings.records import RecordedPing
from pings_py.recordings.stages import stage_changes

HELP = "Say what happened in a recording and why, or write it as a web page."

_MOST_IN_SUMMARY = 20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", type=Path, help="a recording")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--pings", metavar="TYPE", nargs="?", const="", help="list the pings, or those of a type")
    add("--listener", metavar="NAME", help="list all that one listener got")
    add("--minds", metavar="NAME", nargs="?", const="", help="list the minds' changes of stage")
    add(
        "--explain",
        metavar=("PING", "LISTENER"),
        nargs=2,
        help="why a listener did or didn't get a ping, given by its number or as a type's latest",
    )
    add(
        "--html",
        metavar="OUT",
        type=Path,
        help="write one page that shows who got each ping, and why others didn't",
    )
    for option, name, default in (("--from", "start", 0.0), ("--to", "end", math.inf)):
        parser.add_argument(
            option,
            dest=name,
            metavar="SECONDS",
            type=_seconds,
            default=default,
            help=f"the game time at which to {name}",
        )


def run(arguments: argparse.Namespace) -> int:
    if arguments.start > arguments.end:
        raise CommandError("--from must not be later than --to")
    page: Path | None = arguments.html
    with refusing_bad_input():
        if page:
            _write_page(arguments, page)
            return 0
        with progress_line("Reading") as progress:
            recording = Recording(
                arguments.file, start=arguments.start, end=arguments.end, progress=progress
            )
            notices = recording.notices
        print_notices(notices)
        if arguments.explain:
            _explain(recording, *arguments.explain)
        elif arguments.listener is not None:
            _print_listener(recording, arguments.listener)
        elif arguments.minds is not None:
            _print_minds(arguments)
        elif arguments.pings is not None:
            _print_pings(recording, arguments.pings)
        else:
            _print_summary(recording)
    return 0


def _write_page(arguments: argparse.Namespace, page: Path) -> None:
    if page.exists() and page.samefile(arguments.file):
        raise CommandError("--html would overwrite the recording; give the page another name")
    with progress_line("Reading") as progress:
        text, notices = render_page(arguments.file, arguments.start, arguments.end, progress)
    print_notices(notices)
    write_atomically(page, text.encode())
    say(f"Wrote {page}")


def _seconds(text: str) -> float:
    try:
        if (seconds := float(text)) >= 0:
            return seconds
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"{text!r} is not a number of seconds")


def _print_summary(recording: Recording) -> None:
    timeline, (start, end) = recording.timeline, recording.span
    calls = timeline.deliveries.keep(timeline.deliveries.were_called())
    totals = (
        counted(timeline.pings.size, "ping"),
        counted(timeline.pulses.size, "pulse"),
        counted(calls.size, "delivery", "deliveries"),
        counted(len(recording.listener_names), "listener"),
    )
    say(f"From {start:.1f} s to {end:.1f} s: {', '.join(totals)}.")

    kinds = {ping.id: (ping.type, ping.category) for ping in recording.pings()}
    heard = set(calls.ping.tolist())
    pulses = Counter(kinds[ping] for ping in timeline.pulses.ping.tolist())
    deliveries = Counter(kinds[ping] for ping in calls.ping.tolist())
    unheard = Counter(kind for ping, kind in kinds.items() if ping not in heard)
    _print_top(
        ["type", "category", ">pings", ">unheard", ">pulses", ">deliveries"],
        [
            [*kind, count, unheard[kind], pulses[kind], deliveries[kind]]
            for kind, count in Counter(kinds.values()).most_common()
        ],
    )
    got = Counter(calls.listener.tolist())
    listeners = sorted(recording.listener_names.items(), key=lambda each: -got[each[0]])
    _print_top(
        [">number", "listener", ">deliveries"],
        [[f"#{key >> INDEX_BITS}", name, got[key]] for key, name in listeners],
    )


def _print_top(heads: list[str], rows: list[list[object]]) -> None:
    if rows:
        say()
        print_table(heads, rows[:_MOST_IN_SUMMARY])
    if len(rows) > _MOST_IN_SUMMARY:
        say(f"... and {len(rows) - _MOST_IN_SUMMARY:,} more")


def _print_pings(recording: Recording, type_name: str) -> None:
    calls = recording.timeline.deliveries
    got = Counter(calls.ping[calls.were_called()].tolist())
    print_table(
        [">time", ">ping", "type", "source", ">cause", ">deliveries", "ending", "payload"],
        [
            [
                f"{ping.time:.3f}",
                *_about(ping),
                f"#{ping.cause}" if ping.cause else "-",
                got[ping.id],
                ping.ending or "live",
                " ".join(f"{name}={value}" for name, value in ping.payload.items()),
            ]
            for ping in (_of_type(recording, type_name) if type_name else recording.pings())
        ],
    )


def _print_listener(recording: Recording, listener: str) -> None:
    measures = ("distance", "attenuation", "threshold")
    print_table(
        [">time", ">ping", "type", "source", *(f">{x}" for x in measures), "responder", "response"],
        [
            [
                f"{call.time:.3f}",
                *_about(call.ping),
                *(decimal(getattr(call, name)) for name in measures),
                call.responder,
                call.effect or call.response,
            ]
            for call in recording.deliveries(listener)
        ],
    )


def _print_minds(arguments: argparse.Namespace) -> None:
    with progress_line("Reading") as progress:
        changes = stage_changes(arguments.file, arguments.start, arguments.end, progress)
    name = arguments.minds
    chosen = [each for each in changes if not name or f"/{name}/" in f"/{each.mind}/"]
    if not changes:
        say("No mind changed its stage.")
    elif not chosen:
        minds = ", ".join(sorted({each.mind for each in changes})[:_MOST_IN_SUMMARY])
        raise ValueError(f"no mind {name!r} changed its stage; these did: {minds}")
    else:
        print_table(
            [">time", "mind", "source", "from", "to", "told by"],
            [[f"{time:.3f}", *(word or "-" for word in words)] for time, *words in chosen],
        )


def _explain(recording: Recording, which: str, listener: str) -> None:
    number = which.removeprefix("#")
    ping = recording.ping(int(number)) if number.isdecimal() else _of_type(recording, which)[-1]
    say(f"#{ping.number} {ping.type}, emitted at {ping.time:.3f} s")
    calls, pulses = recording.deliveries(listener, ping), recording.timeline.pulses
    pulses = pulses.keep(pulses.ping == ping.id)
    # A lasting ping's latest pulse alone would hide that an earlier one got through.
    if calls and calls[0].table != pulses.table[-1]:
        say(f"At {calls[0].time:.3f} s: {recording.explain(ping, listener, table=calls[0].table)}")
    when = f"At {pulses.time[-1]:.3f} s: " if pulses.size else ""
    say(f"{when}{recording.explain(ping, listener)}")


def _of_type(recording: Recording, type_name: str) -> list[RecordedPing]:
    if pings := recording.pings(type_name):
        return pings
    types = ", ".join(sorted({ping.type for ping in recording.pings()})) or "none"
    raise ValueError(f"there is no ping of type {type_name!r}; the types are: {types}")


def _about(ping: RecordedPing) -> list[str]:
    return [f"#{ping.number}", ping.type, ping.source or "-"]
