"""The limits on live pings and deliveries, and memory that follows the deliveries."""

import gc
import math
import tracemalloc
import weakref

import pytest

from pings_py import Ping, PingLimitError, Response, World
from tests.core.support import Blast, Footstep, Noise, Yard, at


def traced(work):
    """The bytes that `work` leaves behind, and the most that it had in use."""
    tracemalloc.start()
    try:
        work()
        gc.collect()
        return tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()


def test_emit_refuses_past_the_limit_and_names_the_commonest_type():
    yard = Yard(max_live_pings=3)
    yard.guard("guard")
    for kind in (Footstep, Noise, Footstep):
        yard.emit(kind())
    blast = Blast(category="combat")
    with pytest.raises(PingLimitError, match="Footstep"):
        yard.emit(blast)
    assert not blast.is_live
    assert yard.get_stats().categories["combat"].refusals == 1
    assert len(yard.run()) == 3
    yard.emit(blast)
    assert yard.run() == ["guard"]


def test_the_default_limit_is_100_000_live_pings(yard):
    for _ in range(100_000):
        yard.emit(Ping())
    with pytest.raises(PingLimitError, match="100000"):
        yard.emit(Ping())


@pytest.mark.parametrize(("limit", "each_step"), [(6, [6, 6, 3]), (8, [6, 6, 3]), (2, [3, 3, 3])])
def test_pulses_past_the_delivery_limit_wait_whole(limit, each_step):
    yard = Yard(max_deliveries=limit)
    for name in "abc":
        yard.guard(name)
    pings = [yard.emit(Noise()) for _ in range(5)]
    assert [len(yard.run()) for _ in range(3)] == each_step
    yard.run(3)
    assert yard.pings == [ping for ping in pings for _ in "abc"]


def test_memory_does_not_follow_pings_times_listeners():
    world, heard = World(), []
    for index in range(4000):
        world.add_listener((index % 64 * 9, 0, index // 64 * 9)).on(
            Ping, lambda *_: heard.append(1)
        )
        world.emit(Ping(position=(index % 64 * 9, 0, index // 64 * 9)))
    _, peak = traced(lambda: world.step(0.1))
    assert len(heard) == 4000
    assert peak < 4000 * 4000 / 2  # Half a byte for each pair.


@pytest.mark.parametrize("duration", [0, 0.15])
def test_a_step_leaves_none_of_the_cores_objects_to_the_cycle_collector(duration):
    world = World(history=False)
    for x in range(400):
        world.add_listener(at(x)).on(Ping, lambda *_: None)

    def play():
        for x in range(20):
            world.emit(Noise(position=at(20 * x), duration=duration))
        world.step(0.1)

    play()
    gc.collect()
    gc.set_debug(gc.DEBUG_SAVEALL)
    try:
        play()
        play()
        gc.collect()
        assert [each for each in gc.garbage if "pings_py.core" in str(type(each))] == []
    finally:
        gc.set_debug(0)
        gc.garbage.clear()


def test_the_delivery_limit_bounds_memory_when_everyone_hears_everything():
    world = World(max_deliveries=4000)
    for _ in range(2000):
        world.add_listener().on(Ping, lambda *_: None)
    for _ in range(5000):
        world.broadcast(Ping())
    _, peak = traced(lambda: world.step(0.1))
    assert world.get_stats().deliveries == 4000
    assert peak < 2000 * 5000 * 4  # Less than one float32 for each pair.


def test_a_long_game_leaves_nothing_behind():
    world = World()
    world.set_budget(5)
    world.emit(Noise(duration=math.inf))

    def play():
        for _ in range(150):
            ears = world.add_listener(at(1))
            ears.on(Noise, lambda *_: Response.SOFT_ACKNOWLEDGE)
            ears.on(Blast, lambda *_: Response.CONSUME)
            world.emit(Blast(duration=0.2, merges=True, follows_source=True), ears)
            world.emit(Footstep(delay=1000), object()).cancel()
            world.step(0.1)
            ears.remove()
        world.step(1)

    play()
    before = world.get_stats()
    play()
    assert world.get_stats() == before
    assert (before.live_pings, before.anchors, before.responders) == (1, 0, 0)


def test_an_endless_ping_does_not_remember_everyone_who_ever_left(yard):
    beacon = yard.emit(Noise(duration=math.inf))
    for _ in range(20):
        crowd = yard.add_anchor()
        for _ in range(200):
            yard.guard("visitor", parent=crowd, answer=Response.ACKNOWLEDGE)
        assert len(yard.run()) == 200
        crowd.remove()
    assert len(beacon.acknowledgements) < 2000


def test_an_ended_ping_and_its_source_are_let_go():
    class Player:
        pass

    world, player = World(), Player()
    world.add_listener().on(Ping, lambda *_: Response.ACKNOWLEDGE)
    references = weakref.ref(world.emit(Noise(), player)), weakref.ref(player)
    del player
    world.step(0.1)
    gc.collect()
    assert [reference() for reference in references] == [None, None]
