"""From what a level file holds to a world with its patrols."""

from collections.abc import Iterator, Mapping

from ..api.anchor import anchor_entry
from ..api.ping import Ping
from ..api.tables.anchors import AnchorEntry
from ..api.world import World, host_of
from ..formats.levels.content import LevelContent
from ..protocol.ids import INDEX_MASK, NO_ID
from ..protocol.lights import PutLights
from .patrols import patrols_of
from .poses import Walk
from .worlds.building import Lasting, world_of
from .worlds.ping_types import make_ping


def world_in(content: LevelContent, classes: Mapping[str, type[Ping]]) -> World:
    types = {each.id: classes[key] for key, each in content.ping_types.items()}
    pings = zip(content.endless_pings.to_rows(), content.own_of_endless_pings, strict=True)
    lasting = [
        Lasting(make_ping(types[row["type"]], row, own), row["source"], row["placed"])
        for row, own in pings
        if not (row["placed"] and row["space"])
    ]
    nodes = {row["path"]: row for row in content.nodes.to_rows()}
    keys = anchor_paths(content)
    world = world_of(content.snapshot, types, lasting, None, keys, bearers={})
    host = host_of(world)
    anchors = {each.key: each for each in host.entries(AnchorEntry.put) if each.id in keys}
    for path, patrol in content.patrols.items():
        origin = nodes[path]["position"]
        if path not in anchors:  # Such as a searchlight, which has only a lamp.
            above = next((anchors[x].owner for x in lineage(path) if x in anchors), None)
            made = world.add_anchor(origin, above, name=path.rpartition("/")[2], key=path)
            anchors[path] = anchor_entry(made)
        patrols_of(world).add(anchors[path], Walk(patrol, origin))
    for light_id, path in content.paths_of_rows.get("lights", {}).items():
        light = host.registries[PutLights].named_by(light_id & INDEX_MASK)
        if bearer := next((anchors[x] for x in lineage(path) if x in anchors), None):
            bearer.attachments[light] = None
    return world


def anchor_paths(content: LevelContent) -> dict[int, str]:
    nodes = content.nodes.keep(content.nodes.anchor != NO_ID)
    return dict(zip(nodes.anchor.tolist(), nodes.path, strict=True))


def lineage(path: str) -> Iterator[str]:
    """A node's path, then those of the nodes above it. The scene's root is last."""
    while path not in ("", "."):
        yield path
        path = path.rpartition("/")[0]
    yield "."
