"""An alert goes on alike after a load, in a replay, in idle steps and in a restarted engine."""

import json
import math

import pytest

from pings_py import BoxOccluder, SaveError, Stage, World
from pings_py.bridge.session import Session
from pings_py.core.idling import idle_until
from pings_py.core.minds import trace as core_trace
from pings_py.formats.recordings.entries import is_question
from pings_py.protocol.clock import to_seconds
from pings_py.protocol.variant import decode, encode
from pings_py.protocol.wire import to_plain
from pings_py.testing import Recording
from tests.core.minds.support import FAR, NEAR, Glow, Guard, Noise, make, run, scene

STAGES = (
    Stage("suspicious", 0.25, 0.4),
    Stage("searching", 0.55, 0.6, report_radius=30, report_occluded=True),
    Stage("alerted", 1, 0.5, report_radius=math.inf),
)
STEPS = 60


class Night:
    """A thief is seen, heard and reported, under a ray budget, and is gone before it ends."""

    def __init__(self):
        world = self.world = World(occluder=BoxOccluder())
        world.set_ray_budget(2)
        self.thief = world.add_anchor(NEAR, name="thief")
        self.guards = [Guard(world, x, stages=STAGES, name=f"g{x}", decay=0.5) for x in (0, 3, 25)]
        world.add_listener(parent=self.guards[0].body).attach(self.guards[0].mind)

    def play(self, steps):
        return [self.step(number) for number in steps]

    def step(self, number):
        world, thief = self.world, self.thief
        if number == 0:
            world.emit(Glow(occluded=True, interval=0.2), thief)
        if number < 20:
            thief.position = (1 + number / 7, 0, 0)
        else:
            thief.remove()
        if number % 4 == 1 and number < 30:
            world.emit(Noise(position=(20, 0, number / 9), occluded=True))
            world.emit(Noise(position=NEAR, occluded=True), thief if number < 20 else None)
        if number == 33:
            self.guards[2].mind.raise_awareness(None, 0.6, FAR)
        for guard in self.guards:
            guard.changes.clear()
        world.step(0.1)
        return [
            (list(guard.changes), *map(facts, guard.mind.get_traces())) for guard in self.guards
        ]


def facts(trace):
    names = [each and each.name for each in (trace.source, trace.told_by)]
    values = trace.awareness, trace.position, trace.velocity, trace.age, trace.strength
    return *names, *values, trace.stage, trace.is_noticed, trace.raised_by


@pytest.fixture(scope="module")
def whole_night():
    log = Night().play(range(STEPS))
    assert sum(len(guard[0]) for step in log for guard in step) > 25
    return log


@pytest.mark.parametrize("cut", [2, 6, 7, 11, 14, 22, 34])
def test_a_new_game_goes_on_from_a_save(whole_night, cut):
    first, second = Night(), Night()
    first.play(range(cut))
    if cut > 20:
        second.thief.remove()
    assert second.world.load_state(json.loads(json.dumps(first.world.save_state()))) == []
    assert second.play(range(cut, STEPS)) == whole_night[cut:]


def test_a_load_takes_each_trace_out_of_its_stage_and_brings_the_saved_ones_back_in_silence():
    world, guard, thief = scene(stages=STAGES)
    guard.mind.raise_awareness(thief, 0.6)
    world.step(0.1)
    save, old = world.save_state(), guard.mind.strongest
    guard.mind.raise_awareness(thief, 1)
    guard.changes.clear()
    guard.mind.forgotten.connect(guard.changes.append)
    guard.mind.noticed.connect(guard.changes.append)
    world.load_state(save)
    new = guard.mind.get_trace(thief)
    assert guard.changes == [("alerted", ""), old, new, ("", "searching")]
    assert (new.awareness, world.get_live()) == (0.6, [])


def test_a_load_names_the_minds_and_sources_that_it_cant_find():
    world, guard, thief = scene()
    for mind in (guard.mind, Guard(world, name="other").mind):
        mind.raise_awareness(thief, 0.6)
    guard.mind.raise_awareness(ghost := object(), 0.1, FAR)
    guard.mind.report(guard.mind.get_trace(ghost))
    later = World()
    guard = Guard(later)
    missing = later.load_state(world.save_state())
    assert sorted(missing) == ["object", "other's ears:Mind", "thief"]
    assert [(x.source, x.position) for x in guard.mind.get_traces()] == [(None, NEAR), (None, FAR)]


@pytest.mark.parametrize(
    "spoil",
    [
        lambda trace, _: trace.update(level=2),
        lambda trace, _: trace["contacts"][0].update(ping=9),
        lambda trace, _: trace["contacts"][0].update(rate="nan"),
        lambda _, report: report.update(velocity="fast"),
    ],
)
def test_a_damaged_save_changes_nothing(spoil):
    world, guard, thief = scene()
    make(world, Glow(), thief)
    run(world, 0.3)
    guard.mind.report(trace := guard.mind.strongest)
    save = world.save_state()
    spoil(save["added_state"]["mind_traces"][0], save["pings"][1]["own"])
    with pytest.raises(SaveError):
        world.load_state(save)
    assert (guard.mind.strongest, trace.awareness) == (trace, pytest.approx(0.3))


@pytest.mark.parametrize("start", [0, 7, 22])
def test_a_recording_replays_and_compares_the_stages(tmp_path, monkeypatch, start):
    night, path = Night(), tmp_path / "night.pings"
    night.play(range(start))
    night.world.start_recording(path)
    night.play(range(start, 25))
    night.world.load_state(night.world.save_state())
    night.play(range(25, STEPS))
    night.world.stop_recording()
    assert Recording(path).replay().matches
    assert {each.responder for each in Recording(path).replay({"Noise.radius": 0}).lost} == {"Mind"}
    monkeypatch.setattr(core_trace, "to_ticks", lambda seconds: 0)  # No stage holds any more.
    assert "trace_changes" in Recording(path).replay().mismatch


def test_an_engine_that_is_restarted_before_every_step_answers_alike():
    night, session, compared = Night(), Session(), []

    def ask(*command):
        return decode(session.handle(encode([command])))

    def mirror(command, reply):
        if type(command).__name__ == "Step":
            checkpoint = ask("session.checkpoint", {})[1]
            ask("session.restore", {"checkpoint": checkpoint})
        if not is_question(type(command)):
            answer = ask(*to_plain(command))
            if changes := getattr(reply, "trace_changes", None):
                compared.append(encode(answer[1]["trace_changes"]) == encode(to_plain(changes)[1]))

    host = night.world._host
    night.world.get_stats()
    own = Session()
    own.engine = host.engine
    ask(
        "session.restore",
        {"checkpoint": decode(own.handle(encode([["session.checkpoint", {}]])))[1]},
    )
    host.tap = mirror
    night.play(range(STEPS))
    assert len(compared) > 15
    assert all(compared)


def test_steps_are_idle_until_a_stage_is_due_to_change():
    world, guard, thief = scene(stages=STAGES[:1], decay=0.5)
    state = world._host.engine.state
    make(world, Noise(), thief)
    assert to_seconds(idle_until(state)) == pytest.approx(0.4 + 0.05 / 0.5)
    guard.mind.clear()
    glow = make(world, Glow(interval=0.9), thief)
    assert to_seconds(idle_until(state)) == pytest.approx(0.25)
    world.step(0.1)
    glow.cancel()
    world.step(0.15)
    assert to_seconds(idle_until(state)) == pytest.approx(0.1 + 0.1 / 0.5)
