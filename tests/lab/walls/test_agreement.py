"""The lab's walls give the answers that real Godot does."""

import uuid
from collections import defaultdict

import numpy as np
import pytest

from tests.harness.game import PROJECT, ROOT
from tests.harness.suite_run import find_tests, run_suites
from tests.lab.walls.spying import questions_in

SPIED = """extends "res://{suite}"
func before_each():
	preload("res://tests/lab/walls/spy.gd").install("{suite}")
	super()
"""
ZOO = "tests/lab/walls/zoo.gd"
# The spy's own look at the builders uses up their wait.
LEFT_OUT = "test_a_level_that_keeps_growing_holds_no_ping_for_long"


@pytest.fixture
def ask(tmp_path, monkeypatch):
    def run(game, *suites, only=""):
        monkeypatch.setenv("PINGS_SPY", str(tmp_path / "spied"))
        tests = []
        for suite in suites:
            spied = game.write(f"scratch/{uuid.uuid4().hex}.gd", SPIED.format(suite=suite))
            names = find_tests((ROOT / suite).read_text())
            tests += [f"{spied}::{name}" for name in names if name != LEFT_OUT and only in name]
        results = run_suites(game, tests, "embedded")
        assert [each["failures"] for each in results.values()] == [[]] * len(tests)
        return list(questions_in(tmp_path / "spied"))

    return run


def test_every_ray_of_the_addons_own_levels_agrees(ask, game):
    names = ("levels", "actors", "shadows", "sense_walls")
    questions = ask(game, *(f"tests/addon/host/senses/test_{name}.gd" for name in names))
    assert len(questions) > 700
    assert [
        (each.label, each.rays.take(rows), each.godot[rows], each.lab[rows])
        for each in questions
        if len(rows := each.differing())
    ] == []


def check_kinds(questions, count):
    by_kind = defaultdict(list)
    for each in questions:
        by_kind[each.label] += zip(each.godot, each.lab, strict=True)
    assert len(by_kind) == count
    for kind, pairs in by_kind.items():
        godot, lab = np.transpose(pairs)
        assert 0.03 < (godot < 1).mean() < 0.97, kind
        assert np.isclose(godot, lab).mean() >= 0.99, kind


def test_random_rays_through_every_kind_of_collider_agree(ask, game):
    check_kinds(ask(game, ZOO), 23)


def test_jolt_has_the_same_shapes(ask, new_game):
    game = new_game(PROJECT + '[physics]\n3d/physics_engine="Jolt Physics"\n', imported=True)
    for folder in ("harness", "addon/support", "lab/walls"):
        game.copy_tests(f"tests/{folder}")
    check_kinds(ask(game, ZOO, only="test_shapes_in_3d"), 10)
