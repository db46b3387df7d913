"""One guard: what raises his awareness, and how it winds down."""

import math

import pytest

from pings_py import (
    AiMode,
    BoxOccluder,
    Falloff,
    Memory,
    Mind,
    Ping,
    Relation,
    Report,
    Response,
    Sense,
    Stage,
    Trace,
    World,
)
from pings_py.testing import Spy
from tests.core.minds.support import FAR, NEAR, Footstep, Glow, Guard, Noise, make, run, scene

UP = ["suspicious", "searching", "alerted"]
DOWN = ["searching", "suspicious", ""]


def test_he_spots_a_thief_and_winds_down_once_he_is_gone():
    world, guard, thief = scene()
    make(world, Glow(), thief)
    run(world, 2, dt=0.05)
    thief.position = FAR
    run(world, 70, dt=0.05)
    assert guard.stages == UP + DOWN
    # From the last pulse at 2 s: hold 30, hold 15, fall 0.45, hold 4 and fall 0.3.
    assert guard.times == pytest.approx([0.25, 0.55, 1, 32, 51.5, 58.5])
    assert guard.mind.get_traces() == []


def test_one_long_step_goes_through_every_stage_with_a_trace_that_can_be_read():
    world, guard, thief = scene()
    seen = []
    guard.mind.noticed.connect(lambda trace: seen.append("noticed"))
    guard.mind.forgotten.connect(lambda trace: seen.append((trace.source, trace.position)))
    make(world, Glow(), thief)
    world.step(5)
    assert guard.stages == UP
    trace, thief.position = guard.mind.strongest, FAR
    world.step(1000)
    assert guard.stages == UP + DOWN
    assert seen == ["noticed", (thief, NEAR)]
    assert (trace.awareness, trace.stage, trace.age) == (0, "", 1000)
    assert isinstance(trace, Trace)


@pytest.mark.parametrize("how", ["leaves", "is removed", "is cancelled"])
def test_a_long_step_isnt_spent_watching_a_thief_who(how):
    world, guard, thief = scene(decay=0)
    glow = make(world, Glow(), thief)
    {"leaves": lambda: setattr(thief, "position", FAR), "is removed": thief.remove}.get(
        how, glow.cancel
    )()
    world.step(60)
    assert guard.mind.awareness == pytest.approx(0 if how == "is cancelled" else 0.1)


def test_footsteps_stop_at_their_cap_but_keep_an_alert_guard_alert():
    world, guard, thief = scene()
    for _ in range(10):
        make(world, Footstep(), thief)
    assert (guard.mind.awareness, guard.mind.stage) == (0.6, "searching")
    guard.mind.raise_awareness(thief, 1)
    world.step(29)
    make(world, Footstep(), thief)
    world.step(29)
    assert guard.mind.stage == "alerted"
    world.step(2)
    make(world, Footstep(), thief)
    assert (guard.mind.awareness, guard.mind.stage) == (pytest.approx(1), "searching")


def test_two_rates_add_up_until_one_reaches_its_cap():
    class Smell(Glow):
        pass

    world, guard, thief = scene([Sense(Glow, rate=0.1), Sense(Smell, rate=0.3, cap=0.4)])
    world.emit(Glow(), thief)
    make(world, Smell(), thief)
    world.step(3)
    assert guard.mind.awareness == pytest.approx(0.6)
    assert guard.mind.strongest.raised_by == pytest.approx({"Glow": 0.3, "Smell": 0.3})


def test_the_most_specific_sense_wins_even_if_it_refuses():
    class Tiptoe(Footstep):
        pass

    class Drip(Noise):
        pass

    senses = [
        Sense(Ping, gain=0.1, relations=Relation.ALL),
        Sense(Footstep, gain=0.2),
        Sense(Drip, cap=0),
    ]
    world, guard, _ = scene(senses, team="castle")

    def after(ping, team=""):
        guard.mind.clear()
        make(world, ping, world.add_anchor(NEAR, team=team))
        return guard.mind.awareness

    assert [after(each()) for each in (Noise, Tiptoe, Drip)] == pytest.approx([0.1, 0.2, 0])
    assert [after(each(), "castle") for each in (Noise, Tiptoe)] == pytest.approx([0.1, 0])


def test_he_ignores_himself_and_friends_and_can_keep_to_enemies():
    world, guard, stranger = scene(team="castle")
    wary = Guard(world, 0, [Sense(Noise, gain=1, relations=Relation.ENEMIES)], team="castle")
    friend, foe = (world.add_anchor(NEAR, team=team) for team in ("castle", "raiders"))
    for source in (friend, foe, stranger):
        make(world, Noise(), source)
    make(world, Noise(team="raiders"), world.add_anchor(parent=guard.body))
    assert {trace.source for trace in guard.mind.get_traces()} == {foe, stranger}
    assert wary.mind.get_trace(foe)
    assert not wary.mind.get_trace(stranger)


