"""Finds the cheapest walk through places and time, by an estimate of what each guard makes of it.

Time goes in beats, each about the walk from one place to the next. A *label* is one way to be at a
node on a beat. It carries its cost and every watcher's awareness, as a share of his limit. Of the
labels that meet, only the best goes on.
"""

import math
from dataclasses import dataclass, fields, replace
from typing import Self

import numpy as np

from ...protocol.columns import Bools, Floats, Ints
from ..progress import Progress
from .exposure import Exposure
from .walks import Walk

WIDTH = 8000
"""The most labels that go on from a beat, which bounds the time and the memory."""

# Costs. Raising a guard from nothing to a share s of his limit costs s * s / 2.
_A_SECOND = 0.01
_A_SECOND_OF_WALKING = 0.002  # On top, or he would pace about where he could stand.
_A_TURN = 0.0005
_A_NEAR_MISS = 0.1
"""For a beat beside where, or just after, he would be noticed at once."""
_BEING_NOTICED = 1000.0
_EACH_ALARM = 20.0
"""So that the guard who is named is one who can't be avoided."""
_PAST_THE_LIMIT = 10.0
"""For each further share."""

_STILL = -1


@dataclass(frozen=True)
class Plan:
    times: Floats
    places: Ints
    """One for each time. He waits between two that are the same."""
    arrivals: tuple[float, ...]
    risky_times: Floats
    """When he is noticed, by the estimate."""


@dataclass
class _Labels:
    node: Ints
    parent: Ints
    """The label of the beat before."""
    heading: Ints
    lag: Floats
    """In beats: how much later he really gets there. Above a half, he is still on the way."""
    cost: Floats
    worry: Floats
    """What his highest awareness will probably cost yet."""
    is_noticed: Bools

    def take(self, rows: Ints) -> Self:
        return type(self)(*(getattr(self, each.name)[rows] for each in fields(self)))

    def join(self, other: Self) -> Self:
        names = (each.name for each in fields(self))
        return type(self)(*(np.append(getattr(self, x), getattr(other, x)) for x in names))

    @property
    def is_on_the_way(self) -> Bools:
        return self.lag > 0.5


