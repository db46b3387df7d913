"""What the page of `pings history --html` says and shows, in real Chromium."""

import itertools
import json
import math

import pytest

from pings_py import BoxOccluder, Ping, Response, Sound, World
from pings_py.testing import Recording
from tests.harness.game import ROOT
from tests.pages.support import (
    answers,
    clock,
    colour_at,
    facts,
    is_drawn,
    labels,
    listed,
    on_lanes,
    on_map,
    title,
)
from tests.recordings.support import Alarm, Footstep, guard, recorded, run

MARKUP = (
    "</script><script>document.title='ran'</script><!--<script>"
    "<img src=missing.png onerror=\"document.title='ran'\"> &amp; $script \u2028 𝄞 1.50"
)
VAULT = ROOT / "tests/released/0.5.0/recordings/godot-vault-whole.pings"


def test_a_ping_and_a_guard_who_missed_it_give_the_reason_and_the_margin(show, heist):
    browser = show(heist, "#1")
    browser.click("#ping-2")
    why = "was 9.0 m out of range of Footstep from Thief: 17.0 m away, with a reach of 8.0 m."
    cook = ("Cook/Ears", "out of range by 9.0 m", f"Cook/Ears {why}")
    assert answers(browser, "missed") == [cook]
    assert [each[:2] for each in answers(browser, "got")] == [("Guard/Ears", "attenuation 0.375")]
    browser.click_at(*on_map(browser, 0, 12))
    assert browser.texts("#verdict h3") == ["Cook missed it"]
    assert answers(browser, "verdict") == [cook]

    browser.click("#bystanders summary")
    assert answers(browser, "bystanders")[0][2] == (
        "Guard/Eyes takes only sights, and Footstep from Thief is none."
    )
    browser.click("#ping-1")
    assert answers(browser, "verdict")[0][2] == (
        "Only eyes take Sight from Thief, and Cook/Ears is a plain listener."
    )


def test_each_pulse_of_a_sight_has_its_own_reason(show, heist):
    browser = show(heist, "#1")
    browser.click_at(*on_map(browser, 0, 0))
    said = []
    for _ in range(4):
        said.append((*browser.texts("#stepper span"), answers(browser, "verdict")[0][1]))
        browser.press(*"." * 9)
        browser.click("[title='Next pulse']")
    assert said == [
        ("Pulse 1 of 40, at 0.100 s", "out of range by 4.0 m"),
        ("Pulse 11 of 40, at 1.100 s", "out of view by 45.0°"),
        ("Pulse 21 of 40, at 2.100 s", "attenuation 0.500"),
        ("Pulse 31 of 40, at 3.100 s", "behind a wall"),
    ]
    assert "behind Crate" in answers(browser, "verdict")[0][2]
    browser.press(",")
    assert clock(browser) == "3.900 s"
    seen, unseen = (
        colour_at(browser, "#lanes", on_lanes(browser, x, "each pulse")) for x in (2.9, 1.9)
    )
    assert (seen, unseen[1] < 120) == ((0x5F, 0xE0, 0x8A), True)


def test_a_guards_awareness_and_what_raised_it(show, heist):
    browser = show(heist, "#&at=0")
    browser.click_at(*on_lanes(browser, 3.5, "Guard"))
    assert browser.texts("#mind > p") == ["alerted: 0.80 aware of Thief"]
    assert browser.texts(".event") == [
        "1.50 sFootstep from Thief+0.30",
        "1.50 scalm → wary, about Thief",
        "2.10 sSight from Thief, for 1.0 s+0.50",
        "2.90 swary → alerted, about Thief",
    ]
    # Half-way up its lane, the curve has yet to come at 2 s.
    low, high = (colour_at(browser, "#lanes", on_lanes(browser, x, "Guard")) for x in (1.9, 3.8))
    assert (low[0] > 60, high[0] > 60) == (False, True)
    browser.click(".event button")
    assert (title(browser), clock(browser)) == ("#2 Footstep from Thief", "1.500 s")
    browser.press("Shift+ArrowRight")
    assert browser.texts("#mind > p") == ["wary: 0.50 aware of Thief"]


