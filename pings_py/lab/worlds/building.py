"""The one way from an engine's rows to a `World`."""

import copy
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from ...api.ping import Ping
from ...api.sight import Sight
from ...api.stepping.walls import Occluder
from ...api.world import World, host_of, runner_of
from ...core.state.snapshot import Snapshot
from ...protocol import commands as c
from ...protocol.ids import NO_ID
from .anchors import add_anchors
from .responders import add_forwards, add_responders
from .rows import Rows
from .scenery import add_doors, add_lights, add_rooms, cells_of


class Lasting(NamedTuple):
    """A ping that never ends, such as a body's sight, a scent or a hum."""

    ping: Ping
    source: int
    """An anchor's id, or NO_ID."""
    placed: bool


def world_of(
    snapshot: Snapshot,
    types: Mapping[int, type[Ping]],
    lasting: Sequence[Lasting],
    occluder: Occluder | None,
    keys: Mapping[int, str | None],
    bearers: Mapping[int, int],
) -> World:
    """Its clock is at 0, its minds are calm, and its responders have their filters but no code.

    By id, `types` has the classes, `keys` what saves call each anchor, and `bearers` the anchor
    that each lamp goes with.
    """
    world = World(occluder=occluder)
    host, live = host_of(world), runner_of(world).live
    host.tell(replace(snapshot.settings, history=True))
    world.ambient_light = snapshot.ambient_light
    world.set_ray_budget(snapshot.ray_budget)
    world.set_budget(snapshot.budget)
    for name, category in snapshot.categories.items():
        world.set_budget(category.budget, name)
    for kind in types.values():
        host.type_id(kind)
    rows = Rows(snapshot, host)
    sights: dict[tuple[int, type[Ping]], Sight] = {
        (source, type(ping)): ping for ping, source, _ in lasting if isinstance(ping, Sight)
    }
    add_anchors(rows, live, types, sights, keys)
    add_responders(rows, types)
    add_forwards(rows, types)
    add_lights(rows, bearers)
    add_doors(rows)
    add_rooms(rows)
    _add_the_rest(rows)
    for ping, source, placed in lasting:
        if not isinstance(ping, Sight) or (source, type(ping)) in sights:
            live.emit(copy.copy(ping), rows.entry(c.PutAnchors, source), placed)
    live.flush()
    host.tell(cells_of(snapshot.entities.tiles))
    return world


def _add_the_rest(rows: Rows) -> None:
    """Maps, lamps' textures, components, and any table that is newer than this file."""
    for put in c.REMOVED_BY:
        if put not in rows.taken and put is not c.PutTraces:
            for row_id, row in rows.take(put).items():
                entry = rows.add_fixed(put, row_id, row)
                if anchor := rows.entry(c.PutAnchors, row.get("anchor", NO_ID)):
                    anchor.attachments[entry] = None