@pytest.mark.parametrize("rays", [-1, 1])
@pytest.mark.parametrize("x", [-5, 0.5])
def test_a_ping_at_two_listeners_counts_once_at_the_stronger(rays, x):
    world, guard, _ = scene(world=World(occluder=BoxOccluder()), decay=0)
    world.add_listener((x, 0, 0), parent=guard.body).attach(guard.mind)
    world.set_ray_budget(rays)
    fading = {"falloff": Falloff.LINEAR, "occluded": True}
    strength = 0.95 if x > 0 else 0.9
    world.emit(Noise(position=NEAR, **fading))
    run(world, 0.3)
    assert guard.mind.awareness == pytest.approx(0.3 * strength)
    guard.mind.clear()
    make(world, Glow(interval=0, **fading), world.add_anchor(NEAR))
    run(world, 0.8)
    assert guard.mind.awareness == pytest.approx(0.8 * strength)


def test_noises_with_no_source_get_a_trace_for_each_place():
    world, guard, thief = scene()
    for x in (3, 4.9, -3):
        make(world, Noise(position=(x, 0, 0)))
    make(world, Noise(position=(-3, 0, 0)), thief)
    traces = [(each.source, each.position[0], each.awareness) for each in guard.mind.get_traces()]
    assert traces == [(None, pytest.approx(4.9), 0.6), (None, -3, 0.3), (thief, -3, 0.3)]
    assert guard.mind.get_trace(None).velocity == (0, 0, 0)
    guard.mind.same_place = 0.5
    make(world, Noise(position=(4, 0, 0)))
    assert len(guard.mind.get_traces()) == 4


def test_a_trace_has_the_last_known_position_and_velocity():
    world, guard, thief = scene()
    make(world, Glow(), thief)
    for step in range(1, 4):
        thief.position = (1 + 0.2 * step, 0, 0)
        world.emit(Noise(position=(5, 5, 5)), thief)
        world.step(0.1)
    thief.position = FAR
    run(world, 1)
    trace = guard.mind.get_trace(thief)
    assert (trace.position, trace.velocity) == (
        pytest.approx((1.6, 0, 0)),
        pytest.approx((2, 0, 0), abs=1e-4),
    )
    assert (trace.age, trace.told_by) == (pytest.approx(1), None)
    for z in (1, 2):
        world.emit(Footstep(position=(0, 0, z)), thief)
        world.step(0.5)
    assert (trace.position, trace.velocity) == ((0, 0, 2), (0, 0, 2))
    trace.position, trace.strength = FAR, 0.5
    assert (trace.position, trace.velocity, trace.strength) == (FAR, (0, 0, 0), 0.5)


def test_a_game_raises_lowers_and_clears():
    world, guard, thief = scene()
    mind = guard.mind
    mind.raise_awareness(thief, 0.7)
    trace = mind.get_trace(thief)
    assert (guard.stages, trace.position, trace.raised_by) == (UP[:2], NEAR, {"script": 0.7})
    mind.lower_awareness(thief, 0.4)
    world.step(4)
    assert (trace.awareness, trace.stage) == (pytest.approx(0.3), "suspicious")
    trace.awareness = 5
    mind.raise_awareness(None, 0.3, position=FAR)
    assert (mind.stage, mind.strongest) == ("alerted", trace)
    guard.changes.clear()
    mind.clear()
    assert guard.changes == [("alerted", ""), ("suspicious", "")]
    assert (mind.stage, mind.strongest, mind.awareness) == ("", None, 0)
    mind.raise_awareness(thief, 0.1)
    mind.lower_awareness(thief, 1)
    assert mind.get_traces() == []


def test_a_trace_can_stand_for_its_source():
    world, guard, _ = scene()
    mind = guard.mind
    mind.raise_awareness(None, 0.5, position=NEAR)
    mind.raise_awareness(None, 0.2, position=FAR)
    near, far = mind.get_traces()
    mind.raise_awareness(far, 0.6)
    mind.raise_awareness(far, 0, position=NEAR)
    mind.lower_awareness(near, 0.25)
    assert mind.get_traces() == [far, near]
    assert (far.awareness, far.position, near.awareness) == (pytest.approx(0.8), FAR, 0.25)
    other = Guard(world, name="other").mind
    for call in (other.raise_awareness, other.lower_awareness):
        with pytest.raises(ValueError, match="another mind's"):
            call(far, 0.1)


