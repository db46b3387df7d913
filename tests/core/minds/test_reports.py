"""Guards who tell each other."""

import math

import pytest

from pings_py import BoxOccluder, Mind, Relation, Report, Sense, Stage, World
from pings_py.testing import Spy, assert_not_heard
from tests.core.minds.support import NEAR, SENSES, Glow, Guard, Noise, make, run, scene


def alarmed(**options):
    world, guard, thief = scene(**options)
    guard.mind.raise_awareness(thief, 1)
    return world, guard, thief


def test_a_shout_tells_those_in_range_the_place_and_who_told_whom():
    world, first, thief = scene()
    second, third = Guard(world, 19, name="second"), Guard(world, 38, name="third")
    spy = Spy(third.ears, Report)
    make(world, Glow(), thief)
    thief.position = (2, 0, 0)
    world.step(1)
    first.mind.report(first.mind.strongest, 20)
    world.step(0.5)
    trace = second.mind.get_trace(thief)
    assert (trace.awareness, trace.stage, trace.told_by) == (0.8, "searching", first.body)
    assert (trace.position, trace.velocity, trace.age) == ((2, 0, 0), (1, 0, 0), 0.5)
    assert third.mind.get_traces() == []

    report = second.mind.report(trace, 20)
    world.step(0.5)
    assert spy.pings == [report]
    assert (report.about, report.source, report.told_by) == (thief, second.body, first.body)
    assert (third.mind.awareness, third.mind.strongest.age) == (pytest.approx(0.64), 1)
    assert first.mind.strongest.told_by is None
    assert "learnt nothing new" in str(world.explain(report, first.ears))
    assert "told by second. Raised by Report 0.64" in third.mind.why()

    make(world, Noise(position=(19, 0, 1)), thief)
    assert trace.told_by is None


@pytest.mark.parametrize(
    ("occluded", "transmission", "awareness"), [(False, 0, 0.8), (True, 0, 0), (True, 0.1, 0.8)]
)
def test_a_wall_stops_an_occluded_shout_but_doesnt_weaken_words(occluded, transmission, awareness):
    walls = BoxOccluder()
    walls.add((2, -1, -5), (3, 3, 5), transmission)
    world, guard, _ = alarmed(world=World(occluder=walls))
    other = Guard(world, 5)
    guard.mind.report(guard.mind.strongest, 10, occluded)
    world.step(0.1)
    assert other.mind.awareness == awareness


@pytest.mark.parametrize("own", ["castle", ""])
def test_a_radio_reaches_only_the_own_team_however_far(own):
    world, guard, _ = alarmed(team=own)
    others = {team: Guard(world, 9000, team=team) for team in ("castle", "raiders", "")}
    report = guard.mind.report(guard.mind.strongest)
    world.step(0.1)
    assert [team for team, other in others.items() if other.mind.stage] == [own]
    assert_not_heard(world, report, others["raiders"].ears, "team")


def test_nobody_minds_a_report_about_himself_or_a_friend():
    world, guard, _ = scene(team="castle")
    spy, mate, lone = (Guard(world, 3, team=team) for team in ("raiders", "raiders", ""))
    nosy = Guard(world, 3, [Sense(Report, gain=1, relations=Relation.ALL)], team="raiders")
    for suspect in (spy, lone):
        guard.mind.raise_awareness(suspect.body, 1)
        report = guard.mind.report(guard.mind.get_trace(suspect.body), 10)
    world.step(0.1)
    known = [{each.source for each in one.mind.get_traces()} for one in (spy, mate, lone, nosy)]
    assert known == [{lone.body}, {lone.body}, {spy.body}, {spy.body, lone.body}]
    assert "ignored it" in str(world.explain(report, lone.ears))


def test_a_stage_shouts_on_the_way_up_only_and_the_rumour_dies_out():
    stages = [Stage("searching", 0.55, 1, report_radius=12), Stage("alerted", 1, 1)]
    world, first, thief = alarmed(stages=stages)
    others = [Guard(world, 10 * x, stages=stages) for x in range(1, 6)]
    spy = Spy(world.add_listener(radius=math.inf), Report)
    run(world, 0.5)
    assert [each.mind.strongest is not None for each in others] == [True] * 3 + [False] * 2
    assert [each.stages for each in others[:3]] == [["searching"], ["searching"], []]
    run(world, 20)
    assert [ping.awareness for ping in spy.pings] == pytest.approx([1, 0.8, 0.64])
    assert not any(each.mind.get_trace(thief) for each in (first, *others))


