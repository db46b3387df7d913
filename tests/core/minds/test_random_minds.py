"""Random nights on watch, against a model that counts hundredths of awareness each 0.1 s."""

import itertools
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pings_py import Report, Sense, Stage, World
from tests.core.minds.support import FAR, NEAR, Glow, Guard, Noise, make, run, scene
from tests.core.support import seeded


class Model:
    """One source. With a decay of 0.1, awareness falls by one in each tick."""

    def __init__(self, stages):
        self.stages = [(0, 0), *stages]
        self.level = self.rank = self.now = self.held_from = 0
        self.entered = []

    def tick(self, rate, cap):
        self.leave_stages(rate)
        if rate:
            self.add(rate, cap)
        elif self.now >= self.held_from + self.stages[self.rank][1]:
            self.level = max(self.level - 1, 0)
        self.now += 1

    def leave_stages(self, is_watching):
        at, hold = self.stages[self.rank]
        if self.rank and not is_watching and self.level <= at and self.now >= self.held_from + hold:
            self.enter(self.rank - 1)
            self.held_from = self.now

    def add(self, amount, cap):
        reached = min(self.level + amount, cap)
        self.level = max(self.level, reached)
        while self.rank + 1 < len(self.stages) and reached >= self.stages[self.rank + 1][0]:
            self.enter(self.rank + 1)

    def enter(self, rank):
        self.rank = rank
        self.entered.append(f"s{rank}" if rank else "")


@st.composite
def stage_lists(draw):
    levels = sorted(draw(st.sets(st.integers(1, 20), min_size=1, max_size=4)))
    return [(5 * level, draw(st.integers(0, 30))) for level in levels]


def as_stages(stages, **options):
    return [
        Stage(f"s{rank}", at / 100, hold / 10, **options)
        for rank, (at, hold) in enumerate(stages, 1)
    ]


STEPS = st.lists(
    st.tuples(
        st.sampled_from([1, 1, 1, 2, 3, 7, 40, 150]),
        st.booleans(),
        st.sampled_from(["", "", "", "noise", "noise", "script", "load"]),
    ),
    min_size=10,
    max_size=40,
)
CAPS = st.sampled_from([30, 55, 60, 100])


@seeded(120)
@given(stage_lists(), st.integers(1, 30), CAPS, st.integers(1, 60), CAPS, st.integers(0, 5), STEPS)
def test_a_mind_does_as_the_model(stages, rate, rate_cap, gain, gain_cap, interval, steps):
    senses = [
        Sense(Glow, rate=rate / 10, cap=rate_cap / 100),
        Sense(Noise, gain=gain / 100, cap=gain_cap / 100),
    ]
    world, guard, thief = scene(senses, as_stages(stages))
    model, is_seen, due = Model(stages), False, 0
    thief.position = FAR
    make(world, Glow(interval=interval / 10), thief)
    due = interval
    for ticks, is_near, event in steps:
        thief.position = NEAR if is_near else FAR
        if event == "noise":
            world.emit(Noise(position=NEAR), thief)
        world.step(ticks / 10)

        end = model.now + ticks
        has_pulsed = due <= end
        lost_at = due if has_pulsed and not is_near else end + 1
        while model.now < end:
            model.tick(rate if is_seen and model.now < lost_at else 0, rate_cap)
        model.leave_stages(is_seen and lost_at > end)
        if has_pulsed:
            is_seen, due = is_near, (end // interval + 1) * interval if interval else end
            model.held_from = end if is_near else model.held_from
        if event in ("noise", "script"):
            model.add(*((gain, gain_cap) if event == "noise" else (20, 100)))
            model.held_from = end
        if event == "script":
            guard.mind.raise_awareness(thief, 0.2)

        assert guard.mind.awareness == pytest.approx(model.level / 100, abs=1e-6)
        assert guard.stages == model.entered
        assert len(guard.mind.get_traces()) <= 1
        if event == "load":
            world.load_state(json.loads(json.dumps(world.save_state())))
            guard.changes.clear()
            model.entered.clear()
    assert all(a[1] == b[0] for a, b in itertools.pairwise(guard.changes))


@seeded(40)
@given(
    st.sampled_from([0, 0.05, 0.1, 0.3, 0.5]),
    st.sampled_from([1 / 144, 1 / 60, 0.1, 0.25]),
    st.floats(0.7, 4),
    st.integers(0, 5),
)
def test_the_time_to_be_spotted_is_the_rates(interval, dt, rate, rivals):
    """Under the budget, each rival holds his pulses back by a step."""
    world, guard, thief = scene([Sense(Glow, rate=rate)])
    thief.position = FAR
    for source in (thief, *(world.add_anchor(FAR) for _ in range(rivals))):
        world.emit(Glow(interval=interval), source)
    world.set_budget(1)
    run(world, 0.6, dt)
    thief.position, start = NEAR, world.time
    while guard.mind.stage != "alerted":
        world.step(dt)
    between_pulses = max(interval, dt) + rivals * dt
    assert -1e-6 <= world.time - start - 1 / rate <= between_pulses + 2 * dt


@seeded(40)
@given(
    stage_lists(),
    st.sampled_from([0.5, 0.9, 1, 1]),
    st.integers(10, 100),
    st.sampled_from([0.1, 0.5, 2]),
    st.randoms(use_true_random=False),
)
def test_gossips_calm_down_no_later_than_a_witness_alone(stages, gain, level, dt, random):
    world, senses = World(history=False), [Sense(Report, gain=gain)]
    loud = as_stages(stages, report_radius=50)
    guards = [Guard(world, x, senses, loud, name=f"g{x}") for x in range(3)]
    alone, thief = Guard(world, 1000, senses, loud), world.add_anchor(NEAR)
    for witness in (guards[0], alone):
        witness.mind.raise_awareness(thief, level / 100)
    while alone.mind.awareness:
        for guard in guards:
            if guard.mind.strongest and random.random() < 0.6:
                guard.mind.report(guard.mind.strongest, 50)
        world.step(dt)
        assert guards[0].mind.awareness == pytest.approx(alone.mind.awareness, abs=1e-6)
        for guard in guards[1:]:
            assert guard.mind.awareness <= min(alone.mind.awareness, gain * level / 100) + 1e-6
            assert all(each.age == pytest.approx(world.time) for each in guard.mind.get_traces())
    assert not any(guard.mind.get_traces() for guard in guards)
