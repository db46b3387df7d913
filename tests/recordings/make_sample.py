"""Records the sample of the present format: `python -m tests.recordings.make_sample`.

A sample stands for the files that users have kept, so an old format's is never made again.
"""

from pathlib import Path

from pings_py import BoxOccluder, Response, World
from pings_py.formats.recordings.frames import VERSION
from tests.recordings.support import Alarm, Footstep, guard, recorded, run

SAMPLES = Path(__file__).parents[1] / "trace/samples"


def record(path):
    walls = BoxOccluder()
    walls.add((-3, -1, -1), (-2, 1, 1), 0.5)
    world = World(occluder=walls)
    player = world.add_anchor(name="Player")
    guard(world, "Radio", 20, kind=Alarm)
    world.emit(Alarm(duration=1.5, interval=1))
    run(world)
    with recorded(path, world):
        truck = guard(world, "Truck", 2, Response.CONSUME, kind=Footstep)
        truck.forward_to(guard(world, "Passenger", 2, kind=Footstep), shields=True)
        scout = guard(world, "Scout", -4, kind=Footstep, then=lambda _: world.broadcast(Alarm()))
        world.emit(Footstep(surface="gravel", occluded=True), player)
        run(world, 2)
        world.send(Footstep(), truck)
        scout.remove()
        run(world, 3)


if __name__ == "__main__":
    SAMPLES.mkdir(exist_ok=True)
    record(SAMPLES / f"format-{VERSION}.pings")
