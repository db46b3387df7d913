import math
import re
import sys

import numpy as np
import pytest

from benchmarks.manor import Footstep, manor
from benchmarks.workload import Workload
from pings_py import Memory, Mind, Ping, Relation, Scent, Sense, Sight, Stage, ViewZone, World
from pings_py.lab import Level, progress
from pings_py.lab.heat.asking import survey
from pings_py.lab.patrols import carry, hang
from pings_py.lab.worlds.copying import copy_world, minds_of, twin
from tests.harness.game import ROOT
from tests.lab.heat.support import (
    BODY,
    Step,
    add_floor,
    add_guard,
    boxes,
    hall,
    some_places,
    tiles_of,
)

DT = 0.05


def assert_as_previewed(level, heat, noise=None, count=60, within=1e-6):
    world = copy_world(level.world())
    thief = twin(world, level._thief(None))
    for place in some_places(heat, count):
        carry(thief, heat.positions[place].tolist())
        found = world.preview(noise or thief.sight, thief)
        shares = {
            level._names.path_of(listener._anchor): locality.attenuation
            for listener, locality in found
            if listener.radius < math.inf and thief._anchor not in listener._anchor.lineage()
        }
        assert heat.strengths[place] == pytest.approx(max(shares.values(), default=0), abs=within)
        if noise:
            who = heat.who_at(heat.positions[place])
            assert shares.get(who, 0) == pytest.approx(heat.values[place], abs=within)


def stood(level, point, stage, within):
    """The seconds until a mind is in that stage, from the first look."""
    world, spotted = copy_world(level.world()), []
    twin(world, level._thief(None)).position = point.tolist()
    for mind in minds_of(world):
        mind.stage_changed.connect(lambda _, __, after: spotted.append(after))
    while world.time < within and stage not in spotted:
        world.step(DT)
    return world.time - DT if stage in spotted else math.inf


def assert_as_stood(level, heat, stage, count=12, within=4):
    values = []
    for place in some_places(heat, count):
        seconds = stood(level, heat.positions[place], stage, within + 0.3)
        # A step rounds the time up, and margins count only from the second look.
        assert min(seconds, within) == pytest.approx(min(heat.values[place], within), abs=0.1)
        values.append(seconds)
    assert min(values) < within


@pytest.fixture(scope="module", params=["mesh", "tiles"])
def house(request):
    return manor(Workload(3, 3), request.param)


def test_a_noise_map_is_what_preview_gives(house):
    assert_as_previewed(house, house.noise_map(Footstep(), cell=1), Footstep())


def test_a_sight_map_is_what_preview_and_a_real_thief_give(house):
    heat = house.sight_map(cell=1)
    assert_as_previewed(house, heat)
    assert_as_stood(house, heat, "suspicious")


@pytest.mark.parametrize("floor", ["mesh", "tiles"])
@pytest.mark.parametrize("corner_loss", [0, 0.3])
def test_doors_cones_and_noise_count_as_in_preview_at_every_place(floor, corner_loss):
    """A way differs backwards where it starts in a door, and a cone judges its last corner."""
    world = World()
    if floor == "mesh":
        add_floor(world, (0, 0, 3, 4), (3, 1, 5, 2), (5, 0, 8, 4))
    else:
        world.add_tiles(tiles_of("...##... ........ ...c#... ...##...", c=0.6))
    world.add_door((4, 1, 1.5), (1.2, 4, 1.2), 0.6)
    world.add_door((6, 1, 0.5), (1, 4, 1), 0.7)
    world.add_noise((0, 0, 0), radius=6, level=0.3)
    add_guard(world, (0.5, 0, 3.5), name="Plain")
    add_guard(world, (7.5, 0, 3.5), (0, 0, -1), name="Coned", cone_angle=120)
    add_guard(world, (6, 0, 0.5), name="Curtained")
    thief, step = world.add_visible((1, 0, 1)), Step(corner_loss=corner_loss)
    points = Level(world).noise_map(step).positions
    rows, expected = survey(world, step, thief, points), []
    for place, thief.position in enumerate(points.tolist()):
        found = world.preview(step, thief)
        expected += [(place, ears._entry.id, each.attenuation) for ears, each in found]
    places, listeners, strengths = zip(*sorted(expected), strict=True)
    order = np.lexsort((rows.listener, rows.place))
    assert (tuple(rows.place[order]), tuple(rows.listener[order])) == (places, listeners)
    assert rows.strength[order] == pytest.approx(strengths)


