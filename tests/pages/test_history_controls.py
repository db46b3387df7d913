"""The history page under real keys and a real mouse."""

import pytest

from tests.pages.support import address, answers, clock, listed, on_lanes, on_map, page_of, title
from tests.recordings.support import Alarm, Footstep, guard, recorded, run


@pytest.fixture(scope="module")
def march(tmp_path_factory):
    """Ping n comes at n / 4 s and x = n. Each tenth is an alarm, and the others are footsteps."""
    file = tmp_path_factory.mktemp("march") / "march.pings"
    with recorded(file) as world:
        for number, x in enumerate((-20, -30, -40, 4)):
            guard(world, f"Guard{number}", x, kind=Footstep)
        for n in range(1, 151):
            ping = Footstep(surface="gravel" if n % 2 else "wet stone") if n % 10 else Alarm()
            ping.position = (n, 0, 20)
            world.emit(ping)
            run(world)
    return page_of(file)


def focus(browser):
    return browser.ask("document.activeElement.id || document.activeElement.textContent")


def test_a_click_on_the_map_selects_a_ping_and_a_drag_only_pans(show, march):
    browser = show(march, "#&at=20")
    browser.press("Tab", "Tab", "Tab", "Tab", "d", "+", "0")
    x, y = on_map(browser, 75, 20)
    browser.drag((x, y), (x - 50, y + 30))
    assert (title(browser), on_map(browser, 75, 20)) == ("", pytest.approx((x - 50, y + 30), abs=1))
    browser.click_at(x - 50, y + 30, count=2)
    assert (title(browser), clock(browser)) == ("#75 Footstep", "18.750 s")


def test_the_map_pans_and_zooms_by_key(show, heist):
    browser = show(heist, "#2&guard=1")
    x, y = on_map(browser, 0, 0)
    browser.click_at(*on_map(browser, 10, -4))
    assert browser.texts("#verdict") == []
    browser.press("d", "s")
    assert on_map(browser, 0, 0) == pytest.approx((x - 60, y - 60))
    browser.press("+", "0")
    assert on_map(browser, 0, 0) == pytest.approx((x, y))


def test_the_list_keeps_the_focus_and_is_one_stop_for_the_tab_key(show, march):
    browser = show(march, "#140")
    browser.click("#ping-142")
    assert focus(browser) == "list"
    browser.press("ArrowDown")
    assert (focus(browser), title(browser)) == ("list", "#143 Footstep")
    assert browser.ask("list.getAttribute('aria-activedescendant')") == "ping-143"
    browser.press("Tab", "Tab")
    assert focus(browser) == "play"
    browser.press(*["Shift+Tab"] * 4)
    assert focus(browser) == "search"


def test_a_guard_is_picked_by_key_and_keeps_the_focus(show, march):
    browser = show(march, "#1")
    browser.press(*["Tab"] * 7)
    assert focus(browser) == "guards"
    browser.press("ArrowDown")
    assert browser.texts("#verdict h3") == ["Guard0 missed it"]
    browser.press("Tab", "Enter")
    assert (focus(browser), browser.texts("#verdict h3")) == ("Guard3", ["Guard3 missed it"])
    browser.press("Escape")
    assert (focus(browser), browser.texts("#verdict")) == ("Guard3", [])


def test_time_is_scrubbed_by_key(show, march):
    browser = show(march, "#4")
    times = []
    for key in ("ArrowRight", "Shift+ArrowRight", "ArrowLeft", "End", "ArrowRight", "Home"):
        browser.press(key)
        times.append(clock(browser))
    assert times == ["1.100 s", "2.100 s", "2.000 s", "37.500 s", "37.500 s", "0.000 s"]
    browser.press(" ")
    browser.settle()
    browser.press(" ")
    assert (browser.texts("#play"), clock(browser) > "0.000 s") == (["Play"], True)


