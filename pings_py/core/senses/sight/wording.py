"""The sentences for what eyes saw of a body, and for why they saw no more."""

import math
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ....protocol.columns import all_true
from ....protocol.replies import Explanation
from ....protocol.typed import Int
from ..gate import Case, decimal, not_delivered
from .bodies import Bodies
from .views import Gaze

_MOST_CAUSES = 4


class Glimpse(NamedTuple):
    """What the rays have told of one point."""

    walls: list[tuple[str, float]]
    """The name and the share of each on the way."""
    through: float
    light: float
    lamps: str


class _Point(NamedTuple):
    """What the zones make of one point."""

    zone: str
    """Empty if none holds it."""
    gain: float
    strength: float
    visibility: float
    misses: list[tuple[str, float, float]]
    """For each zone: its name, and by what length and how many degrees the point is outside."""


def word_out_of_view(case: Case) -> Explanation:
    points = _points_of(case)
    if any(point.strength for point in points):
        return not_delivered("hidden", f"{case.what} had a visibility of 0.", 0.0)
    missed = f"{case.what} was out of the view of {case.who}"
    if zones := [point.zone for point in points if point.zone]:
        return not_delivered("view", f"{missed}: its {zones[0]} gives no strength there.", 0.0)
    misses = [miss for point in points for miss in point.misses if not math.isnan(miss[1])]
    if not misses:
        cause = "a position was not finite" if points[0].misses else "it has no zones"
        return not_delivered("view", f"{missed}: {cause}.")
    if in_range := [miss for miss in misses if miss[1] <= 0]:
        zone, _, degrees = min(in_range, key=lambda miss: miss[2])
        text = f"{missed}: {decimal(degrees, 1)} degrees outside its {zone}."
        return not_delivered("view", text, -degrees)
    zone, length, _ = min(misses, key=lambda miss: miss[1])
    return not_delivered("range", f"{missed}: {case.length(length)} beyond its {zone}.", -length)


def word_seen(case: Case, glimpses: Mapping[int, Glimpse]) -> str:
    """Each factor is a mean over the points seen, so weighted that the product is the strength."""
    points = _points_of(case)
    seen = [(points[at], each) for at, each in glimpses.items() if each.through * each.light > 0]
    zones = " and ".join(dict.fromkeys(point.zone for point, _ in seen))
    sums = {
        zones: sum(point.gain for point, _ in seen),
        "falloff": sum(point.strength for point, _ in seen),
        "visibility": sum(point.strength * point.visibility for point, _ in seen),
        "walls": sum(p.strength * p.visibility * each.through for p, each in seen),
        "light": sum(p.strength * p.visibility * each.through * each.light for p, each in seen),
    }
    factors, before = [f"{len(seen)} of {_count(len(points))}"], float(len(seen))
    for name, total in sums.items():
        factors.append(f"{name} {decimal(total / before)}")
        before = total
    return f" It saw {', '.join(factors)}.{_causes(points, glimpses)}"


def word_unseen(case: Case, glimpses: Mapping[int, Glimpse]) -> Explanation:
    points = _points_of(case)
    reason = "dark" if any(each.through for each in glimpses.values()) else "wall"
    text = f"{case.who} saw 0 of {_count(len(points))} of {case.what}."
    return not_delivered(reason, text + _causes(points, glimpses), 0.0)


def _causes(points: list[_Point], glimpses: Mapping[int, Glimpse]) -> str:
    """A sentence for each thing that hid or dimmed some points."""
    numbers: dict[str, list[str]] = {}
    for at, point in enumerate(points):
        for cause in _causes_at(point, glimpses.get(at)):
            numbers.setdefault(cause, []).append(str(at + 1))
    sentences = [
        f" {'Points' if len(own) > 1 else 'Point'} {', '.join(own)}: {cause}."
        for cause, own in numbers.items()
    ]
    return "".join(sentences[:_MOST_CAUSES]) + " And more." * (len(sentences) > _MOST_CAUSES)


def _causes_at(point: _Point, glimpse: Glimpse | None) -> Iterator[str]:
    if glimpse is None:
        yield "visibility 0" if point.strength else "out of view"
        return
    if glimpse.through < 1:
        names = [name for name, share in glimpse.walls if glimpse.through or not share]
        walls = " and ".join(dict.fromkeys(names if glimpse.through else names[:1])) or "a wall"
        yield (
            f"through {walls} {decimal(glimpse.through)}" if glimpse.through else f"behind {walls}"
        )
    if glimpse.through and glimpse.lamps:
        yield glimpse.lamps


def _count(points: int) -> str:
    return f"{points} point{'s' * (points > 1)}"


def _points_of(case: Case) -> list[_Point]:
    bodies: Bodies = Bodies(case.scene, case.pulse, all_true(1))
    gaze: Gaze = Gaze(case.scene)
    gaze.turn_to(case.listener, case.pulse.read("watchers")[0])
    views, points = gaze.views, []
    first, end = views.first[case.listener : case.listener + 2].tolist()
    names = {
        zone: f"{views.names[zone]} zone" if views.names[zone] else f"zone {zone - first + 1}"
        for zone in range(first, end)
    }
    point: Int
    for point in range(len(bodies.visibility)):
        strength = gaze.strength(bodies.point, point)
        misses = [
            (name, gaze.distance - float(views.zones["range"][zone]), gaze.degrees_outside(zone))
            for zone, name in names.items()
        ]
        zone, gain = "", 0.0
        if gaze.zone >= 0:
            zone = names[gaze.zone] + "'s margin" * gaze.is_in_margin
            gain = float(views.zones["gain"][gaze.zone])
        points.append(_Point(zone, gain, strength, bodies.visibility[point], misses))
    return points