@pytest.mark.parametrize("name", ["yard", "topdown"])
def test_the_demos_maps_are_what_preview_gives(demo_level, name):
    level = Level.load(demo_level(name))
    step = level.preset(f"res://scenes/{name}/presets/run_step.tres")
    # A corner where meshes overlap has the height of the one that a search comes by.
    assert_as_previewed(level, level.noise_map(step), step, within=2e-3)
    assert_as_previewed(level, level.sight_map())


@pytest.mark.parametrize(
    ("height", "floor"), [(-0.7, 0), (1.8, 0), (2.1, 0), (2.5, 2.7), (4.5, 2.7)]
)
def test_a_point_belongs_to_the_floor_under_it_though_the_next_is_nearer(height, floor):
    world = World()
    for storey, name in [(0, "Porter"), (2.7, "Maid")]:
        add_floor(world, (0, -1, 8, 1), height=storey)
        add_guard(world, (0, storey, 0), name=name)
    level, point = Level(world), (4, height, 0)
    assert level.sight_map().who_at(point) == ("Maid/Eyes" if floor else "Porter/Eyes")
    route = level.safest_route(point, (5, floor, 0), within=2)
    assert route.positions[:, 1] == pytest.approx(floor)


def test_the_values_worked_out_by_hand():
    level = hall()
    level.visible("Thief").points = [(0, 1.6, 0)]
    add_guard(level.world(), (0.25, 0, 0.25))
    noise, sight = level.noise_map(Step()), level.sight_map()
    assert noise.at((3.25, 0, 0.25)) == pytest.approx(1 - 3.4 / 8)
    assert (noise.who_at((3.2, 1, 0.3)), noise.who_at((11, 0, 0))) == ("Guard/Ears", None)
    assert (noise.at((11, 0, 0)), noise.names) == (0, ["Guard/Ears"])
    assert sight.at((10.25, 0, 0.25)) == pytest.approx(0.25 / 0.5)
    assert level.sight_map(stage="alerted").at((10.25, 0, 0.25)) == pytest.approx(2)
    assert sight.who_at((10, 0, 0)) == "Guard/Eyes"
    for point in [(5, 0, 4), (5, 3, 0)]:
        with pytest.raises(
            ValueError, match=r"nobody can walk at \(5, \d, \d\); the nearest place"
        ):
            sight.at(point)


@pytest.mark.parametrize(
    "sense",
    [
        {"rate": 2, "min_attenuation": 0.55},
        {"gain": 0.06},
        {"gain": 0.03},
    ],
)
def test_each_kind_of_sense_takes_as_long_as_with_a_real_thief(sense):
    level = hall(19)
    add_guard(level.world(), (0, 0, 0), sight=sense)
    heat = level.sight_map(cell=1)
    assert_as_stood(level, heat, "suspicious", count=8)
    assert heat.at((18, 0, 0)) == math.inf  # Too faint, or less than the decay takes.


def test_points_in_the_margin_count_once_the_eyes_watch():
    level = hall()
    mind = Mind([Sense(Sight, rate=0.5)], [Stage("alerted", 0.5)])
    zone = ViewZone(angle=20, range=100)
    level.world().add_eyes((0, 1.6, 0.25), (1, 0, 0), [zone], margin=0.5).attach(mind)
    heat, point = level.sight_map(), np.array([5.25, 0, 0.25])
    assert heat.strengths[(heat.positions == point).all(axis=1)] < 0.67
    assert heat.at(point) == pytest.approx(1.056, abs=0.001)
    assert stood(level, point, "alerted", 2) == pytest.approx(1.1)


