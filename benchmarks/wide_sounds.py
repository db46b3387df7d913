"""Times one wide sound over tiles, in the levels that cost its search the most."""

import timeit

import numpy as np

from benchmarks.dungeon import open_cells
from benchmarks.workload import Floats
from pings_py import Sound, World

_SIDE = 256
_EARS = 20


def milliseconds(shares: Floats, radius: float, corner_loss: float) -> float:
    """The sound is in the middle, and the ears are in open cells within its radius."""
    cells = np.argwhere(shares == 1)[:, ::-1] + 0.5
    off_centre = np.hypot(*(cells - _SIDE / 2).T)
    world = World()
    world.add_tiles(shares)
    for x, z in np.random.default_rng(1).choice(cells[off_centre < 0.9 * radius], _EARS):
        world.add_listener((x, 0, z)).on(Sound, lambda _sound, _locality: None)
    x, z = cells[off_centre.argmin()]
    sound = Sound(position=(x, 0, z), radius=radius, corner_loss=corner_loss)
    return 1000 * min(timeit.repeat(lambda: world.preview(sound), number=1, repeat=3))


def main() -> None:
    dungeon, clutter = open_cells(16), np.random.default_rng(0).random((_SIDE, _SIDE)) > 0.25
    for name, is_open, share, corner_loss in [
        ("The benchmark's dungeon", dungeon, 0.0, 0.0),
        ("The same, with every wall at 0.3", dungeon, 0.3, 0.0),
        ("A quarter of the cells solid, at random", clutter, 0.0, 0.0),
        ("The same, with a `corner_loss` of 0.3", clutter, 0.0, 0.3),
        ("Those cells at 0.9", clutter, 0.9, 0.0),
    ]:
        shares = np.where(is_open, 1.0, share)
        times = (f"{milliseconds(shares, radius, corner_loss):.1f}" for radius in (30, 60, 120))
        print("|", " | ".join([name, *times]), "|")


if __name__ == "__main__":
    main()
