"""A survey, summed up for each place: who hears best, or who spots the thief first."""

import math

import numpy as np

from ....protocol.columns import Columns, Floats, Ints, as_int64s, column
from ....protocol.ids import INDEX_MASK
from ....protocol.pictures import AskHeat, AskSurvey
from ....protocol.replies import NO_LISTENER
from ...planning.rays import AsksHost
from ...tables.scene import Scene
from .spotting import check_stage, seconds_to_spot
from .survey import Survey, Surveyor, as_points


class Heat(Columns):
    strength: Floats = column(np.float64)
    """The highest attenuation with which anyone gets a pulse."""
    seconds: Floats = column(np.float64, math.inf)
    """Of a sight: from the first look until he is spotted."""
    listener: Ints = column(np.int32, NO_LISTENER)
    """By index: who hears best, or spots him first. Of equals, the nearest."""


def heat(scene: Scene, ask: AskHeat) -> AsksHost[Heat]:
    check_stage(scene, ask.stage)
    points = as_points(ask.position)
    surveyor = yield from Surveyor.located(scene, AskSurvey(ask.ping, points))
    rows, found = (yield from surveyor.survey(points, False)), Heat.of(len(points), {})
    best = _least_of_each(rows.place, -rows.strength)
    found.strength[rows.place[best]] = rows.strength[best]
    seconds = found.seconds
    if surveyor.is_sight:
        rows = yield from _once_watched(surveyor, points, rows)
        times = seconds_to_spot(surveyor.scene, rows, ask.stage, ask.ping.read("interval").item())
        best = _least_of_each(rows.place, times)
        best = best[times[best] < math.inf]
        seconds[rows.place[best]] = times[best]
    found.listener[rows.place[best]] = rows.listener[best] & INDEX_MASK
    return found


def _once_watched(surveyor: Surveyor, points: Floats, rows: Survey) -> AsksHost[Survey]:
    """From the second look on, eyes that got the first also see the points in their margins."""
    edge = rows.keep(surveyor.gain_by_margins(points, rows))
    places = np.unique(edge.place)
    again = yield from surveyor.survey(points[places], True)
    again.place = places[again.place]
    keys = [each.place * (INDEX_MASK + 1) + (each.listener & INDEX_MASK) for each in (again, edge)]
    return Survey.join([rows, again.keep(np.isin(keys[0], keys[1], kind="sort"))])


def _least_of_each(places: Ints, values: Floats) -> Ints:
    """The first row with the least value, for each place that has any."""
    order = as_int64s(np.lexsort((values, places)))
    firsts: Ints = order[np.diff(places[order], prepend=-1) != 0]
    return firsts
