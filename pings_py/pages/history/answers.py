"""Plays the recording again, and asks `explain` about each pulse and each listener.

That is too much for a long recording or a crowd, so the answers have a budget.
"""

import re
from collections.abc import Hashable

import numpy as np

from ...core.asking.explain import Inquest
from ...core.asking.pictures.sounds import ways_of
from ...core.planning.audience import audiences_of
from ...core.state.history import Planned
from ...core.state.state import State
from ...core.tables.entities import Entities
from ...core.tables.scene import Scene
from ...protocol.columns import Floats, Ints
from ...protocol.ids import INDEX_MASK
from ...protocol.pictures import AskWays
from ...protocol.replies import Explanation
from ...recordings.recording import Progress
from ...recordings.timeline import Timeline
from .reading import Reading
from .tables import Table, table_of

MOST_ANSWERS = 60_000
# Of the listeners that got a pulse, and again of those that missed it. The nearest come first.
_FEWEST_ASKED, _MOST_ASKED = 24, 500
_MOST_BYSTANDERS = 64
_WHO_LISTENS = ("types", "listeners", "responders", "handlers", "forwards", "eyes", "senses")
# Sentences that differ only in their numbers are stored once.
_NUMBER = re.compile(r"(-?\d+\.\d+)", re.ASCII)


def answers_to(reading: Reading, progress: Progress) -> dict[str, Table]:
    player, tables = reading.ahead, reading.tables_shown
    answers, number = _Answers(reading.timeline), 0
    with player.guarded():
        while number + 1 < tables.stop and not player.is_done:
            for event in (event for turn in player.advance() for event in turn.events):
                if isinstance(event, Planned) and (number := event.number) in tables:
                    answers.note(event)
                    progress(tables.index(number) / len(tables))
        return answers.tables()


class _Purse:
    """Spreads a part of the budget evenly over some pulses."""

    def __init__(self, pulses: int) -> None:
        self.share = MOST_ANSWERS / 2 / max(pulses, 1)
        self.credit = 0.0