def test_any_object_can_be_a_source_and_is_let_go_of():
    world, guard, _ = scene()
    anchors, ghost = world.get_stats().anchors, object()
    for _ in range(2):
        make(world, Noise(), ghost)
        world.step(0.1)
    assert [(each.source, each.awareness) for each in guard.mind.get_traces()] == [(ghost, 0.6)]
    guard.mind.report(guard.mind.get_trace(ghost))
    run(world, 100, dt=25)
    assert world.get_stats().anchors == anchors


def test_a_send_and_a_broadcast_count_and_leave_the_position():
    world, guard, thief = scene()
    make(world, Noise(), thief)
    world.send(Noise(), guard.ears, thief)
    assert guard.stages == UP[:2]
    world.send(Glow(), guard.ears, thief)
    world.broadcast(Noise(), thief)
    world.step(5)
    assert (guard.mind.awareness, guard.mind.strongest.position) == (0.6, NEAR)


def test_other_responders_go_on_as_before_beside_a_mind():
    world, guard, thief = scene()
    memory = Memory([Noise])
    guard.ears.attach(memory)
    spy = Spy(guard.ears, Noise, Response.ACKNOWLEDGE)
    noise = make(world, Noise(), thief)
    assert (spy.count, memory.get_trace(thief).awareness) == (1, 1)
    assert str(world.explain(noise, guard.ears)).endswith(
        "Mind added 0.30 to its awareness, now 0.30, Memory answered NONE, "
        "Spy.hear answered ACKNOWLEDGE."
    )


def test_he_says_what_raised_his_awareness():
    world, guard, thief = scene()
    assert guard.mind.why() == "guard is aware of nothing."
    make(world, Footstep(), thief)
    glow = make(world, Glow(falloff=Falloff.LINEAR), thief)
    run(world, 0.5)
    assert "adds 0.90 a second to its awareness while it keeps arriving, now 0.75" in str(
        world.explain(glow, guard.ears)
    )
    assert guard.mind.why() == (
        "guard is 0.75 aware (searching) of thief, rising by 0.90 a second. "
        "Last at (1.0, 0.0, 0.0), 0.0 s ago. Raised by Glow 0.45, Footstep 0.30."
    )
    assert "(that sense's cap is 0.60)" in str(
        world.explain(make(world, Noise(), thief), guard.ears)
    )


def test_asleep_he_senses_only_what_wakes_him_and_still_calms_down():
    class Shot(Noise):
        pass

    world = World()
    body = world.add_activator((0, 0, 0), AiMode.ALWAYS)
    senses = [Sense(Glow, rate=1), Sense(Shot, gain=0.3, wakes_for=2)]
    _, guard, thief = scene(senses, world=world, body=body)
    glow = make(world, Glow(), thief)
    run(world, 1)
    body.ai_mode = AiMode.NEVER
    run(world, 70, dt=1)
    assert guard.stages == UP + DOWN
    assert world.explain(glow, guard.ears).reason == "asleep"
    body.ai_mode = AiMode.VISIBLE_OR_IN_RANGE
    make(world, Shot(), thief)
    run(world, 1)
    assert guard.stages == UP + DOWN + UP


def test_settings_change_in_the_middle_of_an_alert():
    world, guard, thief = scene()
    guard.mind.raise_awareness(thief, 0.6)
    guard.mind.stages = [Stage("wary", at=0.5, hold=1)]
    guard.mind.senses, guard.mind.decay = [Sense(Footstep, gain=0.1)], 0.01
    world.emit(Noise(), thief)
    make(world, Footstep(), thief)
    world.step(2)
    assert guard.changes[2:] == [("searching", "wary")]
    assert guard.mind.awareness == pytest.approx(0.69)


def test_a_trace_outlives_its_source_and_a_mind_one_of_its_listeners():
    world, guard, thief = scene()
    world.add_listener(parent=guard.body).attach(guard.mind)
    make(world, Glow(), thief)
    run(world, 1)
    guard.ears.remove()
    run(world, 1)
    assert guard.mind.strongest.age == 0
    thief.remove()
    world.step(1)
    trace = guard.mind.strongest
    assert (trace.source, trace.position, trace.stage) == (None, NEAR, "alerted")
    guard.body.remove()
    world.step(100)
    assert (guard.stages, guard.mind.get_traces(), trace.position) == (UP, [], NEAR)
    assert world.get_stats().handlers == 0


