"""Copies of a world, on which heat maps and routes work so that they change nothing."""

import math
from typing import TypeVar, cast

from ...api.anchor import Anchor, anchor_entry
from ...api.minds.entries import MindEntry
from ...api.minds.mind import Mind, entry_of
from ...api.tables.anchors import AnchorEntry
from ...api.world import World, host_of, runner_of
from ...core.state.snapshot import take_snapshot
from ...protocol.ids import INDEX_MASK, NO_ID
from ..patrols import lights_on, patrols_of
from ..walls import LevelWalls
from .building import Lasting, world_of

_Thing = TypeVar("_Thing", bound=Anchor | Mind)


def copy_world(world: World, at: float = 0.0) -> World:
    """Its guards are as `at` seconds into their patrols, and walk on from there as it is stepped.

    It shares an occluder of the user's own. Of the live pings it has those that never end.
    """
    host, runner = host_of(world), runner_of(world)
    runner.live.flush()
    anchors = host.entries(AnchorEntry.put)
    lasting = [
        Lasting(each.ping, _id_of(each.given_source), each.placed)
        for each in runner.live.emissions.values()
        if each.ping.duration == math.inf
    ]
    copy = world_of(
        take_snapshot(host.engine.state),
        {type_id: kind for kind, type_id in host.type_ids.items()},
        lasting,
        runner.occluder.copy() if isinstance(runner.occluder, LevelWalls) else runner.occluder,
        keys={anchor.id: anchor.key for anchor in anchors},
        bearers={light.id: anchor.id for anchor in anchors for light in lights_on(anchor)},
    )
    patrols_of(copy).take_over(patrols_of(world), at)
    return copy


def twin(copy: World, thing: _Thing) -> _Thing:
    """What a copy has for an anchor of any kind, or a mind, of the world that it was made of."""
    entry = entry_of(thing) if isinstance(thing, Mind) else anchor_entry(thing)
    registry = host_of(copy).registries[entry.put]
    return cast("_Thing", registry.named_by(entry.id & INDEX_MASK).owner)


def minds_of(world: World) -> list[Mind]:
    """Oldest first, so in a copy's order too."""
    return [entry.owner for entry in host_of(world).entries(MindEntry.put)]


def _id_of(source: object) -> int:
    return source.id if isinstance(source, AnchorEntry) else NO_ID