def test_the_first_to_spot_him_need_not_see_him_best():
    level = hall()
    add_guard(level.world(), (4, 0, 0), name="Capped", sight={"rate": 9, "cap": 0.5})
    add_guard(level.world(), (3, 0, 0), name="Dog", stages=[Stage("barking", 0.1)])
    add_guard(level.world(), (0, 0, 0), name="Far")
    assert level.sight_map().who_at((9, 0, 0)) == "Capped/Eyes"
    assert level.sight_map(stage="alerted").who_at((9, 0, 0)) == "Far/Eyes"
    with pytest.raises(ValueError, match="no mind has the stage 'angry'; they have: suspicious, "):
        level.sight_map(stage="angry")


def test_eyes_with_no_mind_spot_at_once_and_a_mind_with_no_stages_when_fully_aware():
    level = hall()
    eyes = level.world().add_eyes((0.25, 1.6, 0.25), (1, 0, 0))
    level.visible("Thief").points, point = [(0, 1.6, 0)], (10.25, 0, 0.25)
    assert level.sight_map().at(point) == math.inf
    eyes.attach(Memory([Sight]))
    assert level.sight_map().at(point) == 0
    eyes.attach(Mind([Sense(Sight, rate=1)], []))
    assert level.sight_map().at(point) == pytest.approx(2)


def test_his_own_ears_his_friends_and_global_listeners_dont_count():
    level = hall()
    world, thief = level.world(), level.visible("Thief")
    thief.team = "thieves"
    world.add_listener(parent=world.add_anchor(parent=thief)).on(Ping, print)
    world.add_listener((0, 0, 0), math.inf).on(Ping, print)
    world.add_listener((0, 0, 0), team="thieves").on(Ping, print, relations=Relation.ENEMIES)
    assert not level.noise_map(Step()).values.any()


def test_a_sleeper_and_one_who_hears_by_chance_count():
    level = hall()
    world = level.world()
    sleeper = world.add_activator((0, 0, 0))
    world.add_listener(parent=sleeper, name="Ears").attach(Mind([Sense(Step, gain=1)], []))
    world.add_listener((12, 0, 0)).on(Step, print, by_chance=True, sensitivity=0)
    world.step(1)
    assert not world.preview(Step(position=(6, 0, 0)))
    rows = survey(world, Step(), None, [(6, 0, 0)])
    assert rows.strength.tolist() == [0.25, 0.25]


def test_a_scent_is_one_fresh_mark():
    level = hall()
    level.world().add_listener((0, 0, 0)).on(Scent, print)
    assert_as_previewed(level, level.noise_map(Scent(radius=5)), Scent(radius=5), count=10)


def test_a_level_with_no_thief_has_the_usual_body_and_a_named_one_his_own():
    world = World(occluder=boxes(((4, 0, -1), (4.2, 1.5, 1))))
    add_floor(world, (0, -1, 12, 1))
    add_guard(world, (0, 0, 0))
    level, point = Level(world), (5, 0, 0)
    usual = level.sight_map()
    world.add_visible((9, 0, 0), BODY, name="Tall")
    assert (level.sight_map().values == usual.values).all()
    world.add_visible((9, 0, 0), [(0, 0.5, 0)], name="Crouched")
    assert usual.at(point) < level.sight_map(thief="Crouched").at(point) == math.inf


def test_a_lamp_that_is_added_counts_and_his_own_lantern_lights_him_everywhere():
    level = hall()
    world = level.world()
    add_guard(world, (0, 0, 0))
    lit, world.ambient_light = level.sight_map(), 0
    assert not level.sight_map().names
    lamp = world.add_light((12, 1, 0), range=2)
    assert level.sight_map().at((11, 0, 0)) < level.sight_map().at((5, 0, 0)) == math.inf
    hang([lamp], level.visible("Thief")._anchor)
    assert level.sight_map().at((5, 0, 0)) == lit.at((5, 0, 0))
    assert (lamp.enabled, world.ambient_light) == (True, 0)


