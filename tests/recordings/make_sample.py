"""Records the sample of the present format: `python -m tests.recordings.make_sample`.

A sample stands for the files that users have kept, so an old format's is never made again.
"""

from pathlib import Path

from pings_py import BoxOccluder, Response, World
from pings_py.formats.recordings.frames import VERSION
from tests.recordings.support import Alarm, Footstep, guard, recorded, run

SAMPLES = Path(__file__).parents[1] / "trace/samples"
CROWD = 40
"""From format 3 on. They hear nothing, and are enough for their moves to be packed."""


def place_of(bystander, step):
    return (100 + bystander, 0, (bystander - 20) * step / 8)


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
        crowd = [world.add_listener(place_of(each, 0)) for each in range(CROWD)]
        for step in (1, 2):
            for each, ears in enumerate(crowd):
                ears.position, ears.facing = place_of(each, step), (0, 0, (-1) ** step)
            run(world)
        world.send(Footstep(), truck)
        scout.remove()
        for step in (3, 4, 5):
            for each, ears in enumerate(crowd[5:], 5):
                ears.position = place_of(each, step)
            run(world)


if __name__ == "__main__":
    SAMPLES.mkdir(exist_ok=True)
    record(SAMPLES / f"format-{VERSION}.pings")
