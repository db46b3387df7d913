"""What each watcher would make of the thief at a place and a time, from the core's survey.

Amounts are shares of the watcher's limit. A place is surveyed for a moment only when the search
gets there, and then only once.
"""

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ...api.listener import Listener
from ...api.ping import Ping
from ...api.scent import Scent
from ...protocol.columns import NO_INTS, Floats, Ints
from ..heat.asking import survey
from ..heat.lanterns import stand_in_for_lanterns
from ..patrols import patrols_of
from .heist import Bodies, Heist, lasting_pings, listeners_of
from .walks import Floor

_MOMENT = 0.25
"""The seconds between the poses in which the guards are surveyed."""
_AT_ONCE = 20.0
"""What a listener with no mind makes of any delivery, in a second or in a step."""
_DOUBT = 1.25
"""A watcher who has once noticed more than was thought counts for this much more."""


@dataclass
class _Moment:
    """Sparse: most places are sensed by nobody."""

    seconds: float
    surveyed: Ints = field(default_factory=NO_INTS.copy)
    """In order."""
    rows: tuple[Any, ...] = (NO_INTS.astype(np.int32),) * 2 + (np.zeros(0, np.float32),)
    """Places, columns and amounts. The columns are the watchers' rates, and then their steps."""
    touched: Ints = field(default_factory=NO_INTS.copy)
    """The places where he would run into a guard."""
    shunned: Ints = field(default_factory=NO_INTS.copy)
    """Those where a play has gone wrong."""


