"""All that the gates may look at, apart from the pulses themselves."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, fields, replace
from operator import attrgetter
from typing import Any, TypeVar, cast

from .entities import Entities
from .pair_set import PairSet
from .rays import Rays

_Made = TypeVar("_Made")


@dataclass(slots=True)
class Scene:
    entities: Entities = field(default_factory=Entities)
    acknowledged: PairSet = field(default_factory=PairSet)
    """Pings with the responders that are done with them."""
    closed: PairSet = field(default_factory=PairSet)
    """Pings with the listeners whose chain consumed them."""
    served: PairSet = field(default_factory=PairSet)
    """Pings that wait for rays, with the listeners that have had their latest pulse."""
    rays: Rays | None = None
    """The rays cast for this plan. With none, walls are taken not to be there."""
    seed: int = 0
    dice_offsets: tuple[int, int] = (0, 0)
    """Added to the serial numbers of pings and responders, so a loaded game's rolls go on alike."""
    has_old_room_rules: bool = False
    """Those of 0.1.0, for its recordings: the shortest way wins, and a room ends at its faces."""
    places_version: int = 0
    """Changes whenever an anchor moves."""
    cache: dict[Hashable, Any] = field(default_factory=dict)
    """What follows from who listens to what. It is emptied when that changes."""
    lasting: dict[type, Any] = field(default_factory=dict)
    """What follows the changes of journaled tables by itself, and so is never dropped."""

    def cached(self, make: Callable[..., _Made], *arguments: Hashable) -> _Made:
        """`make(entities, *arguments)`, from `cache`."""
        if (key := (make, *arguments)) not in self.cache:
            self.cache[key] = make(self.entities, *arguments)
        return cast("_Made", self.cache[key])

    def kept(self, kind: type[_Made]) -> _Made:
        """The one `kind()`, from `lasting`."""
        if kind not in self.lasting:
            self.lasting[kind] = kind()
        return cast("_Made", self.lasting[kind])

    def with_rays(self, rays: Rays) -> Scene:
        scene = Scene(*_FIELDS(self))  # Several times quicker than `replace`.
        scene.rays = rays
        return scene

    def uncached(self) -> Scene:
        """A scene of history to work on, so that history isn't left holding what that builds."""
        return replace(self, cache={})


_FIELDS = attrgetter(*(each.name for each in fields(Scene)))
