"""`pings lab`, and its page in real Chromium."""

import pytest

from pings_py import World
from pings_py.lab import Level
from pings_py.lab.page.rendering import render_page
from pings_py.lab.page.study import Study
from pings_py.protocol.constants import HEAT_COLOURS
from tests.lab.heat import support as house
from tests.lab.routes.halls import CORRIDOR, EAST, JUNCTION, WEST, add_guard, hall
from tests.recordings.support import command

MARKUP = "<img src=x onerror=\"document.title='ran'\"> <!--<script> &amp; $script 𝄞"


@pytest.fixture
def show(chromium, tmp_path):
    """Opens a level's page, which must log no problem and load nothing else."""
    page = tmp_path / "page.html"

    def open_page(level, start=None, goal=None, doors=()):
        if level:
            rest = {"thief": None, "noise": [], "via": [], "speed": None, "cell": None}
            study = Study(level, start=start, goal=goal, doors=doors, **rest)
            route, verdict = study.route(float)
            maps = study.maps(study.seconds(route), float)
            page.write_text(render_page(study, maps, route, verdict), "utf-8")
        chromium.resize(1280, 800)
        chromium.open(page)
        chromium.settle()
        return chromium

    yield open_page
    chromium.ask("0")
    assert (chromium.problems, chromium.requests) == ([], [page.as_uri()])


def point_at(browser, x, y):
    box, (across, down) = browser.box("#stage"), browser.ask(f"plan.toScreen([{x}, {y}])")
    browser.mouse("mouseMoved", box["x"] + across, box["y"] + down)
    browser.settle()
    return browser.texts("#here")[0]


def colour_at(browser, x, y):
    # Chromium warns of reading one canvas twice, so each look takes a copy.
    copy = "new OffscreenCanvas(plan.canvas.width, plan.canvas.height).getContext('2d')"
    copy = f"(copy => (copy.drawImage(plan.canvas, 0, 0), copy))({copy})"
    pixel = browser.ask(f"[...{copy}.getImageData(...plan.toScreen([{x}, {y}]), 1, 1).data]")
    return "#" + bytes(pixel[:3]).hex()


def labels(browser):
    return browser.ask("plan.labels.map((each) => each.text)")


def patrolled_corridor():
    """He walks east for 4 s and back, and sees 5 m ahead."""
    level = hall(CORRIDOR)
    guard = add_guard(level, 1.5, 1.5, (1, 0, 0), hears=1, range=5)
    level.set_patrol(guard, [WEST, (5.5, 0, 1.5)])
    return level


def test_the_maps_follow_the_slider_and_the_pointer_reads_them(show):
    browser = show(patrolled_corridor())
    assert browser.texts("#outcome") == ["No route"]
    assert "--start" in browser.texts("#story")[0]
    assert colour_at(browser, 8.25, 1.25) == HEAT_COLOURS[0]
    assert point_at(browser, 8.3, 1.8) == "x 8.25, z 1.75: never spotted."
    browser.ask("byId('time').focus()")
    browser.press(*["ArrowRight"] * 30)
    seen = "x 8.25, z 1.75: spotted in 0.25 s by Guard, with the guards as at {} s."
    assert browser.texts("#seconds, #here") == [seen.format(3.0), "3.0 s"]
    assert colour_at(browser, 8.25, 1.25) == HEAT_COLOURS[5]
    browser.press("Home")
    browser.click("#moments label:last-of-type")
    # He first has it within 5 m from x = 3.5.
    assert point_at(browser, 8.3, 1.8) == seen.format(2.0)
    browser.click("#maps label:nth-of-type(2)")
    assert browser.texts("#bands li")[:2] == ["unheard", "up to 20%"]
    # At his nearest he is 2.76 m from a sound of 5 m.
    assert "heard at 45% by Guard, with the guards as at 4.0 s" in point_at(browser, 8.3, 1.8)
    assert point_at(browser, 8.3, 0.5).endswith("nobody can walk here.")


def test_a_route_is_played_with_the_keyboard_alone(show):
    level = hall(JUNCTION)
    add_guard(level, 6.5, 4.5, sees=0.2)
    browser = show(level, WEST, EAST)
    assert browser.texts("#outcome") == ["✓ Sneakable"]
    browser.press("Tab", "Enter")
    # He is in view for just over a metre, at 2 m/s.
    name, awareness = browser.texts("#guards span")
    assert (name, float(awareness)) == ("Guard", pytest.approx(0.12, abs=0.04))
    assert {"Start", "Thief", f"Guard {awareness}"} <= set(labels(browser))
    browser.press("Tab", "ArrowRight")
    before = browser.texts("#here")
    browser.press("ArrowRight")
    assert browser.texts("#here") != before
    browser.press(" ")
    assert browser.texts("#play") == ["Pause"]
    browser.ask("playingSince -= 60")
    browser.settle()
    assert browser.texts("#play") == ["Play"]
    assert browser.ask("thiefAt(view.time).point") == [11.5, 1.5]


