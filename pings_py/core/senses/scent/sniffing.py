"""Which marks of a trail a nose tries, and what it makes of them once their rays are cast."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ....protocol.checks import Point
from ....protocol.columns import Floats, as_int64s
from ....protocol.enums import RaySense
from ....protocol.ids import INDEX_MASK
from ....protocol.replies import CastRays, Explanation
from ....protocol.typed import Int, float64s, native, take_rows
from ...tables.pairs import Pairs, Pulses
from ...tables.scene import Scene
from ..casting import AsksHost, Volley
from ..crossings import crossings_on
from ..falloff import attenuate
from ..gate import Case, decimal, not_delivered
from .trail import age_of, distance_to, freshness_of, trail_of

# The marks that get a ray lie at least this share of the reach apart, which bounds their number.
_APART: float = 1 / 3


class Mark(NamedTuple):
    point: Point
    distance: float
    age: float
    freshness: float
    falloff: float


@native
def marks_near(scene: Scene, pulses: Pulses, pairs: Pairs, row: Int) -> list[Mark]:
    """A spread of those in a pair's reach, the freshest first, and then the strongest."""
    entities, pulse = scene.entities, int(pairs.pulse[row])
    nose = entities.listeners.anchor[pairs.listener[row]] & INDEX_MASK
    x: float
    y: float
    z: float
    x, y, z = entities.anchors.position[nose].tolist()
    reach: float = pairs.reach[row]
    lasts: float = pulses.peek("lasts")[pulse]
    curve: Int = pulses.peek("falloff")[pulse]
    marks = trail_of(pulses, pulse)
    mark = float64s(marks)
    spread: list[Mark] = []
    strongest, most = [], -1.0
    for at in range(len(mark) // 4 - 1, -1, -1):
        distance = distance_to(mark, at, x, y, z)
        if distance <= reach:
            age, falloff = age_of(mark, at), attenuate(distance, reach, curve)
            freshness = freshness_of(age, lasts)
            point = (mark[4 * at], mark[4 * at + 1], mark[4 * at + 2])
            near = Mark(point, distance, age, freshness, falloff)
            if _is_apart(point, spread, _APART * reach):
                spread.append(near)
            if freshness * falloff > most:
                strongest, most = [near], freshness * falloff
    return spread + [near for near in strongest if near not in spread]


@native
def _is_apart(point: Point, marks: list[Mark], least: float) -> bool:
    for mark in marks:  # noqa: SIM110 - compiled code has no generators here.
        if math.dist(point, mark.point) <= least:
            return False
    return True


def smelt(marks: list[Mark], through: list[float]) -> tuple[Mark, float, Mark]:
    """The strongest mark, its share with what the walls let through, and the freshest mark."""
    clear = [(mark, share) for mark, share in zip(marks, through, strict=True) if share > 0]
    strongest, share = max(clear, key=lambda each: each[0].freshness * each[0].falloff * each[1])
    freshest, _ = min(clear, key=lambda each: each[0].age)
    return strongest, share * strongest.freshness, freshest


class Sniffs(Volley):
    """A ray from each of those marks to the nose."""

    def __init__(self, scene: Scene, pulses: Pulses, pairs: Pairs) -> None:
        self.marks = [marks_near(scene, pulses, pairs, row) for row in range(pairs.size)]
        counts = np.array([len(marks) for marks in self.marks], np.int64)
        self._first = [0, *counts.cumsum().tolist()]
        self.needed_by = as_int64s(np.arange(pairs.size, dtype=np.int64).repeat(counts.tolist()))
        of_ray, entities = pairs.take(self.needed_by), scene.entities
        noses = take_rows(entities.listeners.anchor, of_ray.listener) & INDEX_MASK
        self.rays = CastRays(
            start=[mark.point for marks in self.marks for mark in marks],
            end=take_rows(entities.anchors.position, noses),
            space=take_rows(pulses.peek("space"), of_ray.pulse),
            mask=take_rows(pulses.peek("wall_mask"), of_ray.pulse),
            source=take_rows(pulses.peek("source"), of_ray.pulse),
            listener=of_ray.listener,
            sense=np.full(of_ray.size, RaySense.SCENT, np.int32),
        )
        self._through: list[float] = []

    def shares(self, through: Floats) -> Floats:
        """Only whether any mark is smelt. The gate that follows weighs them."""
        self._through = through.tolist()
        totals = [sum(self.through(row)) for row in range(len(self.marks))]
        return np.sign(np.array(totals, np.float64))

    def through(self, row: int) -> list[float]:
        return self._through[self._first[row] : self._first[row + 1]]

    def describe(self, case: Case, row: int) -> str:
        strongest, share, freshest = smelt(self.marks[row], self.through(row))
        points = np.array([strongest.point, freshest.point], np.float64)
        where, on = (case.point(point, case.listener) for point in points)
        text = f" It smelt the trail at {where}, {strongest.age:.1f} s old: freshness"
        text += f" {decimal(strongest.freshness)}, falloff {decimal(strongest.falloff)}"
        if share < strongest.freshness:
            text += f", walls {decimal(share / strongest.freshness)}"
        return f"{text}. The trail leads on to {on}."

    def explain(self, case: Case, row: int) -> Explanation | None:
        text = f"Walls or water hid all of the trail of {case.what} that was near {case.who}."
        culprit = next(self._blockers(case, row), "")
        return not_delivered("wall", text + culprit, 0.0)

    def nbytes(self) -> int:
        return super().nbytes() + 400 * self.rays.size

    def _blockers(self, case: Case, row: int) -> Iterator[str]:
        assert case.scene.rays
        for ray in self.asked_as[self._first[row] : self._first[row + 1]].tolist():
            crossed = crossings_on(case.scene.rays.spans, ray)
            for name, point in zip(
                crossed.name[crossed.transmission == 0],
                crossed.point[crossed.transmission == 0],
                strict=True,
            ):
                yield f" One was {name} at {case.point(point, case.listener)}."


def aim_at_marks(scene: Scene, pulses: Pulses, pairs: Pairs) -> AsksHost[Volley]:
    yield from ()
    return Sniffs(scene, pulses, pairs)
