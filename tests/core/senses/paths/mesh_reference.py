"""Shortest ways over one flat floor, by a visibility graph. It shares nothing with the engine."""

from itertools import product

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

_TOLERANCE = 1e-5


def inside(starts, ends, outline, grown):
    """From which share of each segment to which it is in a convex outline, grown by so much."""
    edges = np.roll(outline, -1, 0) - outline
    normals = edges[:, ::-1] * (-1, 1) / np.linalg.norm(edges, axis=1)[:, None]
    normals *= np.sign(((outline.mean(0) - outline) * normals).sum())
    offsets = (outline * normals).sum(1) - grown
    first, last = starts @ normals.T - offsets, ends @ normals.T - offsets
    with np.errstate(divide="ignore", invalid="ignore"):
        crossing = first / (first - last)
    enters = np.where(first < 0, np.where(last < 0, np.inf, crossing), 0).max(1)
    return enters, np.where((last < 0) & (first >= 0), crossing, 1).min(1)


class Graph:
    """Joins the points between which a segment is wholly covered by the floor's polygons."""

    def __init__(self, polygons, points):
        self.points = np.asarray(points, float)
        self.first, self.second = np.triu_indices(len(points), 1)
        starts, ends = self.points[self.first], self.points[self.second]
        spans = np.array([inside(starts, ends, each, _TOLERANCE) for each in polygons])
        enters, leaves = spans[:, 0], spans[:, 1]
        is_empty = enters > leaves
        enters[is_empty], leaves[is_empty] = 0, 0
        order = enters.argsort(0)
        enters = np.take_along_axis(enters, order, 0)
        covered = np.maximum.accumulate(np.take_along_axis(leaves, order, 0), 0)
        is_clear = (enters[0] == 0) & (enters[1:] <= covered[:-1]).all(0) & (covered[-1] == 1)
        self.first, self.second = self.first[is_clear], self.second[is_clear]

    def shortest(self, source, doors=()):
        """The lengths to all points, for each number of times that a way enters each door."""
        first = np.concatenate([self.first, self.second])
        second = np.concatenate([self.second, self.first])
        starts, ends = self.points[first], self.points[second]
        lengths = np.linalg.norm(ends - starts, axis=1) + 1e-7
        spans = [inside(starts, ends, outline, -_TOLERANCE) for outline in doors]
        entered = np.array([(enters > 0) & (enters <= leaves) for enters, leaves in spans], int)
        layers, count, legs = list(product(range(3), repeat=len(doors))), len(self.points), []
        for layer, entries in enumerate(layers):
            after = entered.reshape(len(doors), len(first)).T + np.array(entries, int)
            fits, onward = (after < 3).all(1), after @ 3 ** np.arange(len(doors))[::-1]
            legs.append(
                (lengths[fits], (layer * count + first)[fits], (onward * count + second)[fits])
            )
        weights, rows, columns = map(np.concatenate, zip(*legs, strict=True))
        graph = csr_array((weights, (rows, columns)), (len(layers) * count,) * 2)
        return dict(zip(layers, dijkstra(graph, indices=source).reshape(-1, count), strict=True))
