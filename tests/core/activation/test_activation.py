"""Who is awake: visibility, the votes of slots, AI modes, and pings that wake."""

import math
from itertools import product

import pytest

from pings_py import AiMode, Condition, PrePhysics, Response, WakeReason
from pings_py.core.activation.states import TRANSITIONS, Event, State
from tests.core.support import Blast, Brain, Noise, Yard, at

NEAR, FAR = at(0), at(100)
SITUATIONS = list(product([False, True], repeat=2))
SIGHT_AFTER = {
    ("HIDDEN", "ON_SCREEN"): "SEEN",
    ("FADING", "ON_SCREEN"): "SEEN",
    ("SEEN", "OFF_SCREEN"): "FADING",
    ("FADING", "TIMED_OUT"): "HIDDEN",
}
RANGE_AFTER = {"ENTERED": "NEAR", "LEFT": "FAR"}
WORDS = {
    "HIDDEN": "not visible",
    "SEEN": "visible",
    "FADING": "visible until its timeout",
    "NEAR": "in range",
    "FAR": "out of range",
}


def holds(condition, visible, near):
    return {
        "NEVER": False,
        "ALWAYS": True,
        "VISIBLE": visible,
        "IN_RANGE": near,
        "VISIBLE_OR_IN_RANGE": visible or near,
        "VISIBLE_AND_IN_RANGE": visible and near,
    }[condition.name]


def sentry(yard, brain=None, *, visible=False, near=False, **settings):
    guard = yard.add_activator(NEAR if near else FAR, name="Sentry", **settings)
    guard.visible = visible
    if brain:
        guard.attach(brain)
    return guard


@pytest.fixture
def yard():
    yard = Yard()
    yard.add_observer(NEAR, 10)
    return yard


@pytest.mark.parametrize("event", Event, ids=lambda event: event.name)
@pytest.mark.parametrize("state", State, ids=lambda state: state.name)
def test_every_transition(yard, state, event):
    sight, reach = state.name.split("_")
    guard = sentry(yard, visible=sight != "HIDDEN", near=reach == "NEAR")
    yard.step(0.1)
    guard.visible = sight == "SEEN"
    yard.step(0.1)
    assert f"It is {WORDS[sight]}, {WORDS[reach]}." in guard.why()

    guard.visible = {"ON_SCREEN": True, "OFF_SCREEN": False}.get(event.name, guard.visible)
    guard.position = {"ENTERED": NEAR, "LEFT": FAR}.get(event.name, guard.position)
    yard.step(5 if event is Event.TIMED_OUT else 0.1)
    sight, reach = SIGHT_AFTER.get((sight, event.name), sight), RANGE_AFTER.get(event.name, reach)
    assert f"It is {WORDS[sight]}, {WORDS[reach]}." in guard.why()
    assert guard.active == (sight != "HIDDEN" or reach == "NEAR")
    assert TRANSITIONS[state, event] == State[f"{sight}_{reach}"]


@pytest.mark.parametrize("mode", AiMode, ids=lambda mode: mode.name)
def test_every_condition_with_and_without_the_ai(yard, mode):
    crowd = []
    for condition, needs_ai, (visible, near) in product(Condition, [True, False], SITUATIONS):
        brain = Brain(condition, needs_ai=needs_ai)
        guard = sentry(yard, brain, visible=visible, near=near, ai_mode=mode)
        ai = holds(mode, visible, near)
        votes = holds(condition, visible, near) and (ai or not needs_ai)
        # With no slot in use, an object has only its AI mode to go by.
        crowd.append((guard, brain, ai, votes, ai if condition is Condition.NEVER else votes))
    yard.step(0.1)
    for guard, brain, ai, votes, awake in crowd:
        assert (guard.active, guard.ai_active) == (brain.active, brain.ai_active) == (awake, ai)
        assert brain.calls == ["awake"] * awake + ["AI on"] * ai + [0] * votes, guard.why()
    assert yard.get_stats().awake == sum(awake for *_, awake in crowd)


def test_only_the_slots_that_voted_are_ticked(yard):
    brain = Brain(Condition.VISIBLE, Condition.IN_RANGE, Condition.NEVER, Condition.ALWAYS)
    idle = Brain(Condition.VISIBLE_AND_IN_RANGE)
    sentry(yard, brain, near=True).attach(idle)
    yard.step(0.1)
    assert brain.calls == ["awake", "AI on", 1, 3]
    assert idle.calls == ["awake", "AI on"]


