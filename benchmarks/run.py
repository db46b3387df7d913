"""Time Pings against its rivals, and print the results as a Markdown table."""

import argparse
import io
import sys
import time

from benchmarks import report
from benchmarks.cases import CASES
from benchmarks.contest import run_case
from benchmarks.godot_project import ROOT
from benchmarks.in_godot import Game
from benchmarks.model import BenchmarkError, Case, Result, say
from pings_py.cli.errors import CommandError

_QUICK_SHARE = 10


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="dev.py bench",
        description=__doc__,
        epilog="cases:\n" + "\n".join(f"  {case.name:16}{case.title}" for case in CASES),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("names", metavar="CASE", nargs="*", help="default: all")
    parser.add_argument("--quick", action="store_true", help="a tenth of the steps, for tuning")
    parser.add_argument("--duel", action="store_true", help="only each case's first rival")
    parser.add_argument("--write", action="store_true", help="update docs/performance.md")
    arguments = parser.parse_args()
    known = [case.name for case in CASES]
    for name in arguments.names:
        if name not in known:
            parser.error(f"no case is named {name!r}; choose from: {', '.join(known)}")
    if arguments.write and (arguments.names or arguments.quick or arguments.duel):
        parser.error("--write replaces the whole table, so it takes no CASE, --quick or --duel")
    return arguments


def run_cases(cases: list[Case], *, quick: bool) -> tuple[list[Result], bool]:
    """The results, and whether every case gave some. A failing case doesn't stop the others."""
    results: list[Result] = []
    is_whole = True
    game = Game(ROOT / "build/benchmark/game")
    for number, case in enumerate(cases, 1):
        say(f"[{number}/{len(cases)}] {case.name}: {case.title}")
        start = time.monotonic()
        try:
            results += run_case(case, case.steps // (_QUICK_SHARE if quick else 1), game)
            say(f"  deliveries checked; {time.monotonic() - start:.0f} s")
        except BenchmarkError as error:
            say(f"bench: {error}")
            is_whole = False
    return results, is_whole


def main() -> int:
    arguments = parse_arguments()
    cases = [case for case in CASES if case.name in arguments.names or not arguments.names]
    if arguments.duel:
        cases = [case.duel() for case in cases]
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        if arguments.write:
            report.check_markers(report.PAGE)
        results, is_whole = run_cases(cases, quick=arguments.quick)
        if results:
            print(report.table(results))
        if arguments.write and is_whole:
            report.write(report.PAGE, results, report.hardware())
            say(f"Wrote {report.PAGE} and its chart")
    except (BenchmarkError, CommandError) as error:
        say(f"bench: {error}")
        return 1
    return 0 if is_whole else 1


if __name__ == "__main__":
    sys.exit(main())
