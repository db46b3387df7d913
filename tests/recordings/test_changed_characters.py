"""Would he have seen me with narrower eyes? Each answer is that of the game played again."""

import pytest

from pings_py import Mind, Ping, Sense, Sight, Stage, ViewZone, World
from pings_py.protocol.ids import INDEX_BITS
from pings_py.testing import Recording
from tests.recordings.support import command


class Step(Ping):
    radius: float = 5


def play(path, *, late=False, angle=90, reach=20, rate=1, at=0.25, decay=0.5, ears=0, least=0):
    """A thief crosses in front of two guards. With `late`, they come after the recording starts."""
    world = World()
    if late:
        world.start_recording(path)
    for name, x in [("Clerk", 0), ("Cook", 100)]:
        is_clerk = name == "Clerk"
        body = world.add_anchor((x, 0, 0), name=name)
        zones = [
            ViewZone(angle=angle if is_clerk else 90, range=reach if is_clerk else 20, name="wide"),
            ViewZone(angle=20, range=2),
        ]
        senses = [
            Sense(Sight, rate=rate if is_clerk else 1, min_attenuation=least),
            Sense(Step, gain=0.1),
        ]
        stages = [Stage("wary", at if is_clerk else 0.25, hold=0.5), Stage("alerted", 1)]
        mind = Mind(senses, stages, decay=decay)
        world.add_eyes(parent=body, zones=zones, name=f"{name}/Eyes").attach(mind)
        world.add_listener(radius=ears, parent=body, name=f"{name}/Ears").attach(mind)
    thief = world.add_visible((-10, 0, -6), name="Thief")
    if not late:
        world.start_recording(path)
    for step in range(80):
        thief.position = (step / 4 - 10, 0, -6)
        if step % 5 == 0:
            world.emit(Step(), thief)
        world.step(0.1)
    for _ in range(10):
        world.step(0.5)
    world.stop_recording()
    return Recording(path)


def stages_in(capsys, recording):
    _, lines, _ = command(capsys, "history", recording.path, "--minds")
    rows = (line.split() for line in lines[1:])
    return {(who, a.strip("-"), b.strip("-")): float(time) for time, who, _, a, b, _ in rows}


@pytest.mark.parametrize("late", [False, True])
@pytest.mark.parametrize(
    ("changes", "played"),
    [
        ({"Clerk/Eyes.wide.angle": 30}, {"angle": 30}),
        ({"Clerk.1.range": 8}, {"reach": 8}),
        ({"Clerk.Sight.rate": 0.2}, {"rate": 0.2}),
        ({"Clerk.wary.at": 0.6}, {"at": 0.6}),
        ({"*.decay": 0.9}, {"decay": 0.9}),
        ({"Ears.radius": 4}, {"ears": 4}),
        ({"C*.Sight.min_attenuation": 0.65}, {"least": 0.65}),
    ],
)
def test_a_replay_says_what_a_game_with_that_value_does(capsys, tmp_path, changes, played, late):
    recorded, truth = play(tmp_path / "a", late=late), play(tmp_path / "b", late=late, **played)
    replay, stages = recorded.replay(changes), stages_in(capsys, recorded)
    assert replay.stages
    for each in replay.stages:
        assert stages.pop((each.mind, each.before, each.after), None) == _rounded(each.recorded)
        if each.replayed is not None:
            stages[each.mind, each.before, each.after] = _rounded(each.replayed)
    assert stages == stages_in(capsys, truth)
    assert not replay.unknown
    gained = len(truth.deliveries()) - len(recorded.deliveries())
    assert len(replay.gained) - len(replay.lost) == gained


def _rounded(time):
    return None if time is None else round(time, 3)


def test_wider_eyes_need_rays_that_were_never_cast(tmp_path):
    replay = play(tmp_path / "a").replay({"Clerk/Eyes.angle": 170})
    assert {(each.listener, each.why) for each in replay.unknown} == {
        ("Clerk/Eyes", "no ray was cast")
    }
    assert not replay.gained


