"""From what a level file holds to a world with its walls and patrols."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import partial

from ..api.ping import Ping
from ..api.world import World, host_of
from ..core.tables.entities import Listeners
from ..core.tables.minds import Minds
from ..formats.levels.content import LevelContent
from ..protocol.commands import PutAnchors
from ..protocol.ids import NO_ID
from ..protocol.meshes import PutDoors
from .patrols import patrols_of
from .poses import Walk
from .walls import LevelWalls
from .walls.faces import embree
from .worlds.building import Lasting, world_of
from .worlds.doors import Doorway
from .worlds.ping_types import make_ping


def world_in(content: LevelContent, classes: Mapping[str, type[Ping]]) -> World:
    types = {each.id: classes[key] for key, each in content.ping_types.items()}
    pings = zip(content.endless_pings.to_rows(), content.own_of_endless_pings, strict=True)
    lasting = [
        Lasting(make_ping(types[row["type"]], row, own), row["source"], row["placed"])
        for row, own in pings
        if not (row["placed"] and row["space"])
    ]
    paths = anchor_paths(content)
    ids = {path: anchor_id for anchor_id, path in paths.items()}
    lamps = content.paths_of_rows.get("lights", {})
    bearers = {light_id: ids.get(path, NO_ID) for light_id, path in lamps.items()}
    for table in (content.snapshot.entities.listeners, content.snapshot.entities.minds):
        _tell_apart(table, paths)
    if content.colliders.pieces.size:
        embree()  # A step would bury its error among those of responders.
    walls = LevelWalls(content.colliders)
    world = world_of(content.snapshot, types, lasting, walls, paths, bearers)
    host = host_of(world)
    patrols = patrols_of(world)
    for anchor in host.entries(PutAnchors):
        anchor.assign = partial(patrols.put, anchor)
        if patrol := content.patrols.get(paths.get(anchor.id, "")):
            patrols.add(anchor, Walk(patrol, anchor.position))
    boxes = defaultdict(list)
    for door in host.entries(PutDoors):
        boxes[content.paths_of_rows["doors"][door.id]].append(door.owner)
    for path, parts in boxes.items():
        parts[0].doorway = Doorway(parts, walls, path)
    return world


def anchor_paths(content: LevelContent) -> dict[int, str]:
    nodes = content.nodes.keep(content.nodes.anchor != NO_ID)
    return dict(zip(nodes.anchor.tolist(), nodes.path, strict=True))


def _tell_apart(table: Listeners | Minds, paths: Mapping[int, str]) -> None:
    """Rows that share a name, as the guards of instanced scenes may, go by their paths."""
    rows = table.used_indices()
    names, anchors = table.name[rows], table.anchor[rows].tolist()
    counts = Counter(names)
    table.name[rows] = [
        paths.get(anchor, name) if counts[name] > 1 else name
        for name, anchor in zip(names, anchors, strict=True)
    ]
