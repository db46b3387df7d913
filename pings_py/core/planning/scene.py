"""All that the gates may look at, apart from the pulses themselves."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from ..senses.rays import Rays
from ..senses.rooms.layout import Layout
from ..senses.teams import Teams
from ..tables.entities import Entities
from ..tables.pair_set import PairSet
from .subscriptions import Subscriptions

if TYPE_CHECKING:
    from .audience import Audience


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
    audiences: dict[tuple[int, str], Audience] = field(default_factory=dict)
    _subscriptions: dict[int, Subscriptions] = field(default_factory=dict)
    layout: Layout = field(default_factory=Layout)
    teams: Teams = field(default_factory=Teams)

    def subscriptions(self, type_id: int) -> Subscriptions:
        if type_id not in self._subscriptions:
            self._subscriptions[type_id] = Subscriptions(self.entities, type_id)
        return self._subscriptions[type_id]

    def entities_changed(self) -> None:
        self.audiences.clear()
        self._subscriptions.clear()
