"""The page of `pings history --html`, in real Chromium."""

import math

import pytest

from pings_py import Ping, Response
from tests.recordings.support import Alarm, Footstep, command, guard, record_a_walk, recorded, run

MARKUP = (
    "</script><script>document.title='ran'</script><!--<script>"
    "<img src=missing.png onerror=\"document.title='ran'\"> &amp; $script \u2028 𝄞"
)


@pytest.fixture
def show(chromium, capsys, tmp_path):
    """Opens a recording's page, which must log no problem and load nothing else."""
    page = tmp_path / "page.html"

    def open_page(recording, fragment=""):
        assert command(capsys, "history", recording, "--html", page)[0] == 0
        chromium.open(page, fragment)
        return chromium

    yield open_page
    chromium.ask("0")
    assert (chromium.problems, chromium.requests) == ([], [page.as_uri()])


def facts(browser):
    return dict(zip(browser.texts("dt"), browser.texts("dd"), strict=True))


def colour_on_map(browser, x):
    # Chromium warns of reading one canvas twice, so each look takes a copy.
    copy = "new OffscreenCanvas(mapCanvas.width, mapCanvas.height).getContext('2d')"
    copy = f"(copy => (copy.drawImage(mapCanvas, 0, 0), copy))({copy})"
    pixel = f"{copy}.getImageData(...toScreen([{x}, 0, 0]), 1, 1).data"
    return tuple(browser.ask(f"[...{pixel}]")[:3])


def test_a_click_on_the_timeline_shows_that_ping(show, tmp_path):
    browser = show(record_a_walk(tmp_path / "walk.pings").path, "#1")
    assert browser.texts("#totals") == [
        "0.0 s to 1.5 s · 6 pings · 6 pulses · 9 deliveries · 2 listeners"
    ]
    idle, answered_none = (0x7E, 0x8B, 0xA1), (0xAA, 0xB6, 0xC8)
    assert (colour_on_map(browser, 4), colour_on_map(browser, 10)) == (answered_none, idle)

    lanes = browser.box("#lanes")
    browser.click_at(lanes["x"] + browser.ask("xOfTime(1.25)"), lanes["bottom"] - 10)
    assert browser.texts("h2, #clock") == ["#5 Footstep", "1.250 s"]
    assert facts(browser)["place"] == "(4.0, 0.0, 0.0), radius 8.0 m"
    assert browser.texts("tr:last-child td") == [
        *("1.25", "Farhear", "6.0 m", "0.25needs 0.10", "none")
    ]
    assert colour_on_map(browser, 10) == answered_none

    browser.call("Input.dispatchKeyEvent", type="keyDown", key="ArrowLeft")
    assert (browser.texts("h2"), browser.ask("location.hash")) == (["#4 Footstep"], "#4")
    browser.click_at(lanes["x"] + browser.ask("xOfTime(0.6)"), lanes["top"] + 8)
    assert float(browser.texts("#clock")[0].removesuffix(" s")) == pytest.approx(0.6, abs=0.01)


def test_search_filters_and_causes(show, tmp_path):
    with recorded(tmp_path / "game") as world:
        guard(world, "Scout", 1, Response.CLAIM, kind=Footstep, then=lambda _: world.emit(Alarm()))
        world.emit(Footstep(surface="gravel"))
        world.emit(Footstep(position=(90, 0, 0)))
        run(world, 2)
    browser = show(tmp_path / "game", "#3")
    numbers = "#list button > :nth-child(2)"

    assert facts(browser)["caused by"] == "#1 Footstep"
    browser.click("dd button")
    assert facts(browser)["life"] == "emitted at 0.000 s, 1 pulse, claimed at 0.250 s"
    browser.click("#types button")
    assert browser.texts(numbers) == ["#3"]
    browser.click("#types button")
    browser.click("#search")
    browser.call("Input.insertText", text="GRAV")
    assert browser.texts(numbers) == ["#1"]


def test_names_and_payloads_stay_text(show, tmp_path):
    class Shout:
        def __repr__(self):
            return MARKUP

    kind = type(MARKUP, (Ping,), {"__annotations__": {"words": object}})
    file = tmp_path / "<b>game & co.pings"
    with recorded(file) as world:
        guard(world, MARKUP, 1)
        world.emit(kind(words=Shout(), category=MARKUP), world.add_anchor(name=MARKUP))
        run(world)
    browser = show(file)

    assert browser.ask("document.title") == "Pings history: <b>game & co.pings"
    assert browser.texts("h2, #types button") == [f"#1 {MARKUP}", MARKUP]
    assert [facts(browser)[name] for name in ("source", "category", "words")] == [MARKUP] * 3
    assert browser.texts("td")[1] == f"{MARKUP}hear"
    assert (len(browser.texts("script")), browser.texts("img, b")) == (2, [])


def test_endless_and_far_things_draw(show, tmp_path):
    with recorded(tmp_path / "game") as world:
        guard(world, "Far away", 3e38)
        world.add_listener(radius=math.inf, name="Everywhere").on(Ping, lambda *_: None)
        world.emit(Alarm(radius=math.inf, duration=math.inf))
        run(world, 2)
    browser = show(tmp_path / "game")
    assert facts(browser)["place"] == "(0.0, 0.0, 0.0), radius ∞ m"
    assert facts(browser)["life"].endswith("2 pulses, still live")


def test_an_empty_recording_that_was_cut_short(show, tmp_path):
    with recorded(tmp_path / "game"):
        pass
    (tmp_path / "game").write_bytes((tmp_path / "game").read_bytes()[:-1])
    browser = show(tmp_path / "game")
    assert browser.texts("#list") == ["No ping matches."]
    assert browser.texts("#notices")[0].startswith("game was cut short")
