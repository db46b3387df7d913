import re
import sys

import pytest

from pings_py.lab import assert_sneakable
from tests.lab.routes.halls import EAST, JUNCTION, WEST, Footstep, add_guard, hall


@pytest.fixture
def level(tmp_path, monkeypatch):
    """It is dark enough to cross before the guard, until the lamp is lit."""
    monkeypatch.chdir(tmp_path)
    level = hall(JUNCTION)
    level.world().ambient_light = 0.1
    add_guard(level, 6.5, 4.5, name="Clerk", hears=0.1)
    level.world().add_light((6.5, 2.5, 1.5), range=5, energy=3, name="Lantern")
    return level


def failure_of(level, **options):
    with pytest.raises(AssertionError) as failure:
        assert_sneakable(level, WEST, EAST, within=6, **options)
    return str(failure.value).splitlines()


def test_it_returns_an_unseen_route_and_draws_nothing(level, tmp_path):
    level.light("Lantern").enabled = False
    assert assert_sneakable(level, WEST, EAST, noise=Footstep(), speed=2.0).length == 10
    assert list(tmp_path.iterdir()) == []


def test_a_failure_has_the_place_the_time_the_guard_the_lamp_and_a_picture(level, tmp_path):
    verdict, why, drawn = failure_of(level)
    # The view begins 4.4 m on, at 2.2 s. It takes up to 0.1 s for a look, and then 0.25 s.
    assert re.search(r'Clerk reached the stage "suspicious" after 2\.[56] s', verdict)
    assert re.search(r"with the thief at \(6\.[57], 0.0, 1.5\)", verdict)
    assert "(ambient 0.10, Lantern " in why
    [picture] = (tmp_path / "pings-pictures").glob("hall-test_sneakable-test_a_failure_has*.png")
    assert drawn == f"Picture: {picture}"
    assert picture.read_bytes().startswith(b"\x89PNG")
    assert picture.with_name(".gdignore").exists()


def test_it_fails_as_well_where_the_picture_cannot_be_written(level, tmp_path):
    (tmp_path / "taken").write_text("")
    verdict, _, drawn = failure_of(level, picture="taken/seen.png")
    assert "Clerk reached" in verdict
    assert drawn.startswith("There is no picture: ")


def test_it_fails_as_well_with_nothing_to_draw_with(level, monkeypatch):
    monkeypatch.delitem(sys.modules, "pings_py.lab.drawing.picture", raising=False)
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    verdict, _, drawn = failure_of(level)
    assert "Clerk reached" in verdict
    assert "godot-pings[lab]" in drawn


def test_a_level_with_nobody_to_notice_him_proves_nothing(level):
    level.node("Clerk").remove()
    level.world().add_listener(WEST, name="Switch").on(Footstep, lambda *_: None)
    with pytest.raises(ValueError, match="'hall' has nobody who could notice the thief"):
        assert_sneakable(level, WEST, EAST)


def test_bad_input_is_an_error_and_no_verdict(level):
    with pytest.raises(TypeError, match="level must be a Level"):
        assert_sneakable(level.world(), WEST, EAST)
    with pytest.raises(TypeError, match="picture must be a path"):
        assert_sneakable(level, WEST, EAST, picture=True)
    with pytest.raises(TypeError, match="sped"):
        assert_sneakable(level, WEST, EAST, sped=2)