class _Answers:
    """An answer's `group` is its pulse's row, or below 0 for one that many pulses share."""

    def __init__(self, timeline: Timeline) -> None:
        keys = zip(timeline.pulses.ping.tolist(), timeline.pulses.table.tolist(), strict=True)
        self._rows = {key: row for row, key in enumerate(keys)}
        self._is_telling = _are_telling(timeline, self._rows)
        telling = sum(self._is_telling)
        self._purses = _Purse(len(self._rows) - telling), _Purse(telling)
        self._answers: dict[tuple[int, int], Explanation] = {}
        self._ways: dict[tuple[int, int], Floats] = {}
        self._groups: dict[Hashable, int] = {}
        self._explained: list[tuple[int, int, int]] = []
        self._latest: dict[int, tuple[int, list[int]]] = {}
        """By ping: the row of its latest pulse, and the listeners that wait for its rays."""
        self._sequels: list[tuple[int, int]] = []
        self._scene = Scene(Entities())
        """Of the present plan, with the caches that its questions share."""

    def tables(self) -> dict[str, Table]:
        rows = []
        for key, answer in self._answers.items():
            parts = _NUMBER.split(answer.text)
            margin = np.nan if answer.margin is None or answer.delivered else answer.margin
            rows.append((*key, answer.reason, margin, tuple(parts[::2]), " ".join(parts[1::2])))
        corners = [(*key, tuple(map(tuple, way.tolist()))) for key, way in self._ways.items()]
        number = np.int64
        return {
            "answers": table_of(
                rows,
                group=number,
                listener=number,
                reason=object,
                margin=np.float64,
                wording=object,
                numbers=object,
            ),
            "ways": table_of(corners, pulse=number, listener=number, corners=object),
            "explained": table_of(
                self._explained, pulse=number, bystanders=number, left_out=number
            ),
            "sequels": table_of(self._sequels, pulse=number, of=number),
        }

    def note(self, plan: Planned) -> None:
        self._scene = plan.scene.uncached()
        pulses = zip(plan.pulses.id.tolist(), plan.pulses.read("carried").tolist(), strict=True)
        for index, (ping, is_carried) in enumerate(pulses):
            row = self._rows.get((ping, plan.number))
            if is_carried and ping in self._latest:
                self._note_rays(plan, index, row)
            elif row is not None:
                self._latest[ping] = row, []
                purse = self._purses[self._is_telling[row]]
                purse.credit += purse.share
                if purse.credit > 0:
                    before = len(self._answers)
                    most = min(max(int(purse.share / 2), _FEWEST_ASKED), _MOST_ASKED)
                    self._explain(plan, index, row, most)
                    purse.credit -= max(len(self._answers) - before, 1)
                self._share_savings()

    def _share_savings(self) -> None:
        others, telling = self._purses
        spare = max(telling.credit - 2 * _MOST_ASKED, 0)
        telling.credit, others.credit = telling.credit - spare, others.credit + spare

    def _note_rays(self, plan: Planned, index: int, row: int | None) -> None:
        """Under a ray budget, a pulse gets to some listeners in later tables."""
        ping = int(plan.pulses.id[index])
        first, waiting = self._latest[ping]
        if row is not None:
            self._sequels.append((row, first))
        if waiting:
            self._ask(Inquest(plan, index, self._scene), first, waiting)
            self._latest[ping] = first, self._waiting(first, waiting)

    def _explain(self, plan: Planned, index: int, row: int, most: int) -> None:
        inquest, entities = Inquest(plan, index, self._scene), plan.scene.entities
        pulse = plan.pulses.take(np.array([index], np.int64))
        [audience] = audiences_of(self._scene, pulse)
        everyone = _nearest_first(plan, index)
        could = audience.reachable[everyone]
        if plan.sent_to is None and not audience.targets:
            could = np.isin(everyone, audience.heads)
        got = np.isin(everyone, plan.rows.listener[plan.rows.pulse == index])
        ids = entities.listeners.id[everyone]
        asked = ids[got][:most].tolist() + ids[could & ~got][:most].tolist()
        self._ask(inquest, row, asked)
        self._latest[int(pulse.id[0])] = row, self._waiting(row, asked)
        self._note_ways(plan, index, row, most)

        # Why someone never takes a kind of ping holds for each pulse of that kind.
        kind = [pulse.read(name).item() for name in ("type", "category", "source")]
        versions = [getattr(entities, name).version for name in _WHO_LISTENS]
        key = (*kind, entities.anchors.holds(pulse.read("source")).item(), plan.sent_to, *versions)
        if key not in self._groups:
            group = self._groups[key] = -1 - len(self._groups)
            self._ask(inquest, group, ids[~could][:_MOST_BYSTANDERS].tolist())
        self._explained.append((row, self._groups[key], int(could.sum()) - len(asked)))

    def _ask(self, inquest: Inquest, group: int, listeners: list[int]) -> None:
        for listener in listeners:
            if answer := inquest.explain(listener):
                self._answers[group, listener] = answer

    def _waiting(self, row: int, listeners: list[int]) -> list[int]:
        answers = ((each, self._answers.get((row, each))) for each in listeners)
        return [each for each, answer in answers if answer and answer.reason == "ray_budget"]

    def _note_ways(self, plan: Planned, index: int, row: int, most: int) -> None:
        if plan.rows.has("origin") and plan.pulses.read("goes_round")[index]:
            state = State()
            state.last_bent = self._scene, plan.pulses, plan.rows
            for listener, way in ways_of(state, AskWays(int(plan.pulses.id[index]), most)).items():
                if len(way) > 2 and np.isfinite(way).all():
                    key = row, int(plan.scene.entities.listeners.id[listener])
                    self._ways[key] = way[1:-1].astype(np.float64).round(2)


def _nearest_first(plan: Planned, index: int) -> Ints:
    """The indices of all listeners."""
    anchors, listeners = plan.scene.entities.anchors, plan.scene.entities.listeners
    indices = listeners.indices_by_age()
    own = listeners.read("anchor")[indices] & INDEX_MASK
    offsets = anchors.read("position")[own].astype(np.float64) - plan.pulses.read("position")[index]
    is_foreign = anchors.read("space")[own] != plan.pulses.read("space")[index]
    nearest: Ints = indices[np.lexsort(((offsets * offsets).sum(axis=1), is_foreign))]
    return nearest


def _are_telling(timeline: Timeline, rows: dict[tuple[int, int], int]) -> list[bool]:
    """For each pulse: whether it is a ping's first, or next to a change in who gets it."""
    hearers: dict[int, set[int]] = {}
    for each in timeline.deliveries.to_rows("ping", "table", "listener"):
        hearers.setdefault(rows[each["ping"], each["table"]], set()).add(each["listener"])
    found, latest = [False] * timeline.pulses.size, dict[int, int]()
    for (ping, _), row in rows.items():
        before = latest.get(ping, row)
        if before == row or hearers.get(before) != hearers.get(row):
            found[before] = found[row] = True
        latest[ping] = row
    return found
