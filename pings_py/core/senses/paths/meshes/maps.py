"""Navigation meshes, as a kind of map."""

from .....protocol.enums import RaySense
from .....protocol.typed import Bool, Int, native
from ....tables.scene import Scene
from ...meshes.footing import Footing, Stand, stand_at
from ...meshes.ground import Ground
from ...meshes.grounds import Grounds
from ...meshes.sightline import is_in_line
from ..area import Area, Spread
from ..ways import Route, Ways
from .footholds import Key
from .places import area_on
from .search import End, Search

_PLAIN = int(RaySense.PLAIN)


@native
class MeshMaps:
    _scene: Scene
    _grounds: Grounds
    _places: Grounds
    """The same meshes, cut finer."""
    _open_to: dict[Key, list[float]]
    _search: Search

    def __init__(self) -> None:
        self._places, self._open_to, self._search = Grounds(), {}, Search()
        self._places.is_fine = True

    @native
    def catch_up(self, scene: Scene) -> Bool:
        self._scene, self._grounds = scene, scene.kept(Grounds)
        footholds = None if scene.rays is None else scene.rays.volleys.get(_PLAIN)
        self._open_to = {} if footholds is None else footholds[0].open_to
        return self._grounds.catch_up(scene)

    @native
    def spare_rays(self, ways: Ways) -> None:
        ground: Ground | None = self._grounds.by_space.get(ways.space)
        if ground is None:
            return
        sound: Stand = stand_at(ground, ways.x, ways.y, ways.z)
        if sound.is_in_doubt or not sound.footings:
            return
        for ear in range(ways.count):
            at: Int = 3 * ear
            stand: Stand = stand_at(ground, ways.ear[at], ways.ear[at + 1], ways.ear[at + 2])
            if stand.footings and not stand.is_in_doubt:
                is_open: Bool = is_in_line(ground, sound.footings[0], stand.footings[0], True)
                ways.needs_no_ray[ear] = ways.needs_no_ray[ear] or is_open

    @native
    def find_ways(self, ways: Ways) -> None:
        ground: Ground | None = self._grounds.by_space.get(ways.space)
        if ground is None or not (sounds := self._ends(ground, ways, -1, ways.x, ways.y, ways.z)):
            return
        ears = []
        sound: End = sounds[0]
        end: End
        for ear in range(ways.count):
            at: Int = 3 * ear
            x, y, z = ways.ear[at], ways.ear[at + 1], ways.ear[at + 2]
            for end in self._ends(ground, ways, ear, x, y, z):
                ways.is_mapped[ear] = True
                is_clear: Bool = sound.share * end.share == 1
                if is_clear and is_in_line(ground, sound.footing, end.footing, True):
                    _offer_straight(ways, ear)
                else:
                    ears.append(end)
        if ears:
            self._search.run(ground, ways, sounds, ears)

    def area(self, spread: Spread) -> Area | None:
        self._places.catch_up(self._scene)
        ground = self._places.by_space.get(spread.space)
        return area_on(ground, spread) if ground else None

    @native
    def _ends(
        self, ground: Ground, ways: Ways, ear: Int, x: float, y: float, z: float
    ) -> list[End]:
        """A point, on the footings that rays have found the most open, or the likely ones."""
        stand: Stand = stand_at(ground, x, y, z)
        shares = (
            self._open_to.get((ways.space, ways.wall_mask, x, y, z)) if stand.is_in_doubt else None
        )
        if ground.is_2d:
            y, z = z, y
        ends = []
        footing: Footing
        if shares is None:
            for footing in stand.likely:
                ends.append(End(ear, footing, x, y, z, 1.0))  # noqa: PERF401
        elif (most := max(shares)) > 0:
            for footing, share in zip(stand.footings, shares, strict=True):
                if share == most:
                    ends.append(End(ear, footing, x, y, z, share))
        return ends


@native
def _offer_straight(ways: Ways, ear: Int) -> None:
    if ways.offer(ear, ways.straight(ear), 1.0, ways.x, ways.y, ways.z) and ways.routes is not None:
        ways.routes[ear] = Route([], [])
