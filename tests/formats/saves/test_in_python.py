import copy
import enum
import json
import math
import subprocess
import sys
import tracemalloc
from pathlib import Path

import numpy as np
import pytest

from pings_py import Condition, Memory, Ping, Response, SaveError, World
from pings_py.protocol.variant import encode
from tests.core.support import Brain, Footstep, Noise, Yard
from tests.saves import town
from tests.saves.town import Town

SAMPLES = Path(__file__).parents[2] / "saves/samples"


class Mood(enum.Enum):
    CALM = 1
    ANGRY = 2


class Parcel(Ping):
    content: object = None
    mood: Mood = Mood.CALM
    duration: float = math.inf


def through_json(save):
    return json.loads(json.dumps(save, allow_nan=False))


def test_saved_at_300_and_loaded_in_a_new_process_the_town_goes_on_alike(tmp_path):
    whole = Town()
    before = len(whole.play(0, 300))
    save = whole.save_state()
    rest = whole.play(300, 600)[before:]
    assert rest == Town().play(0, 600)[before:], "saving changed the game"
    assert all([save["traces"], save["waiting_rays"], save["chance"]["dice"]])
    assert all(any(ping[part] for ping in save["pings"]) for part in ("acknowledged", "closed"))
    assert {word for line in rest for word in ("noticed", "forgot") if word in line} == {
        "noticed",
        "forgot",
    }
    file = tmp_path / "town.json"
    file.write_text(json.dumps(save, allow_nan=False))
    command = [sys.executable, town.__file__, file, "300", "600"]
    assert subprocess.check_output(command, text=True).splitlines() == rest


@pytest.mark.parametrize("saved_at", [1, 8, 77, 150, 211])
def test_loading_takes_a_game_back_from_wherever_it_has_got_to(saved_at):
    game = Town()
    before = len(game.play(0, saved_at))
    save = through_json(game.save_state())
    rest = game.play(saved_at, saved_at + 90)[before:]
    assert game.load_state(save) == []
    assert through_json(game.save_state()) == save
    assert game.play(saved_at, saved_at + 90) == rest


@pytest.mark.parametrize("version", [1, 2])
def test_the_sample_of_each_format_opens_whole(version):
    loaded = Town()
    assert loaded.load_state(json.loads((SAMPLES / f"format-{version}.json").read_text())) == []
    unbroken = Town()
    before = len(unbroken.play(0, 60))
    assert loaded.play(60, 200) == unbroken.play(60, 200)[before:]


def test_a_ping_keeps_its_remaining_time_and_replaces_the_live_ones():
    yard = Yard()
    yard.guard("Ann")
    yard.emit(Footstep(surface="gravel", duration=1, interval=0.25))
    assert yard.run(4) == ["Ann"] * 2
    save = through_json(yard.save_state())
    later = Yard()
    later.guard("Ann")
    old = later.emit(Noise(duration=math.inf))
    later.run(30)
    assert later.load_state(save) == []
    [step] = later.get_live()
    assert (old.is_live, step.surface, later.time) == (False, "gravel", pytest.approx(0.4))
    assert later.run(20) == ["Ann"] * 2
    assert later.times[-2:] == pytest.approx([0.6, 0.9])


def test_a_ping_that_no_step_has_admitted_is_saved_too():
    yard = Yard()
    yard.guard("Ann")
    yard.emit(Noise(delay=0.2))
    yard.load_state(through_json(yard.save_state()))
    assert yard.run(5) == ["Ann"]
    assert yard.times == pytest.approx([0.3])


@pytest.mark.parametrize(
    "content",
    [
        2**62 + 1,
        0.1 + 0.2,
        -math.inf,
        "naïve\n",
        b"\x00\xff",
        (1, [2.0, {3: None}], frozenset({True})),
        {"int": 1},
    ],
)
def test_a_field_comes_back_as_it_was(content):
    world = World()
    world.emit(Parcel(content=content, mood=Mood.ANGRY))
    world.load_state(through_json(world.save_state()))
    [parcel] = world.get_live()
    assert (repr(parcel.content), parcel.mood) == (repr(content), Mood.ANGRY)
    assert parcel.duration == math.inf


def test_an_array_comes_back_with_its_shape_and_type():
    world = World()
    world.emit(Parcel(content=np.float32([[0.1, 2, 3]])))
    world.load_state(through_json(world.save_state()))
    np.testing.assert_array_equal(
        world.get_live()[0].content, np.float32([[0.1, 2, 3]]), strict=True
    )


def test_a_field_that_cannot_be_saved_is_named():
    world = World()
    world.emit(Parcel(content=[print]))
    with pytest.raises(TypeError, match=r"Parcel\.content can't be saved"):
        world.save_state()


def test_what_is_missing_is_reported_and_the_rest_loads():
    yard = Yard()
    yard.guard("Ann", answer=Response.ACKNOWLEDGE, key="Ann hears")
    yard.guard("Bob", answer=Response.ACKNOWLEDGE, key="Bob hears")
    yard.emit(Noise(duration=9), yard.add_anchor(key="thief"))
    yard.emit(Footstep(delay=5))
    yard.run()
    save = through_json(yard.save_state())
    save["pings"][1]["type"] = "os.system"
    later = Yard()
    later.guard("Cy")
    later.guard("Robert", key="Bob hears")
    assert sorted(later.load_state(save)) == ["Ann hears", "os.system", "thief"]
    assert later.run() == ["Cy"]
    [noise] = later.get_live()
    assert (noise.source, len(noise.acknowledgements)) == (None, 1)


