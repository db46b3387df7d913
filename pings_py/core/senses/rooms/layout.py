"""Sound that goes round corners: the loudest way through the portals between rooms."""

import numpy as np

from ....protocol.columns import Bools, as_int64s, indices_where
from ....protocol.replies import Explanation
from ....protocol.typed import Int, native
from ...tables.entities import Portals, Rooms
from ...tables.pairs import Pairs, Pulses, origins
from ...tables.scene import Scene
from ..falloff import InRange
from ..gate import Case
from .doors import Doors
from .loudest_ways import loudest_ways
from .shortest_ways import shortest_ways
from .voices import Voice, take_ways, voices_of
from .ways import shortest_length
from .zones import Zones


@native
class Layout:
    """What follows from the rooms and portals. It serves one scene and its frozen copies."""

    zones: Zones
    doors: Doors
    _rooms_seen: Int
    _portals_seen: Int

    def __init__(self) -> None:
        self.zones, self.doors = Zones(), Doors()
        self._rooms_seen = self._portals_seen = -1

    @native
    def voices(self, scene: Scene, pulses: Pulses, pairs: Pairs) -> list[Voice]:
        self.catch_up(scene.entities.rooms, scene.entities.portals)
        if not self.zones.ids:
            return []
        return voices_of(self.zones, not scene.has_old_room_rules, scene.entities, pulses, pairs)

    @native
    def catch_up(self, rooms: Rooms, portals: Portals) -> None:
        """Read the rows in which these tables differ from the last."""
        if self._rooms_seen == rooms.version and self._portals_seen == portals.version:
            return
        changed = portals.changed_since(self._portals_seen)
        if self._rooms_seen != rooms.version and (
            come_or_gone := self.zones.update(rooms, rooms.changed_since(self._rooms_seen))
        ):
            for side in (portals.read("room_a"), portals.read("room_b")):
                naming = as_int64s(np.isin(side, come_or_gone, kind="sort").nonzero()[0])
                changed = np.union1d(changed, naming)
        self.doors.update(portals, rooms, changed)
        self._rooms_seen, self._portals_seen = rooms.version, portals.version


class ThroughPortals(InRange):
    """Also makes the distance the way round, and adds the portals' losses and the origin."""

    reason, fields = "rooms", ("through_portals",)

    def passes(self, scene: Scene, pulses: Pulses, pairs: Pairs) -> Bools | None:
        if not len(indices_where(pulses.through_portals)):
            return None
        layout: Layout = scene.kept(Layout)
        if not (voices := layout.voices(scene, pulses, pairs)):
            return None
        for voice in voices:
            if scene.has_old_room_rules:
                shortest_ways(layout.doors, voice)
            else:
                loudest_ways(layout.doors, voice)
        pairs.origin = origins(pulses, pairs)
        return take_ways(pairs, voices)

    def explain(self, case: Case, pairs: Pairs) -> Explanation:
        layout = case.scene.kept(Layout)
        [voice] = layout.voices(case.scene, case.pulse, pairs)
        [hearer] = voice.hearers
        if not layout.doors.are_joined(voice.zone, hearer.zone):
            return self.stopped(f"No open way led from {case.what} to the room of {case.who}.")
        length = shortest_length(layout.doors, voice, hearer)
        pairs.distance_squared[0] = length * length
        too_far = super().explain(case, pairs)
        return self.stopped(f"By way of the portals, {too_far}", too_far.margin)
