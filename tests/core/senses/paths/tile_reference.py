"""The loudest ways over convex cells, by brute force: every line between every two corners."""

import numpy as np
import pytest

sparse = pytest.importorskip("scipy.sparse")
dijkstra = pytest.importorskip("scipy.sparse.csgraph").dijkstra

MOST_HALVINGS = 9


def spans(polygons, starts, ends):
    """(lines, polygons) where each line enters and leaves each, from 0 to 1; NaN if it misses."""
    normals = (np.roll(polygons, -1, 1) - polygons)[..., ::-1] * (1, -1)
    outward = np.sign((normals * (polygons - polygons.mean(1, keepdims=True))).sum(2))
    normals = normals * outward[..., None]
    room = (normals * polygons).sum(2) - np.einsum("pkc,lc->lpk", normals, starts)
    speed = np.einsum("pkc,lc->lpk", normals, ends - starts)
    with np.errstate(divide="ignore", invalid="ignore"):
        times = room / speed
    enters = np.where(speed < 0, times, 0).max(2).clip(min=0)
    leaves = np.where(speed > 0, times, 1).min(2).clip(max=1)
    misses = (enters > leaves + 1e-12) | ((speed == 0) & (room < 0)).any(2)
    return np.where(misses, np.nan, enters), np.where(misses, np.nan, leaves)


def halvings(polygons, shares, starts, ends):
    """How often each line's signal is halved on entering runs of like cells. Infinite if solid."""
    enters, leaves = spans(polygons, starts, ends)
    total = np.where((enters[:, shares == 0] >= 0).any(1), np.inf, 0)
    for share in set(shares.tolist()) - {0}:
        first, last = np.sort(enters[:, shares == share]), np.sort(leaves[:, shares == share])
        goes_on = (first[:, 1:] <= last[:, :-1] + 1e-9).sum(1) + (first[:, 0] == 0)
        total += ((first >= 0).sum(1) - goes_on) * -np.log2(share)
    return total


def loudest(polygons, shares, source, ears, reach):
    """Each ear's attenuation, falling linearly, or 0. Shares are 0, 1, or a half to some power."""
    centres = polygons.mean(1, keepdims=True)
    walls, passing = polygons[shares < 1], shares[shares < 1]
    # A way may bend just inside any cell that isn't solid, wherever that touches a wall's corner.
    corners = polygons[shares > 0].reshape(-1, 2)
    is_by_wall = (np.abs(corners[:, None] - walls.reshape(-1, 2)).sum(2) < 1e-6).any(1)
    askew = np.random.default_rng(0).uniform(-0.1, 0.1, polygons.shape)
    bends = (polygons + (centres - polygons + askew) * 1e-5)[shares > 0].reshape(-1, 2)[is_by_wall]
    points = np.concatenate([[source], ears, bends])
    starts, ends = np.indices((len(points),) * 2).reshape(2, -1)
    lengths = np.linalg.norm(points[starts] - points[ends], axis=1)
    costs = np.full(len(starts), np.inf)
    near = np.flatnonzero((lengths <= reach) & (starts != ends))
    for part in np.array_split(near, len(near) // 2000 + 1):
        costs[part] = halvings(walls, passing, points[starts[part]], points[ends[part]])

    # One copy of the graph for each number of halvings so far.
    layers = range(MOST_HALVINGS + 1 if passing.any() else 1)
    shape = len(points), len(points)
    steps = [
        sparse.csr_array((lengths[costs == n], (starts[costs == n], ends[costs == n])), shape)
        for n in layers
    ]
    graph = sparse.bmat([[steps[to - at] if to >= at else None for to in layers] for at in layers])
    shortest = dijkstra(graph.tocsr(), indices=0).reshape(len(layers), -1)[:, 1 : len(ears) + 1]
    own = passing[spans(walls, points[:1], points[:1] + 1e-9)[0][0] == 0].prod()
    return (own * (1 - shortest / reach).clip(min=0) * 0.5 ** np.array(layers)[:, None]).max(0)
