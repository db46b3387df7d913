"""Recordings of a game that loads, or delivers while it is paused."""

from pings_py import Response, World
from pings_py.recordings import player
from pings_py.testing import Recording
from tests.recordings.support import Alarm, Noise, guard, listed, recorded, run


def test_changed_values_reach_loaded_pings(tmp_path):
    with recorded(tmp_path / "game") as world:
        guard(world, "Near", 4, Response.ACKNOWLEDGE)
        guard(world, "Far", 7)
        world.emit(Noise(duration=0.6))
        run(world)
        save = world.save_state()
        for _ in range(2):
            world.load_state(save)
            run(world, 3)
    recording = Recording(tmp_path / "game")
    smaller = recording.replay({"Noise.radius": 6})
    after_loads = [(time, ping, "Far") for ping in (2, 3) for time in (0.5, 0.75)]
    assert sorted(listed(smaller.lost)) == sorted([(0.25, 1, "Far"), *after_loads])
    assert (smaller.gained, smaller.unknown) == ([], [])
    longer = recording.replay({"Noise.duration": 0.8})
    assert (listed(longer.gained), longer.lost) == ([(1.0, 2, "Far"), (1.0, 3, "Far")], [])


def test_an_emit_after_a_large_load_is_no_damage(tmp_path, monkeypatch):
    monkeypatch.setattr(player, "_SPARE_INDICES", 0)
    earlier = World()
    for _ in range(1000):
        earlier.emit(Noise(duration=9))
    with recorded(tmp_path / "game") as world:
        world.load_state(earlier.save_state())
        world.emit(Noise())
        run(world)
    assert Recording(tmp_path / "game").replay().matches


def test_a_ping_of_broadcast_now_is_over(tmp_path):
    with recorded(tmp_path / "game") as world:
        ears = guard(world, "Guard", 4)
        world.send(Noise(), ears)
        world.broadcast_now(Alarm())
        run(world)
    sent, broadcast = Recording(tmp_path / "game").pings()
    assert (sent.ending, broadcast.ending) == ("finished", "finished")
