"""Notices games that emit faster than they deliver, and warns once."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from .columns import Ints
from .commands import Refuse
from .hub import Hub
from .ids import NO_ID
from .pings import Pings
from .roster import Types

# Pings emitted by responders to pings emitted by responders, this many times over, are a loop.
_ENDLESS_ECHO = 256
# At the limit of live pings, a few times over is proof enough.
_SUSPECT_ECHO = 4
_STEPS_A_LOOK = 60
_GROWING_LOOKS = 3
_SMALLEST_BACKLOG = 100
_MOST_NAMES = 5


@dataclass(slots=True)
class Watchdog:
    steps: int = 0
    echoes: dict[int, int] = field(default_factory=dict)
    """The deepest echo of each type since the echoes last died down."""
    backlogs: dict[str, list[int]] = field(default_factory=dict)
    """Each category's depth at the last looks, for as long as it has grown."""
    warned_types: list[int] = field(default_factory=list)

    def watch(self, types: Types, pings: Pings, hub: Hub, admitted: Ints) -> list[str]:
        warnings = []
        if pings.has("echo") and len(echoing := admitted[pings.echo[admitted] > 0]):
            for type_id in np.unique(pings.type[echoing]).tolist():
                deepest = int(pings.echo[echoing[pings.type[echoing] == type_id]].max())
                self.echoes[type_id] = max(deepest, self.echoes.get(type_id, 0))
            if pings.echo[echoing].max() >= _ENDLESS_ECHO:
                warnings += self._warn_of_loop(types)
        self.steps += 1
        if self.steps % _STEPS_A_LOOK == 0:
            warnings += self._look_at_backlogs(types, pings, hub)
            self._forget_what_has_passed(pings)
        return warnings

    def refused(self, types: Types, refusals: Refuse) -> list[str]:
        """A refusal outside a responder is the host's to report, to the caller."""
        deepest = refusals.echo.max(initial=0)
        if deepest >= _SUSPECT_ECHO and self.echoes:
            return self._warn_of_loop(types)
        return self._warn(
            types,
            refusals.type[refusals.echo > 0].tolist(),
            "Responders' emits of {} were refused, because the limit of live pings is reached.",
        )

    def _warn_of_loop(self, types: Types) -> list[str]:
        deepest = max(self.echoes.values())
        return self._warn(
            types,
            [type_id for type_id, echo in self.echoes.items() if 2 * echo >= deepest],
            "Responders keep emitting {} in answer to each other, with no end in sight. "
            "Give one of them a condition or a delay.",
        )

    def _look_at_backlogs(self, types: Types, pings: Pings, hub: Hub) -> list[str]:
        warnings = []
        earlier, self.backlogs = self.backlogs, {}
        for category, depth in sorted(hub.depths().items()):
            depths = earlier.get(category, [])
            depths = (
                [*depths[-_GROWING_LOOKS:], depth] if depths and depth > depths[-1] else [depth]
            )
            self.backlogs[category] = depths
            if len(depths) > _GROWING_LOOKS and depth >= _SMALLEST_BACKLOG:
                ids, counts = np.unique(pings.type[hub.waiting_in(category)], return_counts=True)
                name = category.replace("{", "{{").replace("}", "}}")
                warnings += self._warn(
                    types,
                    ids[(-counts).argsort(kind="stable")].tolist(),
                    f'The backlog of category "{name}" keeps growing: {depth} pulses wait, '
                    "of {}. Raise the budget, emit less, or let those pings merge.",
                )
        return warnings

    def _forget_what_has_passed(self, pings: Pings) -> None:
        if self.echoes or self.warned_types:
            live = pings.id != NO_ID
            echoing = set(np.unique(pings.type[live & (pings.read("echo") > 0)]).tolist())
            if echoing.isdisjoint(self.echoes):
                self.echoes.clear()
            if not np.isin(pings.type[live], self.warned_types).any():
                self.warned_types.clear()

    def _warn(self, types: Types, type_ids: list[int], message: str) -> list[str]:
        """One trouble shows in several ways, so a type is warned of once, whichever comes first."""
        type_ids = list(dict.fromkeys(type_ids))
        if not type_ids or not set(type_ids).isdisjoint(self.warned_types):
            return []
        self.warned_types += type_ids
        return [message.format(", ".join(map(types.name_of, type_ids[:_MOST_NAMES])))]