def test_names_stay_text_and_a_narrow_window_holds_it_all(show):
    level = hall(JUNCTION)
    level.name = MARKUP + "</script></title>"
    add_guard(level, 6.5, 4.5, sees=50, name=MARKUP + "W" * 80)
    browser = show(level, WEST, EAST)
    assert browser.ask("document.title") == f"Pings lab: {level.name}"
    assert browser.texts("#outcome") == ["✖ Noticed"]
    assert f"{MARKUP}{'W' * 80} reached" in browser.texts("#story")[0]
    browser.click("#moment")
    assert browser.texts("#guards span")[1].startswith(("suspicious", "alerted"))
    browser.resize(340, 700)
    browser.settle()
    assert browser.ask("document.documentElement.scrollWidth") <= 340
    assert min(browser.box(each)["width"] for each in ("#stage", "#time", "aside")) > 120


def test_a_door_in_the_way_can_be_opened(show):
    level = hall(CORRIDOR)
    level.world().add_door((6.5, 1, 1.5), (0.2, 2, 1), name="Gate")
    assert show(level, WEST, EAST).texts("#outcome") == ["No route"]
    browser = show(level, WEST, EAST, doors=["Gate"])
    assert browser.texts("#outcome") == ["✓ Sneakable"]
    assert "Gate" in browser.texts("#picks dd")


def test_each_storey_has_its_own_map_and_guards(show):
    world = World()
    for height, name in ((0, "Porter"), (3, "Maid")):
        house.add_floor(world, (0, 0, 10, 8), height=height)
        house.add_guard(world, (1, height, 4), (1 - height, 0, 0), name)
    browser = show(Level(world))
    assert browser.texts("#storeys label") == ["Floor at 0.0 m", "Floor at 3.0 m"]
    assert (labels(browser), colour_at(browser, 6.25, 4.25)) == (["Porter"], HEAT_COLOURS[5])
    browser.click("#storeys label:last-of-type")
    assert (labels(browser), colour_at(browser, 6.25, 4.25)) == (["Maid"], HEAT_COLOURS[0])
    assert browser.box("#clock")["height"] == 0


def test_it_picks_a_demos_thief_steps_and_markers_and_says_so(show, demo_level, capsys, tmp_path):
    options = "-o", tmp_path / "page.html", "--cell", 64, "--speed", 130
    exit_code, lines, _ = command(capsys, "lab", demo_level("topdown"), *options)
    assert (exit_code, lines[:6]) == (
        0,
        [
            "Thief: Thief (the level's own)",
            "Noise: WalkStep, RunStep (the thief's own)",
            "Start: Start (by its name)",
            "Goal:  Goal (by its name)",
            "Steps: WalkStep (the quietest)",
            "Speed: 130 px/s",
        ],
    )
    browser = show(None)
    assert lines[6].startswith("Unseen")
    assert browser.texts("#story") == [lines[6]]
    assert browser.texts("#maps label") == ["Sight", "Noise: WalkStep", "Noise: RunStep", "None"]
    assert {"Dog", "Watchman", "Start"} <= set(labels(browser))


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--goal", "Gaol"], "did you mean 'Goal'"),
        (["--start", "1,2,3,4"], "place must"),
        (["--noise", "Step"], "no preset or ping type 'Step'; did you mean"),
        (["--noise", "run_step"], "more than one noise; name one of 'res://scenes/topdown"),
        (["--noise", "PingSight"], "is a sight"),
        (["--open", "Goal"], "no door or collider 'Goal'"),
        (["--thief", "Goal"], "no visible body 'Goal'"),
        (["--cell", "0.001"], "cell"),
        (["-o", "topdown.level"], "must end in .html"),
    ],
)
def test_bad_options_get_one_line(demo_level, capsys, tmp_path, monkeypatch, options, words):
    monkeypatch.chdir(tmp_path)
    exit_code, _, [error] = command(capsys, "lab", demo_level("topdown"), *options)
    assert (exit_code, list(tmp_path.iterdir())) == (1, [])
    assert words in error
