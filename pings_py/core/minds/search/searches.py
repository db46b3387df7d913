"""All the searches that are under way, and the looks that they have yet to count."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from ....protocol.clock import FOREVER
from ....protocol.columns import Ints
from ....protocol.replies import Locate
from ....protocol.saved import SavedLooks, SavedSearches
from ....protocol.typed import Bool, Int, native
from ...tables.scene import Scene
from ..beliefs import Beliefs
from ..trace import Trace
from .looks import MEMORY, TICK, locate, lookouts_of, looks_of
from .search import Search

_FOREVER: Int = FOREVER


@dataclass(slots=True)
class HeldSearches:
    """All of it, as a snapshot holds it."""

    searches: SavedSearches = field(default_factory=SavedSearches)
    looks: SavedLooks = field(default_factory=SavedLooks)
    next_look: int = 0


@native
class Searches:
    by_id: dict[int, Search]
    """Each lasts while a trace names it."""
    _scene: Scene
    _beliefs: Beliefs
    _looks: list[SavedLooks]
    """Oldest first. None is empty."""
    _next_look: Int
    _lookouts: Ints | None

    def __init__(self, scene: Scene, beliefs: Beliefs) -> None:
        self._scene, self._beliefs = scene, beliefs
        self.by_id, self._looks, self._next_look, self._lookouts = {}, [], 0, None

    @property
    def held(self) -> HeldSearches:
        searches = SavedSearches.from_rows(each.row() for each in self.by_id.values())
        return HeldSearches(searches, self.looks_since(-FOREVER), self._next_look)

    @held.setter
    def held(self, held: HeldSearches) -> None:
        self.by_id = {row["id"]: Search(row) for row in held.searches.to_rows()}
        self._looks, self._next_look = [held.looks] if held.looks.size else [], held.next_look

    def load(self, searches: SavedSearches, looks: SavedLooks, now: int) -> None:
        latest = int(looks.time.max()) if looks.size else now
        self.held = HeldSearches(searches, looks, _next_tick(min(latest, now)))

    def begin(self, lead: Trace, speed: float, radius: float) -> Search:
        # As a save would round them.
        start, velocity = np.array(
            [(lead.x, lead.y, lead.z), (lead.speed_x, lead.speed_y, lead.speed_z)], np.float32
        ).tolist()
        self._drop_unnamed()
        own_id = max(self.by_id, default=0) + 1
        news = {"since": lead.moved_at, "start": start, "velocity": velocity}
        settings = {"speed": speed, "radius": radius}
        self.by_id[own_id] = Search({"id": own_id, "ticks": 0, "places": (), **news, **settings})
        return self.by_id[own_id]

    def looks_since(self, time: int) -> SavedLooks:
        """It may have some from before."""
        parts = [each for each in self._looks if each.time.max() >= time]
        return SavedLooks.join(parts) if parts else SavedLooks()

    @native
    def idle_until(self) -> Int:
        return self._next_look if self.by_id else _FOREVER

    @native
    def with_lookouts(self, question: Locate | None, now: Int, has_pulses: Bool) -> Locate | None:
        """A step's question, with the poses for `note_looks` if those are due.

        Until a search begins they only ride along with pulses, so that an idle step stays idle.
        """
        self._lookouts = None
        if now < self._next_look or not (has_pulses or self.by_id):
            return question
        self._next_look = _next_tick(now)
        if self.by_id:
            self._drop_unnamed()
        if not has_map(self._scene):
            return question
        minds, needed_from = {}, now
        trace: Trace
        for trace in self._beliefs.traces.values():
            if not len(trace.watched):
                minds[trace.mind.id], needed_from = True, min(needed_from, trace.moved_at)
        self._drop_looks_before(max(needed_from, now - MEMORY))
        if not minds:
            return question
        self._lookouts = lookouts_of(self._scene, list(minds))
        return locate(self._scene, self._lookouts, question)

    @native
    def note_looks(self, now: Int) -> None:
        if (
            self._lookouts is not None
            and (looks := looks_of(self._scene, self._lookouts, now)).size
        ):
            self._looks.append(looks)

    @native
    def _drop_looks_before(self, time: Int) -> None:
        while self._looks and self._looks[0].time[0] < time:
            oldest = self._looks.pop(0)
            if oldest.time[oldest.size - 1] >= time:
                self._looks.insert(0, oldest.keep(oldest.time >= time))

    @native
    def _drop_unnamed(self) -> None:
        named = {}
        trace: Trace
        for trace in self._beliefs.traces.values():
            if trace.search in self.by_id:
                named[trace.search] = self.by_id[trace.search]
            else:
                trace.search = 0
        self.by_id = named


@native
def has_map(scene: Scene) -> Bool:
    tiles, meshes = scene.entities.tiles, scene.entities.meshes
    return (tiles.has("frame") and tiles.used_count() > 0) or (
        meshes.has("polygons") and meshes.used_count() > 0
    )


def _next_tick(now: int) -> int:
    return (now // TICK + 1) * TICK