def test_what_came_by_radio_is_shouted_on_but_not_radioed_again():
    stages = [Stage("searching", 0.3, 9, report_radius=5), Stage("alerted", 0.7, 9, math.inf)]
    world, guard, _ = alarmed(stages=stages)
    other, spy = Guard(world, 100, stages=stages), Spy(world.add_listener(radius=math.inf), Report)
    run(world, 0.5)
    told = [(ping.source, ping.radius) for ping in spy.pings]
    assert told == [(guard.body, 5), (guard.body, math.inf), (other.body, 5)]
    assert other.mind.stage == "alerted"


def test_an_old_report_lifts_but_doesnt_move_or_renew_what_he_knows_better():
    world, guard, thief = alarmed()
    other = Guard(world, 50)
    world.step(10)
    make(world, Noise(position=(50, 0, 1)), thief)
    world.step(1)
    guard.mind.report(guard.mind.strongest)
    world.step(0)
    trace = other.mind.strongest
    assert (trace.awareness, trace.position, trace.age) == (0.8, (50, 0, 1), 1)


def test_a_noise_with_no_source_is_reported_as_a_place():
    world, guard, _ = scene()
    other = Guard(world, 50)
    make(world, Noise(position=NEAR))
    guard.mind.report(guard.mind.strongest)
    world.step(0)
    assert [(each.source, each.position) for each in other.mind.get_traces()] == [(None, NEAR)]


def test_a_tripwire_can_make_a_report_by_itself():
    world, guard, thief = scene()
    world.step(100)
    world.send(Report(about=thief, last_position=(7, 0, 0)), guard.ears)
    trace = guard.mind.get_trace(thief)
    assert (trace.awareness, trace.position, trace.age) == (0.8, (7, 0, 0), 0)


def test_a_forgotten_trace_cant_be_reported():
    _, guard, _ = alarmed()
    trace = guard.mind.strongest
    guard.mind.clear()
    with pytest.raises(ValueError, match="forgotten"):
        guard.mind.report(trace)


def test_an_occluded_shout_goes_round_corners_as_far_as_its_radius_unless_noise_drowns_it():
    def believed(radius, noise=0.0, make_report=None):
        world, guard, _ = alarmed()
        world.add_tiles([[0], [0], [0], [0], [0], [0]], origin=(1, -3))
        other = Guard(world, 3)
        world.add_noise((3, 0, 0), radius=5, level=noise)
        if make_report:
            world.emit(make_report(radius=radius, occluded=True))
        else:
            guard.mind.report(guard.mind.strongest, radius, occluded=True)
        world.step(0.1)
        return other.mind.awareness

    way = 1 + 2 * math.hypot(1, 3)
    assert [believed(way + 0.1), believed(way - 0.1), believed(20, noise=1)] == [0.8, 0, 0]
    assert [believed(20, noise=0.9), believed(20, make_report=Report)] == [0.8, 0.8]


def test_a_shout_comes_from_his_ears_and_not_from_his_radio():
    world = World()
    body, mind = world.add_anchor((100, 0, 0)), Mind(SENSES)
    world.add_listener(radius=math.inf).attach(mind)
    world.add_listener(parent=body).attach(mind)
    mind.raise_awareness(None, 1, NEAR)
    assert mind.report(mind.strongest, 5).position == (100, 0, 0)


@pytest.mark.parametrize(
    ("removed", "stage"), [("teller", "searching"), ("thief", "searching"), ("teller thief", "")]
)
def test_the_last_shout_of_a_level_alarms_nobody_in_the_next(removed, stage):
    world, first, thief = alarmed()
    first.mind.report(first.mind.strongest, 20)
    for name in removed.split():
        {"teller": first.body, "thief": thief}[name].remove()
    second = Guard(world, name="second")
    world.step(0.1)
    assert second.mind.stage == stage
