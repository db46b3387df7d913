"""The floor as a graph, and how far each place on it is from the end of a heist."""

import math

import numpy as np

from ...protocol.columns import Floats, Ints


class Floor:
    def __init__(self, positions: Floats, pairs: Ints, cell: float, is_2d: bool) -> None:
        """`pairs` are the places between which he can walk straight, either way."""
        self.positions, self.cell, self.size = positions.astype(np.float64), cell, len(positions)
        starts, ends = np.unique(np.append(pairs, pairs[:, ::-1], axis=0), axis=0).T
        sides = np.arange(len(starts)) - np.searchsorted(starts, starts)
        self.neighbours = np.full((self.size, sides.max(initial=0) + 1), -1, np.int64)
        """A row for each place, padded with -1."""
        self.neighbours[starts, sides] = ends
        steps = self.positions[ends] - self.positions[starts]
        self.lengths = np.full(self.neighbours.shape, np.inf)
        self.lengths[starts, sides] = np.linalg.norm(steps, axis=1)
        self.headings = np.zeros(self.neighbours.shape, np.int8)
        """In eighths of a turn."""
        angles = np.arctan2(steps[:, 1 if is_2d else 2], steps[:, 0])
        self.headings[starts, sides] = np.round(angles * 4 / math.pi) % 8

    def distances_to(self, place: int) -> Floats:
        """By the shortest way. Infinite where there is none."""
        distances = np.full(self.size, np.inf)
        distances[place], changed = 0.0, np.array([place], np.int64)
        while len(changed):
            onward = self.neighbours[changed]
            offered = distances[changed, None] + self.lengths[changed]
            is_nearer = offered < distances[onward] - 1e-6 * self.cell
            np.minimum.at(distances, onward[is_nearer], offered[is_nearer])
            changed = np.unique(onward[is_nearer])
        return distances


class Walk:
    """Through each of the stops in turn. A node is a place on one leg: `leg * size + place`."""

    def __init__(self, floor: Floor, stops: list[int]) -> None:
        self.floor, self.stops = floor, stops
        to_stops = [floor.distances_to(stop) for stop in stops[1:]]
        self.legs = [float(far[start]) for far, start in zip(to_stops, stops, strict=False)]
        """The length of each, by the shortest way."""
        to_go = [far + sum(self.legs[leg + 1 :]) for leg, far in enumerate(to_stops)]
        self.to_go = np.concatenate([*to_go, np.zeros(floor.size)])
        """By node. Those after the last leg's are the nodes of having arrived."""
        self.end = len(self.legs) * floor.size + stops[-1]

    def passing_stops(self, nodes: Ints) -> Ints:
        """Whoever is at the end of his leg is on the next."""
        for leg, stop in enumerate(self.stops[1:]):
            nodes[nodes == leg * self.floor.size + stop] += self.floor.size
        return nodes