def test_the_ai_is_told_of_each_activation_even_if_it_never_runs(yard):
    brain = Brain(Condition.IN_RANGE, needs_ai=False)
    guard = sentry(yard, brain, ai_mode=AiMode.NEVER)
    for place in (NEAR, FAR, NEAR):
        guard.position = place
        yard.step(0.1)
    assert brain.calls == ["awake", 0, "asleep", "awake", 0]


def test_signals_fire_once_for_each_change(yard):
    guard, log = sentry(yard), []
    guard.activated.connect(lambda: log.append("awake"))
    guard.deactivated.connect(lambda: log.append("asleep"))
    guard.ai_changed.connect(log.append)
    yard.run(2)
    guard.position = NEAR
    yard.run(2)
    guard.visible = True
    yard.run(2)
    guard.ai_mode = AiMode.NEVER
    yard.run(2)
    assert log == ["awake", True, "asleep", False]


@pytest.mark.parametrize(("settings", "steps"), [({}, 300), ({"visibility_timeout": 0.5}, 30)])
def test_visible_at_once_and_invisible_after_the_timeout(settings, steps):
    yard = Yard(**settings)
    guard = sentry(yard)
    yard.step(1 / 60)
    assert not guard.active
    guard.visible = True
    yard.step(0)
    assert guard.reason is WakeReason.VISIBLE
    yard.step(60)
    guard.visible = False
    yard.run(steps - 1, 1 / 60)
    assert guard.active
    yard.step(1 / 60)
    assert not guard.active


def test_a_glimpse_starts_the_timeout_afresh(yard):
    guard = sentry(yard)
    for visible, seconds in [(True, 1), (False, 4), (True, 0.1), (False, 4.9)]:
        guard.visible = visible
        yard.step(seconds)
        assert guard.active
    yard.step(0.1)
    assert not guard.active


@pytest.mark.parametrize("mode", AiMode, ids=lambda mode: mode.name)
@pytest.mark.parametrize("rule", PrePhysics, ids=lambda rule: rule.name)
def test_pre_physics_has_its_own_rule(yard, rule, mode):
    brains = {near: Brain() for near in (False, True)}
    for near, brain in brains.items():
        brain.set_pre_physics(rule)
        sentry(yard, brain, near=near, ai_mode=mode)
    yard.run(3)
    for near, brain in brains.items():
        ai = holds(mode, False, near)
        ticks = rule is PrePhysics.ALWAYS or (rule is PrePhysics.WHEN_AI_ACTIVE and ai)
        assert brain.calls.count("pre-physics") == 2 * ticks  # The first step only decides.


def test_a_step_runs_pre_physics_then_pings_then_updates(yard):
    brain = Brain(Condition.ALWAYS)
    brain.set_pre_physics(PrePhysics.ALWAYS)
    yard.guard("ears", parent=sentry(yard, brain, near=True), then=brain.calls.append)
    yard.step(0.1)
    brain.calls.clear()
    noise = yard.emit(Noise())
    yard.step(0.1)
    assert brain.calls == ["pre-physics", noise, 0]


def test_sleepers_cost_no_call_and_no_row(yard):
    brains = [Brain(Condition.ALWAYS) for _ in range(200)]
    guards = [sentry(yard, brain) for brain in brains]
    yard.step(0.1)
    guards[7].position = NEAR
    tables = []
    yard._host.tap = lambda _, reply: reply and tables.append(reply)
    yard.run(3)
    assert {index: brain.calls for index, brain in enumerate(brains) if brain.calls} == {
        7: ["awake", "AI on", 0, 0, 0]
    }
    told = [[rows and rows.size for rows in (each.activations, each.votes)] for each in tables]
    assert told == [[1, 1], [None, None], [None, None]]


def test_a_gunshot_wakes_a_guard_for_a_while_and_he_gets_it(yard):
    brain = Brain(Condition.IN_RANGE)
    guard = sentry(yard, brain)
    yard.guard("ears", 100, parent=guard, kind=Blast, wakes_for=0.3, then=brain.calls.append)
    yard.step(0.1)
    shot = yard.emit(Blast(position=at(95)))
    yard.step(0.1)
    assert guard.reason is WakeReason.PING
    assert "woken by Blast for 0.3 s more" in guard.why()
    yard.run(5)
    assert brain.calls == ["awake", "AI on", shot, 0, 0, 0, "asleep", "AI off"]


