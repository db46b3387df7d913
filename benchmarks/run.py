"""Time Pings against its rivals, and print the results as a Markdown table."""

import argparse
import io
import os
import sys
import time
from collections import defaultdict

from benchmarks import page, report
from benchmarks.cases import CASES
from benchmarks.contest import run_case
from benchmarks.games import games_in
from benchmarks.godot_project import ROOT
from benchmarks.kept import KeptResults, Origin, present_origin
from benchmarks.model import BenchmarkError, Case, Result, say
from pings_py import compiled
from pings_py.cli.errors import CommandError

FOLDER = ROOT / "build/benchmark"


def parse_arguments() -> argparse.Namespace:
    listed = [f"  {case.name:16}{case.title}" for case in CASES if case.host != "release"]
    parser = argparse.ArgumentParser(
        prog="dev.py bench",
        description=__doc__,
        epilog="\n".join(["cases (add -release to one in Godot for a release build):", *listed]),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("names", metavar="CASE", nargs="*", help="default: all")
    parser.add_argument("--quick", action="store_true", help="a tenth of the steps, for tuning")
    parser.add_argument("--duel", action="store_true", help="only each case's first rival")
    parser.add_argument(
        "--write",
        action="store_true",
        help="run those named and those with no figures from this code and machine, "
        "then update docs/performance.md",
    )
    parser.add_argument(
        "--mixed",
        action="store_true",
        help="with --write, take figures from other code or machines too, and say so on the page",
    )
    arguments = parser.parse_args()
    known = [case.name for case in CASES]
    for name in arguments.names:
        if name not in known:
            parser.error(f"no case is named {name!r}; choose from: {', '.join(known)}")
    if arguments.write and (arguments.quick or arguments.duel):
        parser.error("--write needs whole runs, so it takes no --quick or --duel")
    if arguments.mixed and not arguments.write:
        parser.error("--mixed goes with --write")
    return arguments


def choose(arguments: argparse.Namespace, kept: KeptResults, here: Origin) -> list[Case]:
    def is_wanted(case: Case) -> bool:
        if case.name in arguments.names:
            return True
        if not arguments.write:
            return not arguments.names
        origin = kept.origin(case)
        return not (origin and (arguments.mixed or origin.agrees_with(here)))

    cases = [case.duel() if arguments.duel else case for case in CASES if is_wanted(case)]
    return [case.quick() if arguments.quick else case for case in cases]


def handicap() -> str:
    """Why Pings would run slower here than it does for its users; empty if it wouldn't."""
    if os.environ.get("PINGS_LOOPS") == "gdscript":
        return "PINGS_LOOPS keeps the native library's loops from running."
    return compiled.complaint()


def run_cases(cases: list[Case], kept: KeptResults | None, here: Origin) -> bool:
    """Print the results, and return whether every case gave some. A failure stops no other case."""
    results: list[Result] = []
    failed = []
    games = games_in(FOLDER)
    for number, case in enumerate(cases, 1):
        say(f"[{number}/{len(cases)}] {case.name}: {case.title}")
        start = time.monotonic()
        try:
            found = case.results(run_case(case, games))
        except BenchmarkError as error:
            say(f"bench: {error}")
            failed.append(case.name)
            continue
        say(f"  checked; {time.monotonic() - start:.0f} s")
        results += found
        if kept:
            kept.keep(case, found, here)
    if results:
        print(report.table(results))
    if failed:
        say(f"bench: failed: {' '.join(failed)}")
    return not failed


def describe_origins(cases: list[Case], kept: KeptResults, here: Origin) -> str:
    strays = defaultdict(list)
    for case in cases:
        if (origin := kept.origin(case)) and not origin.agrees_with(here):
            machine = "" if origin.machine == here.machine else f" on {origin.machine}"
            strays[f"commit {origin.commit}{machine}"].append(f"`{case.name}`")
    notes = [f"Measured at the earlier {at}: {', '.join(names)}." for at, names in strays.items()]
    return " ".join([f"Measured on {here.machine}.", *notes])


def bench(arguments: argparse.Namespace) -> bool:
    is_tuning = arguments.quick or arguments.duel
    if (problem := handicap()) and not is_tuning:
        raise BenchmarkError(f"{problem} Only --quick and --duel run like that.")
    if arguments.write:
        page.check_markers(page.PAGE)
    kept, here = KeptResults(FOLDER / "results.json"), present_origin()
    is_whole = run_cases(choose(arguments, kept, here), None if is_tuning else kept, here)
    if problem:
        say(f"bench: these aren't the figures that users get: {problem}")
    if arguments.write and is_whole:
        origins = describe_origins(CASES, kept, here)
        page.write(page.PAGE, [result for case in CASES for result in kept.results(case)], origins)
        say(f"Wrote {page.PAGE} and its chart. {origins}")
    return is_whole


def main() -> int:
    arguments = parse_arguments()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        return 0 if bench(arguments) else 1
    except (BenchmarkError, CommandError) as error:
        say(f"bench: {error}")
        return 1


if __name__ == "__main__":
    sys.exit(main())
