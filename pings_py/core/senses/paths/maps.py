"""The one list of the kinds of map, and the questions that go to all of them."""

import functools
from typing import Protocol

from ....protocol.typed import native
from ...tables.scene import Scene
from .area import Area, Spread
from .rooms import RoomMaps
from .ways import Ways


class OpenSpace(Protocol):
    """All the maps of one kind. It is kept in `Scene.lasting`, so it also serves past scenes."""

    def catch_up(self, scene: Scene) -> bool:
        """Comes before the others. Returns whether this scene has any map of the kind."""

    def spare_rays(self, ways: Ways) -> None:
        """Before the rays are cast: set `needs_no_ray` where that is quick to tell."""

    def find_ways(self, ways: Ways) -> None:
        """After them. The straight way has been offered, with what its ray let pass."""

    def area(self, spread: Spread) -> Area | None:
        """None if the start is on none of its maps."""


@functools.cache
def _kinds(has_tiles: bool, has_meshes: bool) -> list[type[OpenSpace]]:
    """Each is imported on first use. Rooms come last, since they defer to the others."""
    kinds: list[type[OpenSpace]] = []
    if has_tiles:
        from .tiles.maps import TileMaps

        kinds.append(TileMaps)
    if has_meshes:
        from .meshes.maps import MeshMaps

        kinds.append(MeshMaps)
    return [*kinds, RoomMaps]


@native
def maps_of(scene: Scene) -> list[OpenSpace]:
    """The kinds in use, ready to be asked."""
    kinds = _kinds(scene.entities.tiles.has("frame"), scene.entities.meshes.has("polygons"))
    return [maps for kind in kinds if (maps := scene.kept(kind)).catch_up(scene)]


def area_of(scene: Scene, spread: Spread) -> Area | None:
    return next(filter(None, (maps.area(spread) for maps in maps_of(scene))), None)
