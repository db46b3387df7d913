"""Background noise: the loudest at a listener is taken off each sound that it gets."""

import numpy as np

from ...protocol.columns import NO_INTS, Bools, Floats, Ints, indices_where, kept
from ...protocol.ids import INDEX_MASK
from ...protocol.replies import Explanation
from ...protocol.typed import (
    Int,
    flags,
    float32s,
    float64s,
    int64s,
    native,
    new_flags,
    new_int64s,
    sqrt,
    take_rows,
)
from ..tables.entities import Entities
from ..tables.grid import Spheres, find_near
from ..tables.pairs import Pairs, Pulses
from ..tables.scene import Scene
from .falloff import squared_distances, weaken
from .gate import Case, Gate, Stage, decimal

_INDEX_MASK: Int = INDEX_MASK
_ALL_AT_ONCE: Int = 1 << 62


class AboveNoise(Gate):
    """Also gives the pairs their `noise`, which `weaken` takes off."""

    reason, stage, fields = "noise", Stage.RAY, ("goes_round",)

    def passes(self, scene: Scene, pulses: Pulses, pairs: Pairs) -> Bools | None:
        if not scene.entities.noises.has("anchor"):
            return None
        pairs.noise, _ = _loudest(scene, pulses, pairs)
        passed = new_flags(pairs.size)
        left, noise = float64s(weaken(pulses, pairs).attenuation), float64s(pairs.noise)
        passes = flags(passed)
        for row in range(len(passes)):
            passes[row] = left[row] > 0 or noise[row] == 0
        return passed

    def explain(self, case: Case, pairs: Pairs) -> Explanation:
        left, noise = float(pairs.attenuation[0]), float(pairs.noise[0])
        text = f"{case.what} reached {case.who} at {decimal(left + noise)}, under the noise of"
        text += f" {_name(case, case.listener)}, which was {decimal(noise)} there."
        return self.stopped(text, margin=left)


def describe_noise(case: Case, row: Pairs) -> str:
    """A sentence to add, if one row's pulse lost some to noise."""
    if not (row.has("noise") and row.noise[0]):
        return ""
    return f" The noise of {_name(case, int(row.head[0]))} took {decimal(row.noise[0])} off it."


def noise_on(scene: Scene, space: int, points: Floats) -> Floats:
    """The level of the loudest noise at each of some points, which lie near one another."""
    noises, anchors = scene.entities.noises, scene.entities.anchors
    levels = np.zeros(len(points), np.float64)
    rows = noises.used_indices()
    rows = rows[noises.read("enabled")[rows]]
    own = noises.read("anchor")[rows] & INDEX_MASK
    centres, radii = anchors.read("position")[own], noises.read("radius")[rows]
    apart = squared_distances(centres, centres.clip(points.min(axis=0), points.max(axis=0)))
    level = float64s(levels)
    for near in indices_where((anchors.read("space")[own] == space) & (np.sqrt(apart) < radii)):
        squares = squared_distances(centres[near], points)
        squared = float64s(squares)
        at_centre: float = noises.read("level")[rows[near]].item()
        radius: float = radii[near].item()
        for row in range(len(level)):
            level[row] = max(level[row], _faded(at_centre, sqrt(squared[row]), radius))
    return levels


@native
class Running:
    """The noises that are on, as of the scene that was last looked at."""

    spheres: Spheres
    anchors: Ints
    _version: Int

    def __init__(self) -> None:
        self._version, self.anchors = -1, NO_INTS

    @native
    def catch_up(self, entities: Entities) -> None:
        noises = entities.noises
        if noises.version != self._version:
            rows = noises.used_indices()
            rows = rows[noises.read("enabled")[rows]]
            self._version, self.anchors = noises.version, noises.anchor[rows] & INDEX_MASK
            self.spheres = Spheres(rows, self.anchors, noises.read("radius")[rows])


@native
def polled_noises(scene: Scene) -> Ints:
    """The anchors that the host must locate before a sound is planned."""
    running: Running = scene.kept(Running)
    running.catch_up(scene.entities)
    return kept(running.anchors, take_rows(scene.entities.anchors.polled, running.anchors))


@native
def _loudest(scene: Scene, pulses: Pulses, pairs: Pairs) -> tuple[Floats, Ints]:
    """For each pair, the level of the loudest noise at its listener, and that one's index."""
    entities, running = scene.entities, scene.kept(Running)
    running.catch_up(entities)
    noises, anchors = entities.noises, entities.anchors
    ears = take_rows(entities.listeners.anchor, pairs.listener) & INDEX_MASK
    levels, loudest = np.zeros(pairs.size, np.float64), new_int64s(pairs.size)
    places, points = take_rows(anchors.position, ears), np.zeros(pairs.size, np.float64)
    rows, near, _ = find_near(
        [running.spheres] * pairs.size,
        anchors.position,
        scene.places_version,
        places,
        points,
        0,
        _ALL_AT_ONCE,
    )
    placed, globals_ = pulses.peek("placed"), pairs.peek("is_global")
    radii, at_centres = noises.peek("radius"), noises.peek("level")
    is_sound, is_placed, is_global = flags(pulses.goes_round), flags(placed), flags(globals_)
    pulse, ear, row_of, noise_of = int64s(pairs.pulse), int64s(ears), int64s(rows), int64s(near)
    anchor_of, radius, at_centre = int64s(noises.anchor), float32s(radii), float64s(at_centres)
    place, space = float32s(anchors.position), int64s(anchors.space)
    level, loudest_of = float64s(levels), int64s(loudest)
    for found in range(len(row_of)):
        row, noise = row_of[found], noise_of[found]
        anchor = anchor_of[noise] & _INDEX_MASK
        is_heard_there = is_placed[pulse[row]] and not is_global[row]
        if is_sound[pulse[row]] and is_heard_there and space[anchor] == space[ear[row]]:
            squared = 0.0
            for axis in range(3):
                offset = place[3 * anchor + axis] - place[3 * ear[row] + axis]
                squared += offset * offset
            here = _faded(at_centre[noise], sqrt(squared), radius[noise])
            if here > level[row]:
                level[row], loudest_of[row] = here, noise
    return levels, loudest


@native
def _faded(level: float, distance: float, radius: float) -> float:
    return level * (1 - distance / radius) if distance < radius else 0.0


def _name(case: Case, listener: int) -> str:
    _, noises = _loudest(case.scene, case.pulse, Pairs(pulse=[0], listener=[listener]))
    return str(case.scene.entities.noises.name[noises[0]])