class Exposure:
    def __init__(self, heist: Heist, floor: Floor, within: float) -> None:
        self._heist, self._floor, watchers = heist, floor, heist.watchers
        self._world, self._thief = heist.copy()
        self._patrols, self._bodies = patrols_of(self._world), Bodies(self._world, watchers)
        self._walks = list(self._patrols.walks.values())
        self._moments: dict[tuple[int, ...], _Moment] = {}
        self._limits = np.array([each.limit for each in watchers], np.float64)
        self._doubts = np.ones(len(watchers), np.float32)
        self._of_mind = {each.mind: row for row, each in enumerate(watchers) if each.mind}
        self._of_listener = {x.listeners[0]: row for row, x in enumerate(watchers) if not x.mind}

        self.beat = beat_of(floor, heist.speed)
        self.steps_a_beat = np.float32(self.beat * heist.speed / heist.stride)
        self.decays = (np.array([x.decay for x in watchers]) / self._limits).astype(np.float32)
        self.rate_caps, self.step_caps = np.zeros((2, len(watchers)), np.float32)
        """The highest of the senses that have come up so far."""

        stand_in_for_lanterns(self._world, self._thief)
        lasting = lasting_pings(self._world, self._thief)
        self._lasting = [ping for ping in lasting if not isinstance(ping, Scent)]
        scents = (ping for ping in lasting if isinstance(ping, Scent) and ping.lasts)
        self._trails = [(each.lasts, self._passes(each, within)) for each in scents]

    def at(self, beat: int, places: Ints) -> tuple[Floats, Floats, Floats]:
        """For places in order: what each watcher gains in a second, and by a step; and a hazard.

        That is the share which a trail left there will bring, or 1 where he mustn't be.
        """
        seconds, count = beat * self.beat, len(self._limits)
        moment = self._moment(seconds)
        if len(missing := np.setdiff1d(places, moment.surveyed, assume_unique=True)):
            self._survey(moment, missing)
        amounts = np.zeros((len(places), 2 * count), np.float32)
        where, columns, values = moment.rows
        rows, found = _among(places, where)
        np.add.at(amounts, (rows, columns[found]), values[found])
        hazards = np.zeros(len(places), np.float32)
        for lasts, (where, starts, ends, doses) in self._trails:
            ahead = np.flatnonzero((ends >= seconds) & (starts < seconds + lasts))
            rows, found = _among(places, where[ahead])
            freshness = 1 - np.maximum(starts[ahead[found]] - seconds, 0) / lasts
            np.maximum.at(hazards, rows, (doses[ahead[found]] * freshness).astype(np.float32))
        hazards[_among(places, np.append(moment.touched, moment.shunned))[0]] += 1
        return amounts[:, :count] * self._doubts, amounts[:, count:] * self._doubts, hazards

    def learn(self, guard: str, times: list[float], points: Floats) -> None:
        """A play has shown that the guard senses the thief there and then."""
        self._doubts[[each.name == guard for each in self._heist.watchers]] *= _DOUBT
        for time, point in zip(times, points, strict=True):
            place = np.linalg.norm(self._floor.positions - point, axis=1).argmin()
            for seconds in (max(time - _MOMENT, 0), time, time + _MOMENT):
                moment = self._moment(seconds)
                moment.shunned = np.union1d(moment.shunned, [place])

    def _moment(self, seconds: float) -> _Moment:
        """It is an earlier one again if all the patrols have come round."""
        seconds = round(seconds / _MOMENT) * _MOMENT
        key = tuple(round(walk.phase_at(seconds) / _MOMENT) for walk in self._walks)
        return self._moments.setdefault(key, _Moment(seconds))

    def _survey(self, moment: _Moment, places: Ints) -> None:
        self._patrols.pose(moment.seconds)
        moment.surveyed = np.sort(np.append(moment.surveyed, places)).astype(np.int32)
        points, parts = self._floor.positions[places], [moment.rows]
        for ping in (*self._lasting, *self._heist.steps):
            rows, watchers, amounts, caps = self._sensed(ping, points)
            is_step = ping.duration < math.inf
            np.maximum.at(self.step_caps if is_step else self.rate_caps, watchers, caps)
            columns = (watchers + is_step * len(self._limits)).astype(np.int32)
            parts.append((places[rows].astype(np.int32), columns, amounts))
        moment.rows = tuple(map(np.concatenate, zip(*parts, strict=True)))
        leeway = 0.75 * self._floor.cell
        touches = self._heist.touching(points, self._bodies.positions(), leeway).any(axis=1)
        moment.touched = np.append(moment.touched, places[touches])

    def _sensed(self, ping: Ping, points: Floats) -> tuple[Ints, Ints, Floats, Floats]:
        """Rows of a point, a watcher, what it adds (a second, if it never ends) and the cap."""
        rows = survey(self._world, ping, self._thief, points)
        has_mind = rows.mind != 0
        watchers = np.where(
            has_mind, _look_up(self._of_mind, rows.mind), _look_up(self._of_listener, rows.listener)
        )
        pulses_a_second = 1 / max(ping.interval, self._heist.tick)
        if ping.duration == math.inf:
            added = rows.rate + rows.gain * pulses_a_second
        else:
            pulses = 1 + math.floor(ping.duration * pulses_a_second)
            added = rows.rate * ping.duration + rows.gain * pulses
        counts = np.flatnonzero((watchers >= 0) & (rows.strength > 0))
        watchers, has_mind = watchers[counts], has_mind[counts]
        limits = self._limits[watchers]
        amounts = np.where(has_mind, (added * rows.strength)[counts] / limits, _AT_ONCE)
        caps = np.where(has_mind, rows.cap[counts] / limits, 1)
        return rows.place[counts], watchers, amounts.astype(np.float32), caps.astype(np.float32)

    def _passes(self, scent: Scent, within: float) -> tuple[Ints, Floats, Floats, Floats]:
        """Each time that a nose goes by a place: the place, when that starts and ends, and the
        share that a fresh mark there would bring. So a trail is judged as it is laid.
        """
        count, moment = len(self._limits), _MOMENT if self._patrols.longest else within + _MOMENT
        found: list[tuple[Ints, Ints, Floats, Floats]] = [
            (NO_INTS, NO_INTS, np.zeros(0), np.zeros(0))
        ]
        for row, watcher in enumerate(self._heist.watchers):
            if not isinstance(scent, watcher.senses):
                continue
            noses = [each.owner for each in listeners_of(self._world, watcher)]
            times = np.arange(0, within, moment)
            track = np.hstack([self._patrols.track(nose, times)[0] for nose in noses])
            # A patrol comes by the same spots again and again.
            spots = np.round(2 * track / self._floor.cell)
            _, firsts, spot_of = np.unique(spots, axis=0, return_index=True, return_inverse=True)
            smelt = [self._smelt(scent, row, noses, times[first]) for first in firsts]
            for number, spot in enumerate(spot_of.ravel()):
                places, rates, caps = smelt[spot]
                numbers = np.full(len(places), number, np.int64)
                found.append((places * count + row, numbers, rates * moment, caps))
        keys, numbers, doses, caps = map(np.concatenate, zip(*found, strict=True))
        if not len(keys):
            return keys, doses, doses, doses
        order = np.lexsort((numbers, keys))
        keys, numbers = keys[order], numbers[order]
        firsts = np.flatnonzero(np.append(True, (np.diff(keys) != 0) | (np.diff(numbers) > 1)))
        ends = (np.maximum.reduceat(numbers, firsts) + 1) * moment
        doses = np.minimum(np.add.reduceat(doses[order], firsts), caps[order][firsts])
        return keys[firsts] // count, numbers[firsts] * moment, ends, doses

    def _smelt(
        self, scent: Scent, watcher: int, noses: list[Listener], seconds: float
    ) -> tuple[Ints, Floats, Floats]:
        """The places where one watcher smells a fresh mark then, with the rates and their caps."""
        self._patrols.pose(seconds)
        positions, is_near = self._floor.positions, np.zeros(self._floor.size, bool)
        for nose in noses:
            reach, away = scent.radius + nose.radius, positions - nose.position
            is_near |= np.einsum("ij,ij->i", away, away) <= reach * reach
        places = np.flatnonzero(is_near)
        rows, watchers, rates, caps = self._sensed(scent, positions[places])
        is_own = watchers == watcher
        return places[rows[is_own]], rates[is_own], caps[is_own]


def beat_of(floor: Floor, speed: float) -> float:
    """The seconds from one place to the next, or less for a slow thief."""
    return min(floor.cell / speed, _MOMENT)


def _among(ordered: Ints, wanted: Ints) -> tuple[Ints, Ints]:
    """The rows of those that both have: in the one, and in the other."""
    rows = np.searchsorted(ordered, wanted)
    found = np.flatnonzero(np.append(ordered, -1)[rows] == wanted)
    return rows[found], found


def _look_up(table: dict[int, int], keys: Ints) -> Ints:
    """-1 for a key that it lacks."""
    unique, rows = np.unique(keys, return_inverse=True)
    return np.array([table.get(key, -1) for key in unique.tolist()], np.int64)[rows]
