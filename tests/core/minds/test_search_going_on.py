"""A search goes on alike after a load, in a replay and in a restarted engine, and is bounded."""

import json

import pytest

from pings_py import SaveError, ViewZone
from pings_py.bridge.session import Session
from pings_py.core.idling import idle_until
from pings_py.protocol.minds import SearchFor
from pings_py.protocol.replies import CastRays
from pings_py.protocol.variant import decode, encode
from pings_py.recordings.player import Player
from pings_py.testing import Recording
from tests.core.minds.hunts import Hunt

HOUSE = """
#################
#.....#...#.....#
#.....D...#.....#
#.....#.........#
###.###...#######
#...............#
#################
"""
TURNS = 12


class Sweep(Hunt):
    """Two guards walk, turn and, from the third second, ask. The door opens on the way."""

    def __init__(self, kind="tiles"):
        super().__init__(HOUSE, kind, search_speed=2)
        self.world.ambient_light = 0.1
        self.world.add_light(self.point(8, 3), range=6, energy=4)
        for _ in range(2):
            self.guard(zones=[ViewZone(angle=90, range=5)])

    def play(self, turns):
        return [self.turn_of(number) for number in turns]

    def turn_of(self, number):
        if number == 0:
            self.lose(8, 2, (0, 1))
        self.doors[0].transmission = float(number > 6)
        for guard, x in zip(self.guards, (2 + number, 14 - number), strict=True):
            self.move(guard, x, 5)
            self.turn(guard, number % 3 - 1, -1)
        self.wait(0.75)
        return [(self.ask(each, 3), each.why()) for each in self.guards if number > 2]


@pytest.fixture(scope="module")
def whole_sweep():
    log = Sweep().play(range(TURNS))
    assert len({cells[0] for turn in log for cells, _ in turn}) > 2
    return log


def restart(world):
    session = Session()
    session.engine = world._host.engine
    checkpoint = decode(session.handle(encode([["session.checkpoint", {}]])))[1]
    session.handle(encode([["session.restore", {"checkpoint": checkpoint}]]))
    assert session.engine is not world._host.engine
    world._host.engine = session.engine


@pytest.mark.parametrize(("kind", "cut"), [("tiles", 2), ("tiles", 5), ("tiles", 9), ("mesh", 5)])
def test_a_new_game_goes_on_from_a_save(kind, cut):
    first, second = Sweep(kind), Sweep(kind)
    first.play(range(cut))
    assert second.world.load_state(json.loads(json.dumps(first.world.save_state()))) == []
    assert second.play(range(cut, TURNS)) == first.play(range(cut, TURNS))


def test_an_engine_that_is_restarted_at_every_turn_answers_alike(whole_sweep):
    sweep = Sweep()
    for number in range(TURNS):
        assert sweep.turn_of(number) == whole_sweep[number]
        restart(sweep.world)


@pytest.mark.parametrize("start", [0, 5])
def test_a_replay_gives_the_same_points(tmp_path, whole_sweep, start):
    sweep, path = Sweep(), tmp_path / "sweep.pings"
    sweep.play(range(start))
    sweep.world.start_recording(path)
    for number in range(start, TURNS):
        sweep.turn_of(number)
        sweep.world.light_at((0, 0, 0))
    sweep.ask(sweep.guards[0])
    sweep.world.stop_recording()
    assert Recording(path).replay().matches
    assert not Recording(path).replay({"Sight.radius": 1}).lost
    player, answers = Player(path), []
    while not player.is_done:
        replies = (reply for turn in player.advance() for _, reply in turn.exchanges)
        answers += [each.position for each in replies if type(each).__name__ == "SearchPoints"]
    expected = [cells for turn in whole_sweep[start:] for cells, _ in turn]
    assert [list(map(sweep.cell, each)) for each in answers] == [*expected, expected[-2][:1]]


@pytest.mark.parametrize(
    "spoil",
    [
        lambda added: added["searches"][0]["places"].pop(),
        lambda added: added["searches"][0].update(places=[0, 0, 0, -1, 0]),
        lambda added: added["searches"][0].update(speed="nan"),
        lambda added: added["looks"].update(eyes=[1, 2]),
        lambda added: added["looks"].update(eyes=["inf"] * 7),
        lambda added: added["mind_traces"][0].update(errand=9),
    ],
)
def test_a_damaged_save_is_refused(spoil):
    sweep = Sweep()
    sweep.play(range(4))
    save = sweep.world.save_state()
    spoil(save["added_state"])
    with pytest.raises(SaveError):
        sweep.world.load_state(save)


def test_nothing_is_kept_once_the_target_is_forgotten():
    sweep = Sweep()
    sweep.play(range(4))
    for guard in sweep.guards:
        guard.clear()
    sweep.wait(1)
    assert not {"searches", "looks"} & sweep.world.save_state()["added_state"].keys()


def test_only_a_search_makes_idle_steps_busy():
    hunt = Hunt(HOUSE)
    hunt.thief.interval = 100
    guard, state = hunt.guard(), hunt.world._host.engine.state
    hunt.lose(8, 2)
    unasked = idle_until(state)
    hunt.ask(guard)
    assert idle_until(state) == unasked / 2


def rays_of_a_first_call(side, seconds, guards=1):
    hunt = Hunt(" ".join(["." * side] * side), search_radius=6)
    squad = [hunt.guard((14, 10), (-1, 0)) for _ in range(guards)]
    hunt.lose(10, 10)
    hunt.wait(seconds, seconds / 100)
    exchanges = []
    hunt.world._host.tap = lambda *exchange: exchanges.append(exchange)
    assert hunt.ask(squad[0])
    assert any(isinstance(command, SearchFor) for command, _ in exchanges)
    return sum(reply.size for _, reply in exchanges if isinstance(reply, CastRays))


def test_the_work_is_bounded_whatever_the_level_the_wait_and_the_squad():
    usual = rays_of_a_first_call(21, 30)
    assert rays_of_a_first_call(300, 30) == usual
    assert rays_of_a_first_call(21, 1e6) <= usual
    assert rays_of_a_first_call(21, 30, guards=20) < 3 * usual