def test_the_map_has_walls_rooms_and_doors_as_they_were(show, heist):
    browser = show(heist, "#&at=0")
    tiles, crate, door, bare = (-7, 6), (3, 1.5), (9, 9), (-7, 3)
    assert [is_drawn(browser, *x) for x in (tiles, crate, door, bare)] == [True, True, False, False]
    assert any(is_drawn(browser, -4, 12 + z / 10) for z in range(5))  # The room's dashes.
    browser.press("End")
    assert is_drawn(browser, *door)


def test_the_map_follows_painted_tiles_and_shows_a_mesh_with_no_colliders(show, tmp_path):
    with recorded(tmp_path / "game") as world:
        tiles = world.add_tiles([[1, 1], [1, 1]], cell_size=4)
        world.add_navmesh([(10, 0, 0), (16, 0, 0), (16, 0, 6), (10, 0, 6)], [[0, 1, 2, 3]])
        run(world)
        tiles.set_cell(1, 1, 0)
        run(world)
    browser = show(tmp_path / "game")
    assert (is_drawn(browser, 16, 3), is_drawn(browser, 6, 8)) == (True, False)
    browser.press("End")
    assert is_drawn(browser, 6, 8)


def test_guards_face_somewhere_and_everyone_has_one_label_of_his_own(show, heist):
    browser = show(heist, "#&at=0.5")
    assert {"Thief", "Guard", "Cook"} <= set(labels(browser))
    assert not [each for each in labels(browser) if "/" in each]
    x, y = on_map(browser, 0, 0)
    nose, back = (sum(colour_at(browser, "#stage canvas", (x + by, y))) for by in (9, -9))
    assert nose > 200 > back
    browser.click("#ping-2")
    boxes = browser.ask("plan.labels.map((x) => [x.left, x.top, x.right, x.bottom])")
    assert len(boxes) >= 4
    for a, b in itertools.combinations(boxes, 2):
        assert a[2] <= b[0] or b[2] <= a[0] or a[3] <= b[1] or b[3] <= a[1]


def test_no_marker_stays_where_someone_was(show, tmp_path):
    with recorded(tmp_path / "game") as world:
        thief, porter = world.add_anchor(name="Thief"), guard(world, "Porter", 20)
        for x in (0, 6, 12):
            thief.position = (x, 0, 4)
            world.emit(Ping(radius=0.1), thief)
            run(world, 8)
        porter.remove()
        run(world, 2)
    browser = show(tmp_path / "game", "#1")
    assert [is_drawn(browser, x, z) for x, z in ((0, 4), (12, 4), (20, 0))] == [True, False, True]
    browser.press("End")
    assert [is_drawn(browser, x, z) for x, z in ((0, 4), (12, 4), (20, 0))] == [False, True, False]
    assert labels(browser) == ["Thief"]


def test_a_guard_whose_eyes_and_ears_were_read_at_other_times_is_in_one_place(show):
    # The rover's eyes were last read at (304, 112), and his ears long before at (80, 176).
    browser = show(VAULT, "#&at=2.1")
    assert [each for each in labels(browser) if "Rover" in each] == ["Rover"]
    browser.click_at(*on_map(browser, 80, 176))
    assert browser.texts("#mind h3") == []
    browser.click_at(*on_map(browser, 304, 112))
    assert browser.texts("#mind h3") == ["Rover's mind at 2.1 s"]


def test_no_two_types_share_a_colour(show, tmp_path):
    with recorded(tmp_path / "game") as world:
        for number in range(30):
            world.emit(type(f"Kind{number}", (Ping,), {})())
        run(world)
    browser = show(tmp_path / "game")
    browser.click("#filter summary")
    dots = "[...document.querySelectorAll('#types .dot')]"
    assert len(set(browser.ask(f"{dots}.map((x) => getComputedStyle(x).backgroundColor)"))) == 30


def test_a_row_describes_its_ping(show, heist):
    browser = show(heist)
    assert browser.texts("#ping-2 > span") == [
        "Footstep Thief",
        "1.50 s",
        "#2 loose gravel",
        "1 got it",
    ]
    assert browser.texts("#ping-1 > span")[2].startswith("#1 40 pulses")
    assert browser.texts("#totals") == [
        "0.0 s to 4.0 s · 2 pings · 41 pulses · 11 deliveries · 3 listeners"
    ]


