"""The harness fails when it should."""

import os
import subprocess
import sys
import uuid

import pytest

from tests.harness.game import ROOT
from tests.harness.suite_run import RUNNER, run_suites, write_list

FAULTY = "res://tests/harness/self_test/faulty_suite.gd"
SOUND = "res://tests/harness/self_test/test_helpers.gd::test_comparisons_look_at_values"


def reasons(game, *tests, **options):
    """A test with no suite in its name is the faulty suite's."""
    named = {test: test if "::" in test else f"{FAULTY}::{test}" for test in tests}
    results = run_suites(game, list(named.values()), "process", **options)
    return {test: "\n".join(results[name]["failures"]) for test, name in named.items()}


def twice(game, source):
    """Its `test_it`, in two suites."""
    return [game.write(f"scratch/{uuid.uuid4().hex}.gd", source) + "::test_it" for _ in range(2)]


def test_each_fault_fails_its_own_test_and_no_other(game):
    expected = {
        "test_false_check": "faulty_suite.gd:6: the guard slept",
        "test_unequal": 'got [1, "2"], expected [1, 2]',
        "test_not_near": "expected (0.0, 0.0, 0.1)",
        "test_nan_is_near_nothing": "got nan",
        "test_no_check": "made no check",
        "test_error": "unexpected error: out of arrows",
        "test_warning": "unexpected warning: low on arrows",
        "test_error_on_a_thread": "unexpected error: far away",
        "test_missing_error": "expected 1 error(s), saw 0",
        "test_error_too_often": "unexpected error: again",
        "test_abort": "test_abort aborted",
        "test_abort_after_await": "test_abort_after_await aborted",
        "test_leaked_node": "leaked a node",
        "test_quit": "didn't end",
    }
    found = reasons(game, *expected, "test_sound")
    assert found.pop("test_sound") == ""
    for test, reason in expected.items():
        assert reason in found[test]


def test_a_leak_at_exit_fails_its_own_suite_and_no_other(game):
    found = reasons(game, "test_leaked_object", SOUND)
    assert "leaked at exit" in found["test_leaked_object"]
    assert found[SOUND] == ""


def test_a_leak_that_takes_two_suites_fails_both(game):
    source = """extends "res://tests/harness/suite.gd"
func test_it():
	check(not Engine.has_meta("was_here") or Object.new() != null)
	Engine.set_meta("was_here", true)
"""
    found = reasons(game, *twice(game, source))
    assert ["leaked at exit" in reason for reason in found.values()] == [True, True]


def test_each_suite_gets_a_new_autoload(game):
    source = """extends "res://tests/harness/suite.gd"
func test_it():
	check(Pings.time < 1 and not Pings.show_activation_labels)
	Pings.show_activation_labels = true
	await physics_ticks(120)
	check(Pings.time > 1.9)
"""
    assert list(reasons(game, *twice(game, source)).values()) == ["", ""]


def test_a_hang_fails_and_the_other_suites_still_run(game):
    found = reasons(game, "test_hang", SOUND, timeout=5)
    assert "the test didn't end: Godot timed out" in found["test_hang"]
    assert found[SOUND] == ""


def test_the_wrong_transport_fails(game):
    run = game.run_scene(RUNNER, "embedded", write_list(game, [SOUND]), transport="process")
    assert r"the transport is \"process\", not \"embedded\"" in run.output


def test_a_parse_error_fails_only_its_own_suite(new_game):
    game = new_game()
    game.copy_tests("tests/harness")
    broken = game.write("test_broken.gd", "class_name Broken extends Node\nfunc test_it(:\n")
    game.run_unchecked("--import")
    found = reasons(game, "test_sound", f"{broken}::test_it", SOUND)
    assert "no test began" in found.pop(f"{broken}::test_it")
    assert found == {"test_sound": "", SOUND: ""}


@pytest.mark.parametrize(
    ("body", "options", "reason"),
    [
        ("push_warning('odd'); get_tree().quit()", {}, "unexpected: WARNING: odd"),
        ("get_tree().quit()", {"expect": ["odd"]}, "never logged: odd"),
        ("get_tree().quit(3)", {}, "exited with code 3"),
        ("pass", {"timeout": 1}, "timed out"),
    ],
)
def test_a_script_run_fails_on_problems(game, body, options, reason):
    with pytest.raises(pytest.fail.Exception, match=reason):
        game.run_script(f"extends Node\nfunc _ready():\n\t{body}\n", **options)


def test_a_game_can_draw_on_a_virtual_screen(game, display):
    script = "extends Node\nfunc _ready():\n\tprint(DisplayServer.get_name())\n\tget_tree().quit()"
    assert "X11" in game.run_script(script, display=display).lines


@pytest.mark.parametrize(("ci", "outcome"), [("", "2 skipped"), ("true", "2 failed")])
def test_without_godot_suites_skip_except_in_ci(tmp_path, ci, outcome):
    suite = "tests/harness/self_test/test_helpers.gd"
    command = [sys.executable, "-m", "pytest", suite, "-k", "clean", "-p", "no:cacheprovider"]
    env = os.environ | {"GODOT": str(tmp_path / "missing"), "CI": ci}
    run = subprocess.run(
        [*command, f"--basetemp={tmp_path / 'run'}"],
        cwd=ROOT,
        env=env,
        capture_output=True,
        text=True,
        check=False,
    )
    assert outcome in run.stdout.splitlines()[-1]
    assert "which is not a program" in run.stdout
