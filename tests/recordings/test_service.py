"""The calls behind the debugger's tab."""

import pytest

from pings_py import Response, World
from pings_py.protocol.enums import Ending, Outcome
from tests.recordings.support import (
    Alarm,
    Footstep,
    Noise,
    Wire,
    frame_ends,
    guard,
    record_a_walk,
    recorded,
    rows,
    run,
)


def test_news_tells_a_ping_from_emit_to_end_and_only_once(tmp_path):
    with recorded(tmp_path / "for the payloads") as world:
        wire = Wire(world)
        guard(world, "Thief", 2, Response.CLAIM, min_attenuation=0.5)
        guard(world, "Slow", 4)
        world.emit(Footstep(category="steps"), world.add_anchor((0, 0, 0), name="Player"))
        run(world)
    news = [wire.ask("recording.news")]

    assert rows(news, "listeners", "name", "position") == [
        ("Thief", [2, 0, 0]),
        ("Slow", [4, 0, 0]),
    ]
    assert rows(news, "pings", "type", "category", "source", "payload", "radius", "placed") == [
        ("Footstep", "steps", "Player", {"surface": "'stone'"}, 8, True)
    ]
    assert rows(news, "pulses", "time", "table", "sent") == [(0.25, 1, False)]
    columns = ("listener_name", "responder", "distance", "attenuation", "threshold", "outcome")
    assert rows(news, "deliveries", *columns) == [
        ("Thief", "hear", 2, 0.75, 0.5, Outcome.CLAIM),
        ("Slow", "hear", 4, 0.5, 0, Outcome.SKIPPED_CLAIMED),
    ]
    assert rows(news, "endings", "time", "why") == [(0.25, Ending.CLAIMED)]
    again = wire.ask("recording.news")
    assert [rows([again], table, "time") for table in ("listeners", "pings", "pulses")] == [[]] * 3


def test_a_listener_is_news_when_it_comes_changes_and_goes():
    world = World()
    wire, ears = Wire(world), guard(world, "Guard", 1)
    seen = []
    for change in (lambda: None, lambda: setattr(ears, "enabled", False), ears.remove):
        change()
        run(world)
        seen += rows([wire.ask("recording.news")], "listeners", "name", "enabled", "gone")
    assert seen == [("Guard", True, False), ("Guard", False, False), ("Guard", False, True)]


def test_a_flood_comes_in_bounded_batches_with_each_ping_ahead_of_its_deliveries():
    world = World()
    wire = Wire(world)
    for x in range(5):
        guard(world, f"Guard {x}", x)
    for _ in range(300):
        world.emit(Noise())
    run(world)

    known, deliveries = set(), 0
    for batch in wire.batches("recording.news", limit=128):
        assert sum(len(each["time"]) for each in batch.values() if isinstance(each, dict)) <= 128
        known.update(rows([batch], "pings", "id"))
        assert known.issuperset(rows([batch], "deliveries", "ping"))
        deliveries += len(batch["deliveries"]["ping"])
    assert (len(known), deliveries) == (300, 1500)


def test_a_slow_readers_clock_goes_no_further_than_its_news_and_never_back():
    world = World()
    wire, times = Wire(world), []
    for step in range(60):
        for _ in range(10 if step in range(3, 20) else 0):
            world.emit(Noise())
        run(world)
        times.append(wire.ask("recording.news", limit=15)["time"])
    assert times == sorted(times)
    assert times[19] < 4
    assert times[-1] == world.time


def test_a_reader_that_falls_behind_history_is_told_so(monkeypatch):
    monkeypatch.setattr("pings_py.core.state.history._MOST_EVENTS", 10)
    world = World()
    world.emit(Alarm(duration=100))
    run(world, 30)
    news = Wire(world).ask("recording.news")
    assert news["lost"] == 21
    assert (rows([news], "pings", "type"), len(news["pulses"]["ping"])) == ([("Alarm",)], 10)


def test_with_history_off_there_is_no_news():
    world = World(history=False)
    world.emit(Alarm())
    run(world)
    news = Wire(world).ask("recording.news")
    assert (news["history"], news["more"], rows([news], "pings", "id")) == (False, False, [])


def test_a_recording_pages_and_explains_as_the_live_engine_did(tmp_path):
    with recorded(tmp_path / "game") as world:
        ears = guard(world, "Walker", 0, kind=Noise)
        world.emit(Noise(duration=1000, interval=70))
        for step in range(500):
            ears.position = (step / 40, 0, 0)
            if step % 130 == 0:
                world.emit(Footstep())
                world.send(Footstep(), ears)
                world.emit(Footstep(delay=9)).cancel()
            run(world)
    live, editor = Wire(world), Wire()
    assert editor.ask("recording.open", path=str(tmp_path / "game")) == {"version": 3}
    news, pages = live.batches("recording.news"), editor.batches("recording.page")

    assert len(pages) > 4
    assert (pages[-1]["progress"], pages[-1]["notice"]) == (1, "")
    for table in ("pings", "pulses", "deliveries", "endings"):
        assert rows(pages, table, *news[0][table]) == rows(news, table, *news[0][table])
    [(listener,)] = set(rows(pages, "listeners", "id"))
    latest = [(ping, 0) for (ping,) in rows(pages, "pings", "id")]
    reasons = set()
    for ping, table in rows(pages, "pulses", "ping", "table") + latest:
        question = {"ping": ping, "listener": listener, "table": table}
        answer = editor.ask("recording.explain", **question)
        assert answer == live.ask("recording.explain", **question)
        reasons.add(answer["reason"])
    assert reasons == {"delivered", "range", "cancelled"}


def test_the_pages_ahead_of_damage_come_out_before_it_is_reported(tmp_path):
    data = bytearray(record_a_walk(tmp_path / "walk").path.read_bytes())
    data[frame_ends(data)[4] - 6] ^= 1
    (tmp_path / "walk").write_bytes(data)
    editor = Wire()
    editor.ask("recording.open", path=str(tmp_path / "walk"))
    assert rows([editor.ask("recording.page")], "pulses", "time") == [(0.25,), (0.5,)]
    with pytest.raises(RuntimeError, match="walk is damaged"):
        editor.ask("recording.page")


def test_history_stays_on_while_recording_whatever_the_game_configures(tmp_path):
    wire = Wire()
    wire.ask("recording.start", path=str(tmp_path / "game"))
    with pytest.raises(RuntimeError, match="a recording is running"):
        wire.ask("recording.start", path=str(tmp_path / "other"))
    wire.ask("Configure", seed=5, history=False)
    assert wire.ask("recording.news")["history"]
    assert wire.ask("recording.stop") == {"path": str(tmp_path / "game"), "failure": ""}
    assert not wire.ask("recording.news")["history"]
    assert wire.session.engine.state.settings.seed == 5


@pytest.mark.parametrize(
    ("call", "fields", "words"),
    [
        ("recording.start", {}, "path must be of type str"),
        ("recording.open", {"path": __file__}, "is not a Pings recording"),
        ("recording.page", {}, "no recording is open"),
        ("recording.news", {"limit": 0}, "limit must be at least 1"),
        ("recording.explain", {"ping": "one", "listener": 1}, "ping must be of type int"),
        ("recording.rewind", {}, "there is no call recording.rewind"),
    ],
)
def test_a_bad_call_fails_in_one_line(call, fields, words):
    with pytest.raises(RuntimeError, match=words) as failure:
        Wire().ask(call, **fields)
    assert "\n" not in str(failure.value)