def test_a_small_number_never_shows_as_zero(show, tmp_path):
    with recorded(tmp_path / "game") as world:
        guard(world, "Keen", 7.992)
        guard(world, "Keener", 7.9992)
        guard(world, "Dull", 7.992, min_attenuation=0.003)
        world.emit(Footstep())
        run(world)
    browser = show(tmp_path / "game")
    keen, keener = answers(browser, "got")
    assert (keen[1], keener[1]) == ("attenuation 0.001", "attenuation 0.0001")
    assert "attenuation 0.001:" in keen[2]
    [(_, badge, sentence)] = answers(browser, "missed")
    assert badge == "too faint by 0.002"
    assert "attenuation 0.001 is under its threshold of 0.003" in sentence


def test_causes_and_claims(show, tmp_path):
    with recorded(tmp_path / "game") as world:
        guard(world, "Scout", 1, Response.CLAIM, kind=Footstep, then=lambda _: world.emit(Alarm()))
        guard(world, "Late", 2, kind=Footstep)
        world.emit(Footstep())
        run(world, 2)
    browser = show(tmp_path / "game", "#2")
    assert facts(browser)["caused by"] == "#1 Footstep"
    browser.click("dd button")
    assert facts(browser)["life"] == "emitted at 0.000 s, 1 pulse, claimed at 0.250 s"
    assert answers(browser, "missed") == [
        ("Late", "claimed", "Footstep was claimed by hear on Scout before it reached Late.")
    ]


def test_a_pulse_that_waited_for_rays_has_the_answers_that_came_later(show, tmp_path):
    walls = BoxOccluder()
    walls.add((2.5, -1, -1), (2.6, 1, 1), name="Fence")
    with recorded(tmp_path / "game", World(occluder=walls)) as world:
        world.set_ray_budget(1)
        for name, x in [("First", 1), ("Second", 2), ("Third", 3)]:
            guard(world, name, x)
        world.emit(Footstep(occluded=True))
        run(world, 4)
    browser = show(tmp_path / "game")
    assert [each[0] for each in answers(browser, "got")] == ["First", "Second"]
    assert [each[:2] for each in answers(browser, "missed")] == [("Third", "behind a wall")]


def test_a_sound_is_drawn_along_its_way(show, tmp_path):
    with recorded(tmp_path / "game") as world:
        world.add_tiles([[1, 0, 1], [1, 0, 1], [1, 1, 1], [0, 0, 0]], cell_size=4, origin=(0, -4))
        world.add_tiles([[0, 0, 0, 0, 0]], cell_size=4, origin=(-4, -8))
        guard(world, "Round the corner", 10)
        world.emit(Sound(position=(2, 0, 0), radius=14))
        run(world)
    browser = show(tmp_path / "game")
    assert (is_drawn(browser, 3, 2), is_drawn(browser, 6, 0)) == (True, False)


def test_after_a_load_the_page_goes_on_and_the_clock_goes_back(show, tmp_path):
    with recorded(tmp_path / "game") as world:
        guard(world, "Porter", 4)
        run(world)
        save = world.save_state()
        for x in (1, 2):
            run(world, 2)
            world.emit(Footstep(position=(x, 0, 0)))
            run(world, 2)
            world.load_state(save)
    browser = show(tmp_path / "game", "#1")
    assert browser.texts("#totals")[0].startswith("2.3 s with 2 loads")
    assert (clock(browser), answers(browser, "got")[0][1]) == ("1.000 s", "attenuation 0.625")
    browser.press(*["ArrowRight"] * 3)
    assert clock(browser) == "0.300 s"
    browser.press("ArrowDown")
    assert (clock(browser), answers(browser, "got")[0][1]) == ("1.000 s", "attenuation 0.750")


def test_a_part_has_the_pings_and_the_awareness_that_began_before_it(show, heist):
    browser = show(heist.with_suffix(".pings"), "#1&guard=1", "--from", "2.45", "--to", "3.55")
    assert browser.texts("#totals")[0].startswith("2.5 s to 3.5 s · 1 ping · 11 pulses")
    assert browser.texts("#mind > p") == ["wary: 0.50 aware of Thief"]
    assert browser.texts(".event")[0] == "2.50 sSight from Thief, for 0.6 s+0.30"
    browser.press("End")
    assert browser.texts("#mind > p") == ["alerted: 0.80 aware of Thief"]