def test_a_moment_of_the_patrols_and_the_worst_of_them():
    level = hall()
    add_guard(level.world(), (0, 0, 0))
    level.set_patrol("Guard", [(0, 0, 0), (10, 0, 0)], speed=5)
    moments = [level.noise_map(Step(), at=at, cell=1) for at in range(5)]
    assert [each.at((11.5, 0, 0.5)) > 0 for each in moments] == [False, True, True, True, False]
    worst, each = level.noise_map(Step(), worst=True, every=1, cell=1), [x.values for x in moments]
    assert worst.values == pytest.approx(np.max(each, axis=0))
    assert worst.times[worst.positions[:, 0] > 9].tolist() == [2] * 6
    assert worst.caption == "How well Step is heard, at the patrols' worst"
    soonest = np.min([level.sight_map(at=at, cell=1).values for at in range(5)], axis=0)
    assert level.sight_map(worst=True, every=1, cell=1).values == pytest.approx(soonest)
    assert (level.place("Guard"), level.world().time) == ((0, 0, 0), 0)


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"noise": Step}, TypeError, r"such as Footstep\(\)"),
        ({"noise": Sight()}, TypeError, "other than a sight"),
        ({"at": -1}, ValueError, "at"),
        ({"worst": "yes"}, TypeError, "worst"),
        ({"worst": True, "every": 1e-9}, ValueError, "every must be at least 0.002"),
        ({"every": 0}, ValueError, "every must be above 0"),
        ({"progress": 3}, TypeError, "progress"),
        ({"thief": "Nobody"}, ValueError, "no visible body 'Nobody'"),
    ],
)
def test_bad_input_is_named(options, error, words):
    level = hall()
    level.set_patrol(level.world().add_anchor(), [(0, 0, 0), (10, 0, 0)])
    with pytest.raises(error, match=words):
        level.noise_map(**{"noise": Step()} | options)


def test_progress_rises_to_its_total_and_can_stop_the_work():
    level, calls = hall(), []
    level.noise_map(Step(), cell=0.04, progress=lambda *call: calls.append(call))
    assert calls == [(0, 15_000), (8192, 15_000), (15_000, 15_000)]
    with pytest.raises(ZeroDivisionError):
        level.noise_map(Step(), progress=lambda done, _: 1 / done)


@pytest.mark.parametrize("is_terminal", [False, True])
def test_by_default_only_a_terminal_is_shown_the_progress(capsys, monkeypatch, is_terminal):
    monkeypatch.setattr(progress, "_QUIET_SECONDS", 0)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: is_terminal)
    hall().sight_map()
    shown = capsys.readouterr().err
    assert ("Seconds until noticed: 100%\r" in shown) if is_terminal else not shown


@pytest.mark.parametrize("error", [KeyboardInterrupt, OSError])
def test_ctrl_c_or_a_failure_among_the_rays_comes_through_and_spoils_nothing(error):
    errors = [error]

    def occluder(starts, _):
        if errors:
            raise errors.pop()
        return np.ones(len(starts))

    world = World(occluder=occluder)
    add_floor(world, (0, 0, 4, 4))
    add_guard(world, (0, 0, 2))
    with pytest.raises(KeyboardInterrupt if error is KeyboardInterrupt else ExceptionGroup):
        Level(world).sight_map()
    assert Level(world).sight_map().names == ["Guard/Eyes"]


def test_a_recording_has_nothing_of_a_survey_or_its_rays(tmp_path):
    sizes = []
    for asks in (False, True):
        world = World(occluder=boxes(((-1, -1, -1), (9, 0, 9))))
        add_guard(world, (0, 0, 0))
        thief = world.add_visible((3, 0, 0), BODY)
        world.start_recording(path := tmp_path / f"{asks}.pings")
        assert not asks or survey(world, thief.sight, thief, [(2, 0, 0), (3, 0, 0)]).size == 2
        world.step(0.1)
        world.stop_recording()
        sizes.append(path.stat().st_size)
    assert sizes[0] == sizes[1]


def test_the_pages_example_runs(demo_level, capsys):
    page = (ROOT / "docs/heat-maps.md").read_text(encoding="utf-8")
    code = re.search(r"```python\n(.*?)```", page, re.DOTALL)[1]
    exec(code.replace('"scenes/yard/yard.level"', repr(str(demo_level("yard")))), {})
    assert re.fullmatch(
        r".* in \d+% .*\n.*Eyes raises the alarm in \d+\.\d s\.\n", capsys.readouterr().out
    )
