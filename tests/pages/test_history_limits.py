"""What the history page leaves out of a large recording, and that it says so."""

import math

from pings_py import Mind, Sense, Stage
from tests.pages.support import answers, arguments_of, clock, is_drawn, listed, on_map
from tests.recordings.support import Footstep, command, guard, record_a_walk, recorded, run

LIMITS = "pings_py.pages.history"


def test_a_pulse_that_is_left_out_gives_the_command_that_answers(show, heist, monkeypatch, capsys):
    monkeypatch.setattr(f"{LIMITS}.answers.MOST_ANSWERS", 16)
    file = heist.with_suffix(".pings")
    browser = show(file, "#1&at=1.4&guard=1")
    assert browser.ask("data.answers.group.length") <= 20
    [offered] = browser.texts("#verdict code")
    assert command(capsys, *arguments_of(offered, file))[1][-1].startswith(
        "At 1.400 s: Sight from Thief was out of the view of Guard/Eyes: 45.0 degrees"
    )
    browser.click("#missed button")
    assert answers(browser, "verdict")[0][1] == "out of view by 45.0°"
    # The last pulse before he is seen is among those that are kept.
    assert answers(show(file, "#1&at=2&guard=1"), "verdict")[0][1] == "out of view by 45.0°"


def test_of_a_crowd_the_nearest_are_explained(show, tmp_path, capsys):
    file = tmp_path / "a crowd.pings"
    with recorded(file) as world:
        for number in range(600):
            ears = guard(world, f"Guard{number}", 0)
            ears.position = (10 + number // 20 * 5, 0, number % 20 * 5)
        world.emit(Footstep())
        run(world)
    browser = show(file)
    assert answers(browser, "missed")[0][:2] == ("Guard0", "out of range by 2.0 m")
    assert "100 listeners further off" in browser.texts("#missed .left-out")[0]
    browser.click_at(*on_map(browser, 60, 0))
    assert answers(browser, "verdict")[0][:2] == ("Guard200", "out of range by 52.0 m")
    browser.click_at(*on_map(browser, 155, 95))
    said = command(capsys, *arguments_of(browser.texts("#verdict code")[0], file))[1][-1]
    assert f"Guard599 was {math.hypot(155, 95) - 8:.1f} m out of range" in said


def test_a_full_page_ends_early_and_gives_the_command_for_the_rest(show, tmp_path, monkeypatch):
    monkeypatch.setattr(f"{LIMITS}.reading.MOST_ROWS", 14)
    file = record_a_walk(tmp_path / "walk.pings").path
    browser = show(file)
    [notice], first = browser.texts("#notices"), listed(browser)
    assert notice == (
        "The page is full at 1.000 s. For the rest: pings history walk.pings --html OUT --from 1.0"
    )
    assert first == ["1", "2", "3", "4"]
    assert listed(show(file, "", "--from", "1.0")) == ["4", "5", "6"]


def test_much_movement_is_thinned(show, tmp_path, monkeypatch):
    monkeypatch.setattr(f"{LIMITS}.tables.MOST_CHANGES", 20)
    with recorded(tmp_path / "game") as world:
        walker = guard(world, "Walker", 0)
        for x in range(200):
            walker.position = (x, 0, 0)
            run(world)
    browser = show(tmp_path / "game")
    assert browser.ask("data.poses.id.length") <= 23
    assert browser.texts("#notices")[0].startswith("So much moves that the map is exact only to")
    browser.press("End")
    assert (clock(browser), is_drawn(browser, 199, 0)) == ("50.000 s", True)


def test_walls_that_keep_changing_are_left_as_they_were(show, tmp_path, monkeypatch):
    monkeypatch.setattr(f"{LIMITS}.scenery.MOST_OUTLINES", 6)
    with recorded(tmp_path / "game") as world:
        tiles = world.add_tiles([[1] * 5])
        for column in range(5):
            tiles.set_cell(column, 0, 0)
            run(world)
    assert "they stay the same from 0.8 s on" in show(tmp_path / "game").texts("#notices")[0]


def test_any_mind_gets_a_lane_when_it_is_picked(show, tmp_path):
    with recorded(tmp_path / "game") as world:
        for x in range(1, 8):
            mind = Mind([Sense(Footstep, gain=1)], [Stage("wary", 0.1, hold=9)])
            world.add_listener((x, 0, 0), name=f"Guard{x}").attach(mind)
        world.emit(Footstep())
        run(world)
    browser, lanes = show(tmp_path / "game"), "lanesNow().map((lane) => lane.name)"
    assert browser.ask(lanes)[-2:] == ["Guard5", "Guard6"]
    browser.click_at(*on_map(browser, 7, 0))
    assert browser.ask(lanes)[-2:] == ["Guard5", "Guard7"]
    assert browser.texts("#mind > p") == ["wary: 0.13 aware of something unknown"]