@pytest.mark.parametrize(
    "file",
    [
        *(ROOT / f"tests/trace/samples/format-{number}.pings" for number in (1, 2, 3)),
        ROOT / "tests/released/0.1.0/recordings/godot-midway.pings",
        VAULT,
    ],
    ids=lambda file: file.stem,
)
def test_an_old_recordings_page_has_the_words_of_explain(show, file):
    browser, recording = show(file), Recording(file)
    every = """pulses.flatMap((pulse) => [...pulse.answers.values(), ...pulse.bystanders.values()]
        .map((x) => [x.reason, pulse.ping.id, pulse.table, x.listener, sentenceOf(x)]))"""
    last_of_each_reason = {reason: rest for reason, *rest in browser.ask(every)}
    assert len(last_of_each_reason) > 1
    for ping, table, listener, sentence in last_of_each_reason.values():
        assert sentence == str(recording.explain(ping, f"#{listener}", table=table))
    assert answers(browser, "got")
    assert labels(browser)
    browser.press("Home", *["ArrowDown"] * 6, "End")


def test_the_yard_shows_its_colliders_its_player_and_each_guard_once(show, long_play):
    browser = show(long_play.file, "#&at=2", "--to", "30")
    assert {"Player", "YardGuard", "SecurityCamera"} <= set(labels(browser))
    assert browser.ask("thingsNow('walls').length") > 50
    # The player drops his gun, which is never at the origin, and the level is made again.
    assert not browser.ask("data.poses.position.some((x) => x.every((each) => !each))")
    names = "(goTo(at / 4), plan.labels.map((x) => x.text.split(':')[0]))"
    for shown in browser.ask(f"[...Array(20).keys()].map((x) => x + 90).map((at) => {names})"):
        assert len(shown) == len(set(shown))
    assert browser.texts("#guards option").count("YardGuard") == 1
    assert browser.ask("figures.find((x) => x.name === 'YardGuard').peak") > 0.5


def test_names_and_payloads_stay_text(show, tmp_path):
    class Shout:
        def __repr__(self):
            return MARKUP

    kind = type(MARKUP, (Ping,), {"__annotations__": {"words": object}})
    file = tmp_path / "<b>game & co.pings"
    with recorded(file) as world:
        guard(world, MARKUP, 9)
        world.emit(kind(words=Shout(), category=MARKUP), world.add_anchor(name=MARKUP))
        run(world)
    browser = show(file, "#1&guard=1")

    assert browser.ask("document.title") == "Pings history: <b>game & co.pings"
    assert browser.texts("#types button, #title") == [MARKUP, f"#1 {MARKUP} from {MARKUP}"]
    assert [facts(browser)[name] for name in ("category", "words")] == [MARKUP] * 2
    assert answers(browser, "verdict")[0][2].startswith(
        f"{MARKUP} was 8.0 m out of range of {MARKUP}"
    )
    assert (len(browser.texts("script")), browser.texts("img, b")) == (2, [])
    assert str(tmp_path) not in json.dumps(browser.ask("data"))


def test_endless_and_far_things_draw(show, tmp_path):
    with recorded(tmp_path / "game") as world:
        guard(world, "Far away", 3e38)
        world.add_listener(radius=math.inf, name="Everywhere").on(Ping, lambda *_: None)
        world.emit(Alarm(radius=math.inf, duration=math.inf))
        run(world, 2)
    browser = show(tmp_path / "game")
    assert facts(browser)["place"] == "radius ∞ m at (0.0, 0.0, 0.0)"
    assert facts(browser)["life"].endswith("2 pulses, still live")


def test_an_empty_recording_that_was_cut_short(show, tmp_path):
    with recorded(tmp_path / "game"):
        pass
    (tmp_path / "game").write_bytes((tmp_path / "game").read_bytes()[:-1])
    browser = show(tmp_path / "game")
    browser.press("ArrowDown", "End", ".", " ")
    assert (listed(browser), browser.texts("#list")) == ([], ["There are no pings."])
    assert browser.texts("#notices")[0].startswith("game was cut short")
