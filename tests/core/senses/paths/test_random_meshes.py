"""On seeded random floors, each way is the one that a visibility graph gives."""

import math
from collections import Counter
from itertools import combinations, pairwise, product

import numpy as np
import pytest

from pings_py import Sound, World
from pings_py.testing import Spy
from tests.core.senses.paths.mesh_reference import Graph, inside

Delaunay = pytest.importorskip("scipy.spatial").Delaunay

SIZE, RADIUS, EARS, SOUNDS = 24, 45.0, 16, 3
SHARES = 0, 0.5, 0.8


def rubble(chance):
    """Triangles of every shape, with holes that don't touch each other."""
    points = chance.uniform(0, SIZE, (70, 2)).astype(np.float32).astype(float)
    triangles = Delaunay(points).simplices.tolist()
    for _ in range(90):
        fewer = [*triangles]
        del fewer[chance.integers(len(fewer))]
        edges = Counter(frozenset(edge) for each in fewer for edge in combinations(each, 2))
        walls_at = Counter(end for edge, count in edges.items() if count == 1 for end in edge)
        triangles = fewer if max(walls_at.values()) == 2 else triangles
    return [points[each] for each in triangles]


def bricks(chance):
    """Rows of rectangles whose corners don't meet, and among which much lies in line."""
    is_open = chance.random((SIZE // 2,) * 2) > 0.3
    while len(
        pinches := [
            (row, column)
            for row, column in product(range(SIZE // 2 - 1), repeat=2)
            if is_open[row, column] == is_open[row + 1, column + 1] != is_open[row, column + 1]
            and is_open[row, column + 1] == is_open[row + 1, column]
        ]
    ):
        row, column = pinches[0]
        is_open[row : row + 2, column] = True
    polygons = []
    for row, cells in enumerate(is_open):
        cuts = [
            at for at in range(1, len(cells)) if cells[at] != cells[at - 1] or chance.random() < 0.4
        ]
        for low, high in pairwise([0, *cuts, len(cells)]):
            if cells[low]:
                polygons.append(
                    2.0 * np.array([(low, row), (high, row), (high, row + 1), (low, row + 1)])
                )
    return polygons


def turned_bricks(chance):
    angle = chance.uniform(0, math.tau)
    turn = np.array([(math.cos(angle), math.sin(angle)), (-math.sin(angle), math.cos(angle))])
    return [each @ turn + (300, -70) for each in bricks(chance)]


def points_on(polygons, count, chance):
    """Some are at a corner or in the middle of an edge."""
    points = []
    for _ in range(count):
        outline = polygons[chance.integers(len(polygons))]
        weights = chance.random(len(outline))
        if chance.random() < 0.25:
            weights = np.roll(np.arange(len(outline)) < chance.integers(1, 3), chance.integers(4))
        points.append(weights @ outline / weights.sum())
    return np.array(points)


def world_on(polygons, chance):
    """The polygons go either way round, and are dealt out among three meshes."""
    world, owners = World(history=False), chance.integers(3, size=len(polygons))
    for mesh in range(3):
        own = [
            each[:: chance.choice((1, -1))]
            for each, at in zip(polygons, owners, strict=True)
            if at == mesh
        ]
        ends = np.cumsum([0, *map(len, own)]).tolist()
        vertices = np.insert(np.concatenate(own), 1, 0, axis=1)
        world.add_navmesh(vertices, [list(range(*each)) for each in pairwise(ends)])
    return world


def add_ears(world, points):
    ears = [world.add_listener((x, 0, z)) for x, z in points.tolist()]
    for ear in ears:
        Spy(ear)
    return ears


def heard_by(world, ears, source):
    found = dict(world.preview(Sound(position=(source[0], 0, source[1]), radius=RADIUS)))
    return [found.get(ear) for ear in ears]


def corners_of(polygons):
    return np.unique(np.concatenate(polygons).round(9), axis=0)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("level", [rubble, bricks, turned_bricks])
def test_each_way_is_the_shortest_and_comes_from_its_last_corner(level, seed):
    chance = np.random.default_rng(seed)
    polygons = level(chance)
    world, points = world_on(polygons, chance), points_on(polygons, EARS + SOUNDS, chance)
    ears, graph = add_ears(world, points[:EARS]), Graph(polygons, [*points, *corners_of(polygons)])
    bent = 0
    for source in range(EARS, EARS + SOUNDS):
        [lengths] = graph.shortest(source).values()
        for ear, locality in enumerate(heard_by(world, ears, points[source])):
            if lengths[ear] > RADIUS:
                assert locality is None
                continue
            assert locality.distance == pytest.approx(lengths[ear], abs=1e-3)
            origin = np.array(locality.origin[::2])
            at = np.linalg.norm(graph.points - origin, axis=1).argmin()
            assert graph.points[at] == pytest.approx(origin, abs=5e-3)
            assert lengths[at] + math.dist(origin, points[ear]) == pytest.approx(
                lengths[ear], abs=1e-3
            )
            bent += locality.distance > 1.01 * math.dist(points[source], points[ear])
    assert bent > 5


def outline_of(door):
    """As the engine takes it: a little thinner, and a little wider."""
    halves = np.array(door.size[::2]) / 2
    halves *= np.where(halves == halves.min(), 0.9, 1.04)
    return np.array(door.position[::2]) + halves * [(-1, -1), (1, -1), (1, 1), (-1, 1)]


@pytest.mark.parametrize("level", [rubble, bricks])
def test_as_doors_move_each_way_is_the_loudest_through_or_round_them(level):
    chance = np.random.default_rng(100)
    polygons = level(chance)
    world, points = world_on(polygons, chance), points_on(polygons, EARS + SOUNDS, chance)
    ears, muffled = add_ears(world, points[:EARS]), 0
    doors = [world.add_door((0, 1, 0), (1, 1, 1), share) for share in SHARES]
    for source in range(EARS, EARS + SOUNDS):
        for door, (x, z) in zip(doors, chance.uniform(4, SIZE - 4, (3, 2)).tolist(), strict=True):
            door.position, door.size = (x, 1, z), (12, 2, 0.6)[:: chance.choice((1, -1))]
        outlines = list(map(outline_of, doors))
        graph = Graph(polygons, [*points, *corners_of(polygons), *np.concatenate(outlines)])
        is_inside = [np.less_equal(*inside(points, points, each, 0.01)) for each in outlines]
        loudest = np.zeros(EARS)
        for entries, lengths in graph.shortest(source, outlines).items():
            if share := np.prod(np.power(SHARES, entries)):
                loudest = np.maximum(loudest, share * (1 - lengths[:EARS] / RADIUS))
        for ear, locality in enumerate(heard_by(world, ears, points[source])):
            if not any(each[ear] or each[source] for each in is_inside):
                assert (locality.attenuation if locality else 0) == pytest.approx(
                    loudest[ear], abs=1e-3
                )
                muffled += (
                    bool(locality) and locality.attenuation < 0.9 - locality.distance / RADIUS
                )
    assert muffled