@pytest.mark.parametrize("victim", ["body", "ears", "seat"])
def test_a_mind_that_goes_in_its_own_signal_fires_no_more(victim):
    world, guard, thief = scene()
    other = Guard(world, name="other")
    guard.mind.stage_changed.connect(lambda *_: getattr(guard, victim).remove())
    make(world, Glow(), thief)
    run(world, 4, dt=2)
    assert (guard.stages, other.stages) == (UP[:1], UP)
    world.add_listener().attach(guard.mind)
    assert guard.mind.get_traces() == []


def test_what_a_signal_does_to_the_mind_follows_in_order():
    _, guard, thief = scene()
    guard.mind.noticed.connect(lambda _: guard.mind.clear())
    guard.mind.raise_awareness(thief, 1)
    assert guard.changes == list(zip(["", *UP], [*UP, ""], strict=True))


def test_signals_that_answer_each_other_for_ever_let_each_step_end():
    world, guard, thief = scene()
    guard.mind.noticed.connect(lambda _: guard.mind.clear())
    guard.mind.forgotten.connect(lambda _: guard.mind.raise_awareness(thief, 0.3))
    guard.mind.raise_awareness(thief, 0.3)
    world.step(0.1)
    assert 32 <= len(guard.changes) < 200


def test_a_failing_callback_costs_no_other_its_signal():
    world, guard, thief = scene()
    guard.mind.noticed.connect(lambda _: 1 / 0)
    with pytest.raises(ExceptionGroup):
        make(world, Noise(), thief)
    assert guard.stages == UP[:1]


def test_a_stage_can_hold_for_ever():
    world, guard, thief = scene(stages=[Stage("hostile", hold=math.inf)])
    guard.mind.raise_awareness(thief, 1)
    world.step(1e9)
    assert guard.mind.stage == "hostile"
    assert "holding for ever" in guard.mind.why()


@pytest.mark.parametrize(
    ("make_it", "advice"),
    [
        (lambda: Sense(Glow), "neither a rate nor a gain"),
        (lambda: Sense(Glow, rate=1, gain=1), "both a rate and a gain"),
        (lambda: Sense("Glow", rate=1), "must be Ping or a subclass"),
        (lambda: Sense(Glow, rate=-1), "rate must be 0 or more"),
        (lambda: Sense(Glow, rate=1, cap=math.nan), "cap must be from 0 to 1"),
        (lambda: Sense(Report, gain=1.5), "gain of at most 1"),
        (lambda: Sense(Report, rate=1), "gain of at most 1"),
        (lambda: Stage("", at=0.5), "has no name"),
        (lambda: Stage("calm", at=0), "Raise its at"),
        (lambda: Mind([Glow]), "each of senses must be a Sense"),
        (lambda: Mind([Sense(Glow, rate=1)] * 2), "two senses of Glow"),
        (lambda: Mind([], [Stage("b", 0.5), Stage("a", 0.2)]), "from lowest to highest"),
        (lambda: Mind([], [Stage("a", 0.2), Stage("a", 0.5)]), "Rename one"),
        (lambda: Mind(decay=math.inf), "decay must be finite"),
        (lambda: Mind().raise_awareness("thief", 1), r"listener.attach\(mind\)"),
        (lambda: scene()[1].mind.raise_awareness(None, 1), "or else a position"),
        (lambda: scene()[1].mind.raise_awareness(scene()[2], 1), "another world"),
        (lambda: World().add_listener().attach(scene()[1].mind), "another world"),
        (lambda: Report(awareness=2), "awareness must be from 0 to 1"),
    ],
)
def test_a_bad_value_says_what_to_do(make_it, advice):
    with pytest.raises((ValueError, TypeError, RuntimeError), match=advice):
        make_it()


def test_a_part_of_something_visible_feeds_the_trace_of_the_nearest_such_thing():
    world, guard, cart = scene()
    horse = world.add_visible(parent=cart, name="horse")
    rider = world.add_visible(parent=horse, name="rider")
    boot = world.add_anchor(parent=world.add_anchor(parent=rider))
    for source in (boot, rider, world.add_anchor(parent=horse), cart):
        make(world, Noise(), source)
    found = {trace.source: trace.awareness for trace in guard.mind.get_traces()}
    assert found == {rider: 0.6, horse: 0.3, cart: 0.3}


def test_explain_says_why_a_single_pulse_is_nothing_to_a_rate():
    world, guard, thief = scene()
    flash = make(world, Glow(duration=0), thief)
    assert guard.mind.awareness == 0
    assert "give the sense a gain" in str(world.explain(flash, guard.ears))