def test_the_responders_of_a_ping_whose_type_is_missing_are_not_reported():
    yard = Yard()
    yard.guard("Ann", answer=Response.ACKNOWLEDGE, key="Ann hears")
    yard.emit(Noise(duration=9))
    yard.run()
    save = through_json(yard.save_state())
    save["pings"][0]["type"] = "Unknown"
    assert Yard().load_state(save) == ["Unknown"]


def test_a_memory_forgets_at_the_same_time():
    def make():
        world = World()
        world.add_listener(key="ears").attach(memory := Memory(span=3))
        return world, world.add_anchor((1, 0, 0), key="thief"), memory

    world, thief, _ = make()
    world.emit(Noise(), thief)
    world.step(1)
    world.step(1)
    later, thief, memory = make()
    later.load_state(through_json(world.save_state()))
    assert (memory.get_trace(thief).position, memory.get_trace(thief).age) == ((1, 0, 0), 1)
    events = []
    memory.noticed.connect(lambda _: events.append("noticed"))
    memory.forgotten.connect(lambda _: events.append(later.time))
    for _ in range(9):
        later.step(0.5)
    assert events == [4]


def test_two_classes_of_one_name_stay_apart_and_a_moved_one_is_found():
    first, second = (type("Twin", (Ping,), {"__module__": name}) for name in ("cellar", "attic"))
    world = World()
    for kind in (first, second):
        world.emit(kind())
    save = through_json(world.save_state())

    def loaded():
        later = World()
        return later.load_state(save), [type(ping) for ping in later.get_live()]

    assert loaded() == ([], [first, second])
    save["pings"][1]["declared_as"] = "loft:Twin"
    assert loaded() == ([], [first, second])
    del save["pings"][0]
    assert loaded() == (["Twin"], [])


def test_anchors_that_share_a_key_go_by_their_order():
    world = World()
    _, copied = world.add_anchor(key="barrel"), world.add_anchor(key="barrel")
    world.emit(Parcel(), copied)
    assert world.load_state(world.save_state()) == []
    assert world.get_live()[0].source is copied


def test_a_responder_that_a_loaded_save_did_not_know_is_saved_with_its_dice():
    empty = World().save_state()
    yard = Yard()
    for name in "ABCD":
        yard.guard(name, 0.5, by_chance=True)
    yard.load_state(empty)
    yard.emit(Ping(duration=9))
    save = through_json(yard.save_state())
    heard = yard.run(20)
    assert 0 < len(heard) < 80
    assert yard.load_state(save) == []
    assert yard.run(20) == heard


def test_an_acknowledgement_takes_little_memory_to_save_and_load():
    world = World(history=False)
    for _ in range(100):
        world.add_listener().on(Ping, lambda *_: Response.ACKNOWLEDGE)
        world.emit(Parcel())
    world.step(1 / 60)
    tracemalloc.start()
    encode(save := world.save_state())
    world.load_state(save)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert sum(len(ping.acknowledgements) for ping in world.get_live()) == 10_000
    assert peak < 10_000 * 1000


def test_a_woken_guard_falls_asleep_at_the_same_time():
    def make():
        yard = Yard()
        guard = yard.add_activator(key="guard")
        guard.attach(Brain(Condition.IN_RANGE))
        yard.guard("ears", parent=guard, wakes_for=1)
        return yard, guard

    yard, _ = make()
    yard.emit(Noise())
    yard.run(5)
    later, guard = make()
    later.load_state(through_json(yard.save_state()))
    later.run(5)
    assert guard.active
    later.run(1)
    assert not guard.active


def damage(path, value):
    def apply(save):
        holder = save
        for step in path[:-1]:
            holder = holder[step]
        holder[path[-1]] = value
        return save

    return apply


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda _: None, "not a Pings save"),
        (json.dumps, "not a Pings save"),
        (damage(["version"], 3), "format version 3; update Pings"),
        (damage(["pings", -1, "built_in", "scent"], 1), "built_in.scent.* update Pings"),
        (damage(["added_state"], {"trails": {}}), "added_state.trails.* update Pings"),
        (damage(["time"], -1), r"save\.time"),
        (damage(["pings", -1, "built_in", "radius"], "nan"), r"built_in\.radius"),
        (damage(["pings", -1, "built_in", "position"], [1, 2]), r"built_in\.position"),
        (damage(["pings", -1, "own"], {"text": {"eval": ["1"]}}), r"own\.text"),
        (damage(["pings", -1, "schedule"], {}), "schedule lacks"),
        (damage(["pings", -1, "own"], {"text": json.loads("[" * 99 + "]" * 99)}), r"own\.text"),
        (damage(["pings", -1, "closed"], [999]), "names a key"),
        (damage(["log", "ping", 0], 999), r"save\.log names a ping"),
        (damage(["log", "last_time", "values"], []), "last_time names a value"),
        (damage(["log", "count"], []), r"save\.log differ in length"),
        (damage(["waiting_rays"], [{"ping": 999, "listener": ""}]), "waiting_rays"),
    ],
)
def test_a_bad_save_changes_nothing(spoil, words):
    game = Town()
    game.play(0, 40)
    before, live = game.save_state(), game.get_live()
    with pytest.raises(SaveError, match=words):
        game.load_state(spoil(copy.deepcopy(before)))
    assert (game.save_state(), game.get_live()) == (before, live)


def test_a_game_may_keep_keys_of_its_own_in_a_save():
    world = World()
    assert world.load_state(world.save_state() | {"level": 3}) == []


def test_a_responder_may_not_save_or_load():
    yard = Yard()
    yard.guard("Ann", then=lambda _: yard.save_state())
    yard.emit(Noise())
    with pytest.raises(ExceptionGroup) as caught:
        yard.run()
    assert caught.group_contains(RuntimeError, match="from a responder")
