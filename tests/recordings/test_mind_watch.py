"""What the editor's tab is told of one mind, live and from a recording."""

import pytest

from pings_py import Falloff, Mind, Ping, Report, Sense, Stage, World
from tests.recordings.support import Wire, frame_ends, recorded


class Bang(Ping):
    radius: float = 5
    falloff: Falloff = Falloff.CONSTANT


def guard(world, name, x):
    body = world.add_anchor((x, 0, 0), name=name)
    mind = Mind(
        senses=[Sense(Bang, gain=0.4), Sense(Report, gain=0.5)],
        stages=[Stage("wary", at=0.25, hold=1), Stage("angry", at=0.8, report_radius=30)],
        decay=0.5,
    )
    world.add_listener((x, 0, 0), parent=body).attach(mind)
    return mind


def play(world, after_each_step=lambda: None):
    """Ann hears two bangs and tells Bob. Both are calm again within five seconds."""
    thief = world.add_anchor((1, 0, 2), name="Thief")
    for step in range(60):
        if step in (5, 7):
            world.emit(Bang(), thief)
        world.step(0.1)
        after_each_step()


def ids_of(news):
    return {name: mind for mind, name in news["came"].items()}


def test_a_watched_mind_is_the_same_live_and_from_the_recording(tmp_path):
    with recorded(tmp_path / "run.pings") as world:
        wire, live = Wire(world), []
        guard(world, "Ann", 0)
        guard(world, "Bob", 20)
        world.step(0.1)
        ids = ids_of(wire.ask("recording.watch", mind=0, look=1))
        play(world, lambda: live.append(wire.ask("recording.watch", mind=ids["Bob"], look=2)))
    calm, told, *later, end = [sample for news in live for sample in news["samples"]]
    assert (calm["traces"], end["traces"]) == ([], [])
    assert all(sample["traces"] for sample in later), "a calm mind sends nothing"
    [trace] = told["traces"]
    assert trace["awareness"] == trace["raised_by"]["Report"] == pytest.approx(0.4)
    assert [trace[each] for each in ("source", "stage", "told_by", "place")] == [
        *("Thief", "wary", "Ann"),
        "(1.0, 0.0, 2.0)",
    ]
    assert live[0]["settings"] == {"stages": {"wary": 0.25, "angry": 0.8}, "is_2d": False}
    stages = [sorted(news["stages"].values()) for news in live if "stages" in news]
    assert stages[:3] + stages[-1:] == [[], ["wary"], ["angry"], []]

    editor = Wire()
    editor.ask("recording.open_mind", path=str(tmp_path / "run.pings"), mind=ids["Bob"])
    pages = editor.batches("recording.mind_page")
    assert [each for page in pages for each in page["samples"]][1:] == [told, *later, end]
    assert pages[0]["peaks"] == {ids["Ann"]: [2, "angry"], ids["Bob"]: [1, "wary"]}
    with pytest.raises(RuntimeError, match="no mind is open"):
        editor.ask("recording.mind_page")


def test_minds_are_news_when_they_come_and_go_and_for_each_new_look():
    world = World()
    wire, ann = Wire(world), guard(world, "Ann", 0)

    def look(number, mind=0):
        world.step(0.1)
        return wire.ask("recording.watch", mind=mind, look=number)

    [mind] = look(1)["came"]
    assert look(1) == {"came": {}, "gone": [], "peaks": {}, "samples": [], "look": 1}
    for x in range(12):
        ann.raise_awareness(None, 0.5, (10 * x, 0, 0))
    news = look(2, mind)
    [sample] = news["samples"]
    assert (news["came"], len(sample["traces"]), sample["count"]) == ({mind: "Ann"}, 8, 12)
    wire.ask("RemoveMinds", id=[mind])
    news = look(2, mind)
    assert (news["gone"], news["samples"][0]["count"]) == ([mind], -1)


def test_a_recording_that_still_grows_is_read_as_far_as_it_went(tmp_path):
    with recorded(tmp_path / "run.pings") as world:
        guard(world, "Ann", 0)
        play(world)
        editor = Wire()
        editor.ask("recording.open_mind", path=str(tmp_path / "run.pings"), mind=0)
        guard(world, "Late", 0)
        play(world)
        assert [*ids_of(editor.batches("recording.mind_page")[0])] == ["Ann"]


def test_what_is_ahead_of_damage_is_shown(tmp_path):
    path, editor = tmp_path / "run.pings", Wire()
    with recorded(path) as world:
        guard(world, "Ann", 0)
        play(world)
        ann = ids_of(Wire(world).ask("recording.watch", mind=0, look=1))["Ann"]
    data = bytearray(path.read_bytes())
    data[frame_ends(data)[10] - 1] ^= 1
    path.write_bytes(data)
    editor.ask("recording.open_mind", path=str(path), mind=ann)
    [page] = editor.batches("recording.mind_page")
    assert "is damaged" in page["notice"]
    assert page["samples"][-1]["traces"][0]["source"] == "Thief"
