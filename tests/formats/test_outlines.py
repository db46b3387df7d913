"""Walls from above."""

import numpy as np
import pytest

from pings_py import World
from pings_py.api.world import host_of
from pings_py.formats.colliders.maps import outlines_of_maps
from pings_py.formats.colliders.outlines import outlines_of
from pings_py.formats.colliders.shapes import normals_of, triangles_of
from tests.lab.walls.support import box, colliders_of


def drawn(outlines, *columns):
    """The number and the total length of the lines, by the values of some columns."""
    found = {}
    for row in outlines.to_rows():
        key = tuple(round(row[each], 2) if each != "name" else row[each] for each in columns)
        count, length = found.get(key, (0, 0))
        found[key] = count + 1, round(length + np.hypot(*np.subtract(row["end"], row["start"])), 3)
    return found


HOUSE = [
    box("Ground", (0, -0.5, 0), (40, 1, 40)),
    box("Upstairs", (0, 2.8, 0), (6, 0.4, 6)),
    box("Pillar", (1, 3, 1), (1, 6, 1)),
    box("Lintel", (3, 2.4, 0), (0.2, 0.2, 1)),
    box("Crate", (9, 0.3, 0), (2, 0.6, 1)),
    box("Rug", (5, 0.01, 0), (2, 0.02, 1)),
    box("Curtain", (-2, 4, 0), (0.004, 2, 3), 0.8),
    box("Open door", (7, 1, 0), (1, 2, 1), disabled=True),
]


def test_each_storey_shows_its_walls_and_low_cover_but_no_floor():
    assert drawn(outlines_of(colliders_of(*HOUSE)), "floor", "name", "transmission") == {
        (0, "Pillar", 0): (4, 4),
        (0, "Crate", 0): (4, 6),
        (3, "Pillar", 0): (4, 4),
        (3, "Curtain", 0.8): (4, 6.008),
    }


def test_the_storeys_can_be_given():
    outlines = outlines_of(colliders_of(*HOUSE), floors=[3.0])
    assert {"Pillar", "Curtain"} <= set(outlines.name)
    assert set(outlines.floor) == {3}


@pytest.mark.parametrize("is_2d", [False, True])
def test_cells_that_touch_get_one_outline(is_2d):
    cells = [(x, 0) for x in range(9)] + [(0, 1), (0, 2), (1, 1)]
    boxes = [box("Map", (x, y, 0) if is_2d else (x, 1, y), (1, 1, 1)) for x, y in cells]
    shape = {"kind": "rectangle", "numbers": (1, 1)} if is_2d else {}
    outlines = outlines_of(colliders_of(*boxes, is_2d=is_2d, **shape))
    assert drawn(outlines, "is_2d") == {(is_2d,): (8, 24)}
    assert outlines.end.max(axis=0).tolist() == [8.5, 2.5]


def test_past_a_limit_pieces_are_left_out():
    boxes = [box(str(x), (3 * x, 1, 0), (1, 2, 1)) for x in range(9)]
    assert set(outlines_of(colliders_of(*boxes), most_triangles=40).name) == {"0", "1"}


@pytest.mark.parametrize(
    ("kind", "numbers", "volume"),
    [
        ("box", (1, 2, 3), 6),
        ("cylinder", (2, 3), 12 * np.pi),
        ("capsule", (1, 5), 13 / 3 * np.pi),
        ("convex", np.indices((3, 3, 3)).reshape(3, -1).T, 8),
        ("convex", np.indices((3, 1, 3)).reshape(3, -1).T, 0),
    ],
)
def test_a_solid_has_its_volume(kind, numbers, volume):
    triangles = triangles_of(kind, numbers, 32)
    found = (normals_of(triangles) * triangles[:, 0]).sum() / 6
    assert found == pytest.approx(volume, rel=0.01, abs=1e-4)


def test_the_cores_tiles_and_the_edges_of_its_meshes():
    world = World()
    cells = np.ones((3, 40))
    cells[1, 2:38], cells[2, 0] = 0, 0.5
    world.add_tiles(cells, cell_size=2.0)
    world.add_navmesh([(0, 5, 0), (4, 5, 0), (4, 5, 4), (0, 5, 4)], [[0, 1, 2], [0, 3, 2]])
    host_of(world).flush()
    outlines = outlines_of_maps(host_of(world).engine.state.scene.entities)
    assert drawn(outlines, "floor", "transmission") == {
        (0, 0): (4, 148),
        (0, 0.5): (4, 8),
        (5, 0): (4, 16),
    }
