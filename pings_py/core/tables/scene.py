"""All that the gates may look at, apart from the pulses themselves."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any, TypeVar

from ...protocol.typed import Bool, Int, native
from .entities import Entities
from .pair_set import PairSet
from .rays import Rays

_Made = TypeVar("_Made")


@native
class Scene:
    entities: Entities
    acknowledged: PairSet
    """Pings with the responders that are done with them."""
    closed: PairSet
    """Pings with the listeners whose chain consumed them."""
    served: PairSet
    """Pings that wait for rays, with the listeners that have had their latest pulse."""
    rays: Rays | None
    """The rays cast for this plan. With none, walls are taken not to be there."""
    seed: int
    layer_names: Sequence[str]
    dice_offsets: tuple[int, int]
    """Added to the serial numbers of pings and responders, so a loaded game's rolls go on alike."""
    has_old_room_rules: Bool
    """Those of 0.1.0, for its recordings: the shortest way wins, and a room ends at its faces."""
    places_version: Int
    """Changes whenever an anchor moves."""
    cache: dict[Hashable, Any]
    """What follows from who listens to what. It is emptied when that changes."""
    lasting: dict[type, Any]
    """What follows the changes of journaled tables by itself, and so is never dropped."""

    def __init__(self, entities: Entities) -> None:
        self.entities, self.rays, self.cache, self.lasting = entities, None, {}, {}
        self.acknowledged, self.closed, self.served = PairSet(), PairSet(), PairSet()
        self.seed, self.dice_offsets, self.layer_names = 0, (0, 0), ()
        self.has_old_room_rules, self.places_version = False, 0

    @native
    def copy(self) -> "Scene":
        """It shares every part with this one."""
        other: Scene = Scene.__new__(Scene)
        other.entities, other.rays = self.entities, self.rays
        other.cache, other.lasting = self.cache, self.lasting
        other.acknowledged, other.closed, other.served = self.acknowledged, self.closed, self.served
        other.seed, other.dice_offsets = self.seed, self.dice_offsets
        other.has_old_room_rules, other.layer_names = self.has_old_room_rules, self.layer_names
        other.places_version = self.places_version
        return other

    def cached(self, make: Callable[..., _Made], *arguments: Hashable) -> _Made:
        """`make(entities, *arguments)`, from `cache`."""
        if (key := (make, *arguments)) not in self.cache:
            self.cache[key] = make(self.entities, *arguments)
        made: _Made = self.cache[key]
        return made

    @native
    def kept(self, kind: type[_Made]) -> _Made:
        """The one `kind()`, from `lasting`."""
        made: _Made | None = self.lasting.get(kind)
        if made is None:
            made = self.lasting[kind] = kind()
        return made

    @native
    def with_rays(self, rays: Rays | None) -> "Scene":
        other: Scene = self.copy()
        other.rays = rays
        return other

    def uncached(self) -> "Scene":
        """A scene of history to work on, so that history isn't left holding what that builds."""
        other: Scene = self.copy()
        other.cache = {}
        return other
