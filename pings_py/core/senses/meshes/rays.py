"""The edges of meshes, and doors, as walls to rays, where the host has none of its own."""

from ....protocol.columns import Floats
from ....protocol.replies import CastRays
from ....protocol.typed import Bool, Int, float32s, float64s, int64s, native
from ...tables.scene import Scene
from .cells import Cell
from .doors import Door, Doors
from .footing import Footing, Stand, stand_at
from .ground import Ground
from .grounds import Grounds
from .sightline import is_in_line


@native
def multiply_in_meshes(scene: Scene, rays: CastRays, transmissions: Floats) -> None:
    """There may be fewer transmissions than rays."""
    if not rays.size:
        return
    grounds: Grounds = scene.kept(Grounds)
    doors: Doors = scene.kept(Doors)
    has_edges: Bool = scene.entities.meshes.has("stops_rays") and grounds.catch_up(scene)
    has_doors: Bool = scene.entities.doors.has("stops_rays")
    doors.catch_up(scene)
    spaces = rays.peek("space")
    space, through = int64s(spaces), float64s(transmissions)
    start, end = float32s(rays.start), float32s(rays.end)
    door: Door
    for ray in range(len(through)):
        at: Int = 3 * ray
        x0, y0, z0, x1, y1, z1 = (
            start[at],
            start[at + 1],
            start[at + 2],
            end[at],
            end[at + 1],
            end[at + 2],
        )
        ground: Ground | None = grounds.by_space.get(space[ray]) if has_edges else None
        if ground is not None and through[ray] > 0:
            one, other = stand_at(ground, x0, y0, z0), stand_at(ground, x1, y1, z1)
            through[ray] *= not _is_walled_off(ground, one, other)
        if has_doors and through[ray] > 0:
            for door in doors.entered(space[ray], x0, y0, z0, x1, y1, z1):
                through[ray] *= door.transmission if door.stops_rays else 1.0


def doors_on(scene: Scene, ray: CastRays) -> list[tuple[float, str, float]]:
    """Those that one ray pays for here: how far along it each is, its name and its transmission."""
    doors: Doors = scene.kept(Doors)
    doors.catch_up(scene)
    (x0, y0, z0), (x1, y1, z1) = ray.start[0].tolist(), ray.end[0].tolist()
    return [
        (door.entry(x0, y0, z0, x1, y1, z1), door.name, door.transmission)
        for door in doors.entered(ray.read("space").item(), x0, y0, z0, x1, y1, z1)
        if door.stops_rays
    ]


@native
def _is_walled_off(ground: Ground, start: Stand, end: Stand) -> Bool:
    """The edge of a mesh is a wall to what is beyond it too. Between two such points is none."""
    if not (_is_walled(start) or _is_walled(end)):
        return False
    for one in start.likely:
        for other in end.likely:
            if is_in_line(ground, one, other, False):
                return False
    return True


@native
def _is_walled(stand: Stand) -> Bool:
    if not stand.likely:
        return False
    footing: Footing = stand.likely[0]
    cell: Cell = footing.cells[0]
    return cell.floor.stops_rays
