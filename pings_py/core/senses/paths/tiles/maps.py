"""Grids of tiles as a map of the open space."""

from .....protocol.tiles import OfKind
from .....protocol.typed import Bool, Int, native
from ....tables.scene import Scene
from ...meshes.doors import Doors
from ...tiles.grid import Grid
from ...tiles.level import Level
from ..area import Area, Spread
from ..ways import Ways
from .search import Search
from .spreading import cells_within

_WAY: Int = OfKind.WAY
_AT_MOST: Int = OfKind.AT_MOST


@native
class TileMaps:
    """They know of every ear of a sound that reaches any grid, since outside a grid is open."""

    _level: Level
    _search: Search
    _doors: Doors
    _axis: Int
    _reach: float
    _is_new: Bool

    def __init__(self) -> None:
        self._is_new = True

    def catch_up(self, scene: Scene) -> bool:
        tiles = scene.entities.tiles
        if not tiles.has("frame"):
            return False
        if self._is_new:
            self._level, self._doors, self._is_new = scene.kept(Level), scene.kept(Doors), False
            self._search = Search(self._level)
        self._doors.catch_up(scene)
        return self._level.catch_up(tiles)

    @native
    def spare_rays(self, ways: Ways) -> None:
        """The straight line is among the ways, so a ray helps only past a tile's small collider."""
        if not self._focus(ways):
            return
        has_partial_tiles: Bool = False
        grid: Grid
        for grid in self._level.walls:
            has_partial_tiles |= grid.has_partial_tiles
        for ear in range(ways.count):
            if not has_partial_tiles or (
                self._straight(ways, ear, _WAY) >= self._straight(ways, ear, _AT_MOST)
            ):
                ways.needs_no_ray[ear] = True

    @native
    def find_ways(self, ways: Ways) -> None:
        if self._focus(ways):
            level = self._level
            level.add_doors(self._doors, ways.space, ways.x, self._y_of(ways), self._reach)
            for ear in range(ways.count):
                ways.is_mapped[ear] = True
            self._search.run(ways, self._axis, self._reach)

    def area(self, spread: Spread) -> Area | None:
        level = self._level
        if not (axis := level.axis_in(spread.space)):
            return None
        x, y, reach = spread.start[0], spread.start[axis], spread.length
        if not level.focus(spread.space, x - reach, y - reach, x + reach, y + reach):
            return None
        level.add_doors(self._doors, spread.space, x, y, reach)
        return cells_within(level, axis, spread)

    @native
    def _focus(self, ways: Ways) -> Bool:
        self._axis = self._level.axis_in(ways.space)
        if not self._axis:
            return False
        x, y, reach = ways.x, self._y_of(ways), 0.0
        for ear in range(ways.count):
            reach = max(reach, ways.reach[ear])
        self._reach = reach
        return self._level.focus(ways.space, x - reach, y - reach, x + reach, y + reach)

    @native
    def _y_of(self, ways: Ways) -> float:
        return ways.y if self._axis == 1 else ways.z

    @native
    def _straight(self, ways: Ways, ear: Int, which: Int) -> float:
        x, y = ways.ear[3 * ear], ways.ear[3 * ear + self._axis]
        return self._level.ray_share(ways.x, self._y_of(ways), x, y, which, False, False)
