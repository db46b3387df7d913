"""Run tests of GDScript suites in Godot, and give each its failures and its output."""

import json
import re
import uuid

from tests.harness.process import TIMEOUT, problems_in

RUNNER = "res://tests/harness/runner.tscn"
_BEGIN = "@@begin "
_TEST = re.compile(rf"\n{_BEGIN}([^\n]+)\n(.*?)(?:\n@@end ([^\n]*)\n|\Z)", re.DOTALL)
_DEFINITION = re.compile(r"func (test_\w+)\s*\(")


def find_tests(source):
    """The line of each test of a suite, by its name."""
    matches = map(_DEFINITION.match, source.splitlines())
    return {match[1]: line for line, match in enumerate(matches) if match}


def run_suites(game, tests, transport, timeout=TIMEOUT):
    """Map each test, named as `res://suite.gd::test`, to its `failures` and `output`.

    One process runs them all, and the time limit is for each. After a fault that no test can be
    blamed for, such as a leak at exit, each suite runs again alone to show whose it is.
    """
    together = _run(game, tests, transport, timeout)
    suites = {}
    for test in tests:
        suites.setdefault(test.rpartition("::")[0], []).append(test)
    if len(suites) == 1 or not _has_stray_faults(together):
        return together
    alone = {}
    for own_tests in suites.values():
        alone |= _run(game, own_tests, transport, timeout)
    return alone if _has_stray_faults(alone) else together


def write_list(game, tests):
    """The runner's argument. A command line is too short for every test's name."""
    return game.write(f"scratch/{uuid.uuid4().hex}.txt", "\n".join(tests))


def _has_stray_faults(results):
    return any(result["has_stray_faults"] for result in results.values())


def _run(game, tests, transport, timeout):
    """After a test that hangs or crashes, another process runs the rest."""
    results = {}
    while waiting := [test for test in tests if test not in results]:
        arguments = ["--fixed-fps", "60", RUNNER, "--", transport, write_list(game, waiting)]
        run = game.run_unchecked(*arguments, transport=transport, timeout=timeout, heartbeat=_BEGIN)
        none_began = _result([], [f"no test began: Godot {run.ending}"], run.output)
        results |= _read(run) or dict.fromkeys(waiting, none_began)
    return results


def _read(run):
    matches = list(_TEST.finditer(run.output))
    outside = _TEST.sub("", run.output)
    stray = [f"at start-up or exit (narrow down with -k): {p}" for p in problems_in(outside)]
    if run.exit_code != 0 and all(match[3] for match in matches):
        stray.append(f"after the last test, Godot {run.ending}")

    results = {}
    for match in matches:
        test, output, report = match.groups()
        failures = json.loads(report) if report else [f"the test didn't end: Godot {run.ending}"]
        results[test] = _result(failures, stray, output + (outside if stray else ""))
    return results


def _result(own, stray, output):
    return {"failures": own + stray, "has_stray_faults": bool(stray), "output": output}
