"""Ways over seeded random grids are those of an exact reference."""

import numpy as np
import pytest

from pings_py import Ping, Sound, World
from tests.core.senses.paths.tile_reference import loudest

SQUARE = np.array([(1, 1), (-1, 1), (-1, -1), (1, -1)]) / 2
HEXAGON = np.array([(1, 1), (-1, 2), (-2, 1), (-1, -1), (1, -2), (2, -1)]) / 3
# The steps along u and v, and a cell's corners in those.
SHAPES = {
    "square": ([(1, 0), (0, 1)], SQUARE),
    "isometric": ([(1, 0.5), (-1, 0.5)], SQUARE),
    "hexagonal": ([(1, 0), (0.5, 0.75)], HEXAGON),
    "mirrored hexagonal": ([(0.3, 0.9), (1, 0.2)], HEXAGON),
}
LEVELS = {"walls": [1, 1, 0], "curtains": [1, 1, 1, 0, 0.5, 0.5, 0.25], "thin walls": [1, 1, 0.25]}
REACH = 14.0


def add_grid(world, shares, shape):
    """`add_tiles` makes only squares, and Godot the others."""
    steps, corners = SHAPES[shape]
    entry = world.add_tiles(shares, plane="xy")._entry
    entry.fixed |= {"frame": (0.0, 0.0, *np.ravel(steps).tolist()), "is_hex": len(corners) == 6}


def differences(seed, shape, level, size=5):
    random = np.random.default_rng(seed)
    shares = np.pad(random.choice(LEVELS[level], (size, size)), 1, constant_values=1)
    steps, corners = SHAPES[shape]
    cells = np.indices(shares.shape)[::-1].reshape(2, -1).T
    cells -= 1  # The ring of open cells lies outside the grid.
    polygons = (cells[:, None] + corners) @ np.array(steps, float)
    chosen = random.choice(np.flatnonzero(shares > 0), 25)
    points = (cells[chosen] + random.uniform(-0.25, 0.25, (25, 2))) @ np.array(steps, float)
    source, *ears = points.astype(np.float32).astype(float)

    world = World()
    add_grid(world, shares[1:-1, 1:-1], shape)
    listeners = [world.add_listener((*ear, 0)) for ear in ears]
    for listener in listeners:
        listener.on(Ping, lambda _ping, _locality: None)
    heard = dict(world.preview(Sound(position=(*source, 0), radius=REACH)))
    found = [heard[each].attenuation if each in heard else 0 for each in listeners]
    return found - loudest(polygons, shares.ravel(), source, ears, REACH)


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("shape", SHAPES)
def test_the_loudest_way_is_exact(shape, level):
    for seed in range(3):
        assert np.abs(differences(seed, shape, level)).max() < 1e-4, seed