@pytest.mark.parametrize("late", [False, True])
@pytest.mark.parametrize(("field", "value"), [("angle", 30), ("Sight.rate", 0.2), ("wary.at", 0.6)])
def test_a_listeners_number_names_it_and_its_mind(tmp_path, field, value, late):
    recording = play(tmp_path / "a", late=late)
    clerks, cooks = (recording.listener_id(f"{name}/Eyes") for name in ("Clerk", "Cook"))
    by_name = recording.replay({f"Clerk.{field}": value}).stages
    assert by_name
    assert recording.replay({f"#{clerks >> INDEX_BITS}.{field}": value}).stages == by_name
    assert not recording.replay({f"#{cooks >> INDEX_BITS}.{field}": value}).stages


def test_the_same_values_change_nothing(tmp_path):
    replay = play(tmp_path / "a").replay({"Clerk.wide.angle": 90, "Cook.wary.hold": 0.5})
    assert (replay.matches, replay.stages, replay.notices) == (True, [], [])


def test_a_change_outlasts_what_the_game_sets(tmp_path):
    world = World()
    ears = world.add_listener((6, 0, 0), name="Ears")
    ears.on(Step, lambda *_: None)
    world.start_recording(tmp_path / "a")
    for radius in (2, 3):
        ears.radius = radius
        world.emit(Step())
        world.step(0.1)
    world.stop_recording()
    assert len(Recording(tmp_path / "a").replay({"Ears.radius": 0}).lost) == 2


def test_a_guard_who_takes_over_anothers_rows_keeps_his_own_senses(tmp_path):
    world, senses = World(), [Sense(Sight, rate=1), Sense(Step, gain=0.1)]
    world.start_recording(tmp_path / "a")
    world.add_visible((0, 0, -2))
    guards = []
    for _ in range(4):
        if len(guards) > 1:
            guards.pop(0).remove()
        guards.append(world.add_eyes(name="Guard"))
        guards[-1].attach(Mind(senses, [Stage("wary", 0.01)]))
        world.step(0.1)
        world.step(0.1)
    world.stop_recording()
    assert Recording(tmp_path / "a").replay({"Guard.Sight.rate": 1}).stages == []


def test_a_ping_type_goes_before_a_listener_of_its_name(tmp_path):
    world = World()
    world.start_recording(tmp_path / "a")
    world.add_listener((6, 0, 0), name="Step").on(Ping, lambda *_: None)
    world.step(0.1)
    world.emit(Step())
    world.step(0.1)
    world.stop_recording()
    assert Recording(tmp_path / "a").replay({"Step.radius": 5}).matches


def test_the_command_lists_every_stage(capsys, tmp_path):
    path = play(tmp_path / "a").path
    code, lines, errors = command(capsys, "replay", path, "--set=Clerk.Sight.cap=0.1", "--all")
    assert code == 0
    assert "Clerk goes from calm to wary about Thief: never, recorded at" in " ".join(
        lines + errors
    )
    assert "Every delivery matches, but not every stage." in lines
    assert lines[-1].split()[:2] + lines[-1].split()[-1:] == ["Clerk", "Thief", "never"]


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        (
            {"Clark/Eyes.angle": 40},
            "no listener or mind 'Clark/Eyes' .* Clerk/Eyes.2, Clerk/Eyes.w",
        ),
        ({"Clerk.rate": 2}, "these have one: Clerk.Sight, Clerk.Step, Cook.Sight"),
        ({"Clerk/Eyes.angle": 400}, "angle must be"),
        ({"Clerk/Eyes.gain": 2}, "Clerk/Eyes can't be changed so. gain must be from 0 to 1"),
        ({"Clerk.Sight.gain": 0.5}, "has both a rate and a gain"),
        ({"Clerk.alerted.at": 0.1}, 'must begin above "wary"'),
        ({"Clark.radius": 1}, "no ping type 'Clark'.* Nor has it a listener or mind 'Clark'"),
    ],
)
def test_a_bad_change_is_refused_with_what_would_do(tmp_path, changes, words):
    with pytest.raises(ValueError, match=words):
        play(tmp_path / "a").replay(changes)
