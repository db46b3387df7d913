"""Gathers the part of a timeline that lies between two times."""

from __future__ import annotations

import numpy as np

from .timeline import Rows, Timeline


class Window:
    """Of what came before its start, it keeps the pings and listeners that were still there."""

    def __init__(self, start: float, end: float) -> None:
        self.size = 0
        self.is_passed = False
        self._start, self._end = start, end
        self._before = Timeline()
        self._parts: list[Rows] = []

    def add(self, page: Timeline) -> None:
        early = []
        for rows in page.tables().values():
            self.is_passed |= bool((rows.time > self._end).any())
            early.append(rows.keep(rows.time < self._start))
            self._parts.append(rows.keep((rows.time >= self._start) & (rows.time <= self._end)))
            self.size += self._parts[-1].size
        if any(rows.size for rows in early):
            self._before = _what_lasts(Timeline.of([*self._before.tables().values(), *early]))

    def timeline(self) -> Timeline:
        return Timeline.of([*self._before.tables().values(), *self._parts])


def _what_lasts(timeline: Timeline) -> Timeline:
    pings, listeners = timeline.pings, timeline.listeners
    _, from_the_end = np.unique(listeners.id[::-1], return_index=True)
    latest = listeners.take(listeners.size - 1 - from_the_end)
    return Timeline(
        listeners=latest.keep(~latest.gone),
        pings=pings.keep(~np.isin(pings.id, timeline.endings.ping)),
    )
