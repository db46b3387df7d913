"""Hand-drawn rooms and portals as a map of the open space."""

from ....protocol.typed import Bool, Int, native
from ...tables.scene import Scene
from ..rooms.doors import Door
from ..rooms.layout import Layout
from ..rooms.loudest_ways import loudest_ways
from ..rooms.voices import Hearer, Voice
from ..rooms.zones import outside_of
from .area import Area, Spread
from .ways import Loss, Route, Ways


@native
class RoomMaps:
    """Where another map knows of an ear, they only add the ways from one room to another."""

    _layout: Layout
    _is_alone: Bool

    def catch_up(self, scene: Scene) -> bool:
        entities = scene.entities
        if not entities.rooms.has("half_x"):
            return False
        self._layout = scene.kept(Layout)
        self._layout.catch_up(entities.rooms, entities.portals)
        self._is_alone = not (entities.tiles.used_count() or entities.meshes.used_count())
        return len(self._layout.zones.ids) > 0

    def spare_rays(self, ways: Ways) -> None:
        if self._is_alone and (zone := self._zone_of_sound(ways)) != outside_of(ways.space):
            for ear in range(ways.count):
                ways.needs_no_ray[ear] = self._zone_of(ways, ear) == zone

    def find_ways(self, ways: Ways) -> None:
        outside = outside_of(ways.space)
        # As in voices.py, the ears of endless reach are searched for apart from the others.
        voices: dict[bool, Voice] = {}
        zone = self._zone_of_sound(ways)
        for ear in range(ways.count):
            own = self._zone_of(ways, ear)
            if own == zone:
                if zone != outside and not ways.is_mapped[ear]:
                    _offer(ways, ear, ways.straight(ear), 1.0, None)
            elif not (ways.is_mapped[ear] and outside in (own, zone)):
                hearer: Hearer = Hearer(ear, ways.reach[ear])
                hearer.x, hearer.y = ways.ear[3 * ear], ways.ear[3 * ear + 1]
                hearer.z, hearer.zone = ways.ear[3 * ear + 2], own
                voice: Voice = voices.setdefault(hearer.reach == float("inf"), Voice(ways.falloff))
                voice.hearers.append(hearer)
                voice.reach = max(voice.reach, hearer.reach)
        for voice in voices.values():
            voice.x, voice.y, voice.z, voice.zone = ways.x, ways.y, ways.z, zone
            loudest_ways(self._layout.doors, voice)
            for hearer in voice.hearers:
                _offer(ways, hearer.row, hearer.length, hearer.transmission, hearer.door)

    def area(self, spread: Spread) -> Area | None:
        return None

    @native
    def _zone_of_sound(self, ways: Ways) -> Int:
        return self._layout.zones.at(ways.x, ways.y, ways.z, ways.space, True)

    @native
    def _zone_of(self, ways: Ways, ear: Int) -> Int:
        x, y, z = ways.ear[3 * ear], ways.ear[3 * ear + 1], ways.ear[3 * ear + 2]
        return self._layout.zones.at(x, y, z, ways.space, True)


@native
def _offer(ways: Ways, ear: Int, length: float, transmission: float, door: Door | None) -> None:
    last = (ways.x, ways.y, ways.z) if door is None else door.point()
    if ways.offer(ear, length, transmission, last[0], last[1], last[2]) and ways.routes is not None:
        losses = [Loss("portals, the last", last, transmission)] if transmission < 1 else []
        ways.routes[ear] = Route([] if door is None else [last], losses)
