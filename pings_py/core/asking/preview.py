"""Who would hear a ping, with no side effects."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ...protocol.commands import Emit
from ...protocol.ids import INDEX_MASK
from ...protocol.replies import NO_LINK, Preview
from ..planning.jobs import Job, cast_rays, locate
from ..planning.planner import NO_LIMIT, Planner
from ..state.state import State
from ..tables.pair_set import PairSet
from ..tables.pairs import Pulses, origins


def preview(state: State, ping: Emit) -> Job[Preview]:
    """A live ping is taken as at its next pulse, acknowledgements and all."""
    scene = state.scene
    pulses = Pulses.of(ping.size, vars(ping.copy()))
    if state.pings.holds(ping.id).all():
        pulses = state.pings.take(ping.id & INDEX_MASK)
    anchors = scene.entities.anchors
    follows = pulses.follows_source & pulses.placed & anchors.are_present(pulses.source)
    follows[follows] = anchors.placed[pulses.source[follows] & INDEX_MASK]
    sources = pulses.source[follows] & INDEX_MASK
    audiences = Planner(scene, pulses).placed_audiences()
    yield from locate(scene, audiences, [sources[anchors.polled[sources]]])
    pulses.space[follows] = anchors.space[sources]
    places = anchors.position[sources]
    pulses.position[follows] = np.where(np.isnan(places), pulses.position[follows], places)
    if not pulses.count.any():
        scene = replace(scene, acknowledged=PairSet(), closed=PairSet())
    if pulses.occluded.any():
        _, rays = yield from cast_rays(scene, pulses, Planner(scene, pulses).pairs_for_rays())
        scene = replace(scene, rays=rays)
    plan = Planner(scene, pulses).plan(NO_LIMIT)
    rows = plan.rows.take(np.sort(np.unique(plan.rows.listener, return_index=True)[1]))
    forwarders = np.array([*plan.links.forwarder, NO_LINK])
    return Preview(
        listener=rows.listener,
        distance_squared=rows.distance_squared,
        attenuation=rows.attenuation,
        origin=origins(pulses, rows),
        forwarder=forwarders[rows.link],
    )
