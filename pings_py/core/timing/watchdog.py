"""Notices games that emit faster than they deliver, and warns once."""

from dataclasses import dataclass, field

import numpy as np

from ...protocol.columns import Ints, as_int64s
from ...protocol.commands import Emit, Refuse
from ...protocol.ids import INDEX_MASK
from ..tables.entities import Types
from ..tables.pings import Pings
from .hub import Hub

# Pings emitted by responders to pings emitted by responders, this many times over, are a loop.
_ENDLESS_ECHO = 256
# At the limit of live pings, a few times over is proof enough.
_SUSPECT_ECHO = 4
STEPS_A_LOOK = 60
_GROWING_LOOKS = 3
_SMALLEST_BACKLOG = 100
_MOST_NAMES = 5
_LONGEST_TRAIL = 64
_LOOP = (
    "Responders keep emitting {} in answer to each other, with no end in sight. "
    "Give one of them a condition or a delay."
)


def _loop_in(trail: list[int]) -> list[int]:
    """The types on the way round, from the trail's older half to its newer.

    What only led into a loop is in the older half alone, and what only answers it in the newer.
    """
    half = len(trail) // 2
    recurring = set(trail[:half]) & set(trail[half:])
    places = [place for place, type_id in enumerate(trail) if type_id in recurring]
    return trail[places[0] : places[-1] + 1] if places else []


@dataclass(slots=True)
class Watchdog:
    steps: int = 0
    trails: dict[int, list[int]] = field(default_factory=dict)
    """By the id of a ping that a responder emitted: the types of its last causes, then its own."""
    latest_trails: dict[int, list[int]] = field(default_factory=dict)
    """By type: the trail of the deepest echo in the last step that admitted one."""
    backlogs: dict[str, list[int]] = field(default_factory=dict)
    """Each category's depth at the last looks, for as long as it has grown."""
    warned_types: list[int] = field(default_factory=list)

    def follow_echoes(self, types: Types, pings: Pings, admitted: Ints) -> list[str]:
        """Of a step's new pings, those that responders emitted may close a loop."""
        warnings = []
        if pings.has("echo") and len(echoing := admitted[pings.echo[admitted] > 0]):
            for type_id, (echo, trail) in self.extend_trails(pings.take(echoing)).items():
                self.latest_trails[type_id] = trail
                if echo >= _ENDLESS_ECHO:
                    warnings += self._warn(types, _loop_in(trail), _LOOP)
        if len(self.trails) > 2 * pings.size:
            self._forget_ended_trails(pings)
        return warnings

    def look(self, types: Types, pings: Pings, hub: Hub) -> list[str]:
        """Called once in `STEPS_A_LOOK` steps."""
        if self.trails:
            self._forget_ended_trails(pings)
        warnings = self._look_at_backlogs(types, pings, hub)
        warned = self.warned_types
        if warned and not np.isin(pings.type[pings.used_indices()], warned).any():
            warned.clear()  # The trouble has passed.
        return warnings

    def refused(self, types: Types, refusals: Refuse) -> list[str]:
        """A refusal outside a responder is the host's to report, to the caller."""
        for type_id in np.unique(refusals.type[refusals.echo >= _SUSPECT_ECHO]).tolist():
            if loop := self._loop_behind(type_id):
                return self._warn(types, loop, _LOOP)
        return self._warn(
            types,
            refusals.type[refusals.echo > 0].tolist(),
            "Responders' emits of {} were refused, because the limit of live pings is reached.",
        )

    def extend_trails(self, pings: Emit) -> dict[int, tuple[int, list[int]]]:
        """Returns each type's deepest echo among these pings, with its trail."""
        deepest: dict[int, tuple[int, list[int]]] = {}
        # A runaway has many pings and few trails, so they share them.
        shared: dict[tuple[int, ...], list[int]] = {}
        columns = (pings.read(name).tolist() for name in ("id", "type", "cause", "echo"))
        for ping_id, type_id, cause, echo in zip(*columns, strict=True):
            before = self.trails.get(cause, []) if echo > 1 else []
            trail = [*before[1 - _LONGEST_TRAIL :], type_id]
            trail = self.trails[ping_id] = shared.setdefault(tuple(trail), trail)
            if type_id not in deepest or echo > deepest[type_id][0]:
                deepest[type_id] = echo, trail
        return deepest

    def _loop_behind(self, refused_type: int) -> list[int]:
        """The loop that its last ping came from, or else one that the refused ping would close."""
        if loop := _loop_in(self.latest_trails.get(refused_type, [])):
            return loop
        trails = [[*trail, refused_type] for trail in self.latest_trails.values()]
        loops = (_loop_in(trail) for trail in trails if len(trail) >= _SUSPECT_ECHO)
        return next((loop for loop in loops if refused_type in loop), [])

    def _look_at_backlogs(self, types: Types, pings: Pings, hub: Hub) -> list[str]:
        warnings = []
        earlier, self.backlogs = self.backlogs, {}
        for category, queue in sorted(hub.queues.items()):
            depth, before = len(queue.waiting), earlier.get(category, [])[-_GROWING_LOOKS:]
            self.backlogs[category] = [*before, depth] if before and depth > before[-1] else [depth]
            if len(self.backlogs[category]) > _GROWING_LOOKS and depth >= _SMALLEST_BACKLOG:
                indices = np.fromiter(queue.waiting, np.int64) & INDEX_MASK
                ids, counts = [
                    as_int64s(each) for each in np.unique(pings.type[indices], return_counts=True)
                ]
                name = category.replace("{", "{{").replace("}", "}}")
                warnings += self._warn(
                    types,
                    ids[(-counts).argsort(kind="stable")].tolist(),
                    f'The backlog of category "{name}" keeps growing: {depth} pulses wait, '
                    "of {}. Raise the budget, emit less, or let those pings merge.",
                )
        return warnings

    def _forget_ended_trails(self, pings: Pings) -> None:
        ids = np.array(list(self.trails), np.int64)
        self.trails = {each: self.trails[each] for each in ids[pings.holds(ids)].tolist()}

    def _warn(self, types: Types, type_ids: list[int], message: str) -> list[str]:
        """One trouble shows in several ways, so a type is warned of once, whichever comes first."""
        type_ids = list(dict.fromkeys(type_ids))
        if not type_ids or not set(type_ids).isdisjoint(self.warned_types):
            return []
        self.warned_types += type_ids
        return [message.format(", ".join(map(types.name_of, type_ids[:_MOST_NAMES])))]