def test_the_arrows_go_from_the_playhead(show, march):
    browser = show(march, "#4")
    ruler = browser.box("#lanes")["y"] + 8
    browser.drag(*((on_lanes(browser, time, "default")[0], ruler) for time in (10, 25.12)))
    assert title(browser) == "#4 Footstep"
    browser.press("ArrowDown")
    assert (title(browser), clock(browser)) == ("#101 Footstep", "25.250 s")
    assert "101" in listed(browser)
    browser.press("Shift+ArrowRight", "ArrowRight", "ArrowUp")
    assert title(browser) == "#105 Footstep"
    browser.press("ArrowUp", "PageUp")
    assert title(browser) == "#94 Footstep"


def test_a_click_on_the_timeline_selects_that_ping(show, march):
    browser = show(march, "#4")
    browser.press(*"]]")
    browser.click_at(*on_lanes(browser, 2.5, "default"))
    assert (title(browser), clock(browser)) == ("#10 Alarm", "2.500 s")


def test_a_double_click_selects_the_row_under_the_pointer(show, march):
    browser = show(march, "#70")
    box = browser.box("#list")
    point = box["x"] + 50, box["bottom"] - 5
    row = browser.ask(f"document.elementFromPoint(...{list(point)}).closest('[role=option]').id")
    browser.click_at(*point, count=2)
    assert title(browser).startswith(f"#{row.removeprefix('ping-')} ")
    name = answers(browser, "missed")[2][0]
    browser.click("#missed .answer:nth-of-type(3)", count=2)
    assert browser.texts("#verdict h3") == [f"{name} missed it"]


def test_a_search_finds_each_word_anywhere(show, march):
    browser = show(march, "#1")
    browser.press("/", *" STONE  #14 footst")
    assert listed(browser) == ["14", "142", "144", "146", "148"]
    browser.press("ArrowDown")
    assert (focus(browser), title(browser)) == ("search", "#14 Footstep")
    browser.press(*" gravel")
    assert browser.texts("#list") == ["No ping matches."]


def test_a_type_is_hidden(show, march):
    browser = show(march, "#1")
    browser.click("#filter summary")
    browser.click("#types button")
    assert listed(browser)[:2] == ["10", "20"]
    assert browser.texts("#filter summary") == ["2 types, 1 hidden"]


def test_the_address_keeps_the_ping_the_time_and_the_guard(show, heist):
    browser = show(heist, "#1")
    browser.press("Shift+ArrowRight")
    browser.click_at(*on_map(browser, 0, 0))
    before, link = browser.texts("#details"), address(browser)
    assert link == "#1&at=1.1&guard=1"
    assert show(heist, link).texts("#details") == before


@pytest.mark.parametrize("number", ["99", "0x1"])
def test_a_link_to_a_ping_that_isnt_there_opens_no_other(show, heist, number):
    browser = show(heist, f"#{number}")
    assert (browser.texts("#complaint"), title(browser)) == (
        [f"This page has no ping #{number}."],
        "",
    )
    browser.click("#ping-2")
    assert (browser.texts("#complaint"), address(browser)) == ([""], "#2")
    browser.ask("location.hash = '#3&guard=77'")
    assert address(browser) == "#3&guard=77"
    assert browser.texts("#complaint") == [
        "This page has no ping #3. This page has no listener #77."
    ]
    assert title(browser) == ""


@pytest.mark.parametrize("width", [320, 720, 1070])
def test_a_narrow_window_has_room_for_everything(show, heist, width):
    browser = show(heist, "#2&guard=1")
    browser.resize(width, 700)
    browser.settle()
    widths = "[document.documentElement, ...document.querySelectorAll('#details, #list, footer')]"
    assert browser.ask(f"{widths}.filter((x) => x.scrollWidth > x.clientWidth).length") == 0
    boxes = [browser.box(each) for each in ("#stage", "#lanes", "#list", "#details")]
    for at, box in enumerate(boxes):
        assert (box["width"] >= 240, box["height"] >= 100, box["right"] <= width) == (True,) * 3
        for other in boxes[:at]:
            across = min(box["right"], other["right"]) - max(box["left"], other["left"])
            assert across <= 0 or min(box["bottom"], other["bottom"]) <= max(box["y"], other["y"])
    browser.click_at(*on_map(browser, 0, 12))
    assert browser.texts("#verdict h3") == ["Cook missed it"]
