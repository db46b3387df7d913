"""Run the tests of a GDScript suite in Godot, and give each its failures and its output."""

import json
import re

from tests.harness.process import TIMEOUT, problems_in

_RUNNER = "res://tests/harness/runner.tscn"
_BEGIN = "@@begin "
_TEST = re.compile(rf"\n{_BEGIN}(\w+)\n(.*?)(?:\n@@end ([^\n]*)\n|\Z)", re.DOTALL)


def run_suite(game, suite, tests, transport, timeout=TIMEOUT):
    """Map each test to its `failures` and `output`. The time limit is for each test.

    One process runs them all, unless a test hangs or crashes: then another runs the rest.
    """
    results = {}
    while waiting := [test for test in tests if test not in results]:
        arguments = ["--fixed-fps", "60", _RUNNER, "--", transport, suite, *waiting]
        run = game.run_unchecked(*arguments, transport=transport, timeout=timeout, heartbeat=_BEGIN)
        results |= _read(run) or {
            test: {"failures": [f"no test began: Godot {run.ending}"], "output": run.output}
            for test in waiting
        }
    return results


def _read(run):
    matches = list(_TEST.finditer(run.output))
    outside = _TEST.sub("", run.output)
    # Nothing tells which test caused a fault at start-up or exit, so they all get it.
    shared = [f"at start-up or exit (narrow down with -k): {p}" for p in problems_in(outside)]
    if run.exit_code != 0 and all(match[3] for match in matches):
        shared.append(f"after the last test, Godot {run.ending}")

    results = {}
    for match in matches:
        test, output, report = match.groups()
        failures = json.loads(report) if report else [f"the test didn't end: Godot {run.ending}"]
        results[test] = {
            "failures": failures + shared,
            "output": output + (outside if shared else ""),
        }
    return results