def test_only_a_ping_that_passes_the_gates_of_a_waking_handler_wakes(yard):
    guard = sentry(yard)
    ears = yard.guard("ears", 100, parent=guard, kind=Noise)
    yard.responder(ears, "startle", kind=Blast, wakes_for=1, min_attenuation=0.5)
    yard.emit(Noise(position=FAR))
    yard.emit(Blast(position=at(92)))
    assert yard.run() == ["ears"]
    assert not guard.active


def test_the_longest_waking_stands(yard):
    guard = sentry(yard)
    ears = yard.guard("ears", 100, parent=guard, kind=Blast, wakes_for=2)
    yard.responder(ears, "stir", kind=Noise, wakes_for=0.5)
    yard.emit(Blast(position=FAR))
    yard.step(1)
    yard.emit(Noise(position=FAR))
    yard.step(1)
    assert "woken by Blast for 1.0 s more" in guard.why()
    yard.step(0.9)
    assert guard.active
    yard.step(0.1)
    assert not guard.active


def test_a_send_wakes_at_once_and_may_do_so_for_good(yard):
    guard = sentry(yard)
    ears = yard.guard("ears", parent=guard, wakes_for=math.inf, answer=Response.ACKNOWLEDGE)
    yard.send(Blast(), ears)
    assert guard.active
    yard.step(1e6)
    assert "woken by Blast for good" in guard.why()


def test_a_component_follows_the_nearest_activator_above_it(yard):
    truck, brain = sentry(yard, near=True), Brain(Condition.ALWAYS)
    driver = yard.add_activator(ai_mode=AiMode.NEVER, parent=truck)
    hat = yard.add_anchor(parent=driver)
    hat.attach(brain)
    yard.step(0.1)
    assert brain.take_calls() == []
    hat.parent = truck
    yard.step(0.1)
    assert brain.take_calls() == ["awake", "AI on", 0]
    truck.position = FAR
    yard.step(0.1)
    assert brain.take_calls() == ["asleep", "AI off"]
    hat.parent = None
    yard.step(0.1)
    assert brain.take_calls() == ["awake", "AI on", 0]


def test_a_new_guard_inherits_nothing_from_one_that_was_removed(yard):
    old = sentry(yard, visible=True)
    yard.send(Blast(), yard.guard("ears", parent=old, wakes_for=99))
    yard.step(0.1)
    old.remove()
    yard.step(0.1)
    new = sentry(yard)
    yard.step(0.1)
    assert not new.active
    assert yard.get_stats().awake == 0


@pytest.mark.parametrize(
    ("mode", "visible", "near", "reason"),
    [
        (AiMode.ALWAYS, True, True, WakeReason.ALWAYS),
        (AiMode.VISIBLE_OR_IN_RANGE, True, True, WakeReason.IN_RANGE),
        (AiMode.VISIBLE_OR_IN_RANGE, True, False, WakeReason.VISIBLE),
        (AiMode.NEVER, True, True, WakeReason.ASLEEP),
    ],
)
def test_the_main_reason(yard, mode, visible, near, reason):
    guard = sentry(yard, visible=visible, near=near, ai_mode=mode)
    yard.step(0.1)
    assert guard.reason is reason


def test_why_names_the_rule_the_slot_and_the_vote(yard):
    brain = Brain(Condition.VISIBLE)
    brain.set_update(2, Condition.IN_RANGE, needs_ai=False)
    brain.set_pre_physics(PrePhysics.WHEN_AI_ACTIVE)
    guard = sentry(yard, brain, near=True, ai_mode=AiMode.NEVER)
    yard.step(0.1)
    assert guard.why().splitlines() == [
        "Sentry is awake: it is in range of an observer.",
        "It is not visible, in range.",
        "AI, NEVER: inactive",
        "Brain slot 0, VISIBLE, needs AI: votes no",
        "Brain slot 2, IN_RANGE, ignores AI: votes yes",
        "Brain pre-physics, WHEN_AI_ACTIVE: doesn't tick",
    ]
    guard.position = FAR
    yard.step(0.1)
    assert guard.why().startswith("Sentry is asleep: nothing votes for it.")