class Search:
    def __init__(self, walk: Walk, exposure: Exposure, speed: float, within: float) -> None:
        self._walk, self._exposure, self._within = walk, exposure, within
        self._floor, self._beat, self._stretch = walk.floor, exposure.beat, exposure.beat * speed
        self._seconds_to_go = walk.to_go / speed
        self._visits = np.zeros(len(walk.to_go), np.int64)
        self._lowest = np.full(2 * len(walk.to_go), np.inf)
        self._recent_danger = np.zeros(walk.floor.size, np.float32)
        self._history: list[tuple[Ints, Ints, Floats, Bools]] = []
        """For each beat: its labels' nodes, parents and lags, and whether each is exposed."""

    def run(self, progress: Progress) -> Plan:
        start = self._walk.passing_stops(np.array(self._walk.stops[:1], np.int64))
        zero, still = np.zeros(1), np.full(1, _STILL, np.int64)
        labels = _Labels(start, still, still, zero, zero, zero, np.zeros(1, bool))
        awareness = np.zeros((1, len(self._exposure.decays)), np.float32)
        best, end, is_exposed = np.inf, (0, 0), labels.is_noticed
        beats = math.ceil(self._within / self._beat)
        while len(labels.node):
            beat = len(self._history)
            nodes, parents = labels.node.astype(np.int32), labels.parent.astype(np.int32)
            self._history.append((nodes, parents, labels.lag.astype(np.float32), is_exposed))
            has_arrived = (labels.node == self._walk.end) & ~labels.is_on_the_way
            for row in np.flatnonzero(has_arrived).tolist():
                if labels.cost[row] < best:
                    best, end = labels.cost[row], (beat, row)
            progress(min(beat, beats), beats)
            labels = self._successors(labels, np.flatnonzero(~has_arrived))
            labels = labels.take(self._worth_going_on(labels, beat + 1, best))
            awareness, is_exposed = self._expose(labels, awareness[labels.parent], beat + 1)
            rows = self._best_at_each_node(labels)
            labels, awareness, is_exposed = labels.take(rows), awareness[rows], is_exposed[rows]
        progress(beats, beats)
        return self._plan(*end)

    def _successors(self, labels: _Labels, rows: Ints) -> _Labels:
        """Each goes on with a long step, waits, or steps to a neighbour if he is best placed to."""
        staying = replace(labels.take(rows), parent=rows)
        is_late = staying.is_on_the_way
        staying.lag -= is_late
        staying.cost += ~is_late * (_A_SECOND * self._beat + _A_TURN * (staying.heading != _STILL))
        staying.heading[~is_late] = _STILL

        floor, rows = self._floor, rows[~is_late]
        places = labels.node[rows] % floor.size
        row, side = np.nonzero(floor.neighbours[places] >= 0)
        rows, places = rows[row], places[row]
        beats, heading = floor.lengths[places, side] / self._stretch, floor.headings[places, side]
        nodes = self._walk.passing_stops(
            labels.node[rows] - places + floor.neighbours[places, side]
        )
        lag = np.maximum(labels.lag[rows] + beats - 1, -0.5)  # He takes a short step slowly.
        seconds = (lag + 1 - labels.lag[rows]) * self._beat
        cost = labels.cost[rows] + seconds * (_A_SECOND + _A_SECOND_OF_WALKING)
        cost += _A_TURN * (heading != labels.heading[rows])
        moving = _Labels(
            nodes, rows, heading, lag, cost, labels.worry[rows], labels.is_noticed[rows]
        )
        winners = self._lowest_of_each(2 * nodes + moving.is_on_the_way, cost + moving.worry)
        return staying.join(moving.take(winners))

    def _worth_going_on(self, labels: _Labels, beat: int, best: float) -> Ints:
        to_go = self._seconds_to_go[labels.node]
        is_in_time = (beat + labels.lag) * self._beat + to_go <= self._within
        # The nearest to the end goes on in any case, so that some route always comes of it.
        if best == np.inf and not is_in_time.any() and len(to_go):
            is_in_time[np.argmin(to_go + labels.lag * self._beat)] = True
        is_hopeful = is_in_time & (labels.cost + _A_SECOND * to_go < best)
        unseen = self._thin(labels, np.flatnonzero(is_hopeful & ~labels.is_noticed), WIDTH)
        seen = self._thin(labels, np.flatnonzero(is_hopeful & labels.is_noticed), WIDTH // 4)
        self._visits[labels.node[unseen]] += 1
        return np.append(unseen, seen)

    def _thin(self, labels: _Labels, rows: Ints, most: int) -> Ints:
        """Half are the nearest to the end. The rest are where few have been, to find ways round."""
        if len(rows) <= most:
            return rows
        rows = rows[np.argsort(self._seconds_to_go[labels.node[rows]], kind="stable")]
        front, rest = rows[: most // 2], rows[most // 2 :]
        scouts = rest[np.argsort(self._visits[labels.node[rest]], kind="stable")[: most // 2]]
        return np.append(front, scouts)

    def _expose(self, labels: _Labels, before: Floats, beat: int) -> tuple[Floats, Bools]:
        """Add a beat's costs. Gives the awareness after it, and who is noticed during it."""
        exposure, seconds = self._exposure, np.float32(self._beat)
        places, row = np.unique(labels.node % self._floor.size, return_inverse=True)
        rates, steps, hazards = exposure.at(beat, places)
        danger = np.maximum((rates * seconds).max(axis=1, initial=0), hazards)
        near_miss = self._near_misses(places, np.minimum(danger, 1))[row]
        rise, hazard = rates[row] * seconds, hazards[row]
        step = steps[row] * (labels.heading != _STILL)[:, None]

        before = np.where(rise > 0, before, np.maximum(before - exposure.decays * seconds, 0))
        watched = _lifted(before, rise, exposure.rate_caps)
        # Steps add up evenly, but he can't choose where they fall: each place must bear one.
        after = _lifted(watched, step * exposure.steps_a_beat, exposure.step_caps)
        peak = _lifted(watched, step, exposure.step_caps)
        stimulus = rise + step * exposure.steps_a_beat
        excess = (stimulus * (peak >= 1)).sum(axis=1) + np.where(hazard >= 1, hazard * seconds, 0)
        is_exposed = excess > 0

        labels.cost += ((after - before) * np.minimum(peak, 1)).sum(axis=1)
        labels.cost += np.minimum(hazard, 1) ** 2 * seconds + _A_NEAR_MISS * near_miss**2
        labels.cost += _PAST_THE_LIMIT * excess + _BEING_NOTICED * (is_exposed & ~labels.is_noticed)
        labels.cost += _EACH_ALARM * ((before < 1) & (after >= 1)).sum(axis=1)
        labels.is_noticed |= is_exposed
        labels.worry = np.minimum(after.max(axis=1, initial=0), 1).astype(np.float64) ** 2
        return after, is_exposed

    def _near_misses(self, places: Ints, danger: Floats) -> Floats:
        """The most danger beside each place, or lately there. It keeps him off a view's edge."""
        recent = self._recent_danger
        recent *= np.float32(0.5 ** (self._beat / 0.25))
        recent[places] = np.maximum(recent[places], danger)
        neighbours = self._floor.neighbours[places]
        beside = np.where(neighbours >= 0, recent[neighbours], 0).max(axis=1, initial=0)
        return np.asarray(np.maximum(beside, recent[places]))

    def _best_at_each_node(self, labels: _Labels) -> Ints:
        """Those on the way don't compete, or a fresh start would beat each half-made crossing."""
        rows = np.flatnonzero(~labels.is_on_the_way)
        winners = self._lowest_of_each(labels.node[rows], (labels.cost + labels.worry)[rows])
        return np.append(rows[winners], np.flatnonzero(labels.is_on_the_way))

    def _lowest_of_each(self, keys: Ints, ranks: Floats) -> Ints:
        """The rows that have their key's lowest rank; of several, the first."""
        np.minimum.at(self._lowest, keys, ranks)
        rows = np.flatnonzero(ranks == self._lowest[keys])
        self._lowest[keys] = np.inf
        return rows[np.unique(keys[rows], return_index=True)[1]]

    def _plan(self, last_beat: int, row: int) -> Plan:
        beats = []
        for nodes, parents, lags, is_exposed in self._history[last_beat::-1]:
            beats.append((nodes[row], lags[row], is_exposed[row]))
            row = parents[row]
        nodes, lags, is_exposed = (np.array(column[::-1]) for column in zip(*beats, strict=True))
        legs, places = np.divmod(nodes.astype(np.int64), self._floor.size)
        clock = np.arange(len(beats)) * self._beat
        times, is_there = clock + lags.astype(np.float64) * self._beat, lags <= 0.5
        arrivals = times[is_there][np.searchsorted(legs[is_there], range(1, len(self._walk.stops)))]
        return Plan(times[is_there], places[is_there], tuple(arrivals.tolist()), clock[is_exposed])


def _lifted(awareness: Floats, amounts: Floats, caps: Floats) -> Floats:
    return np.asarray(np.maximum(awareness, np.minimum(awareness + amounts, caps)))
