"""Who would hear a ping, with no side effects."""

import numpy as np

from ...protocol.columns import NO_INTS, Bools, as_int64s, indices_where
from ...protocol.commands import Emit
from ...protocol.ids import INDEX_MASK
from ...protocol.replies import NO_LINK, Preview
from ..planning.audience import Audience, audiences_of, positions_needed
from ..planning.planner import NO_LIMIT, Planner
from ..planning.rays import AsksHost, cast_rays
from ..state.history import Planned
from ..state.state import State
from ..tables.pair_set import PairSet
from ..tables.pairs import Pulses, origins
from ..timing.following import Followers


def plan_ahead(state: State, ping: Emit) -> AsksHost[Planned]:
    """A live ping is taken as at its next pulse, acknowledgements and all."""
    scene = state.scene
    pulses = Pulses.of(ping.size, vars(ping.copy()))
    if state.pings.holds(ping.id).all():
        pulses = state.schedule.pulses(ping.id & INDEX_MASK)
    followers = Followers(pulses, indices_where(pulses.follows_source), scene.entities.anchors)
    audiences = Planner(scene, pulses).placed_audiences()
    if question := positions_needed(scene, audiences, [followers.polled]):
        yield question
    followers.move()
    if not pulses.count.any():
        scene = scene.copy()
        scene.acknowledged = scene.closed = PairSet()
    planner = Planner(scene, pulses)
    if pulses.occluded.any():
        yield from cast_rays(planner, planner.pairs_for_rays())
    plan = planner.plan(NO_LIMIT)
    return Planned(state.now, 0, planner.scene, pulses, plan.rows, plan.links)


def audience_of(state: State, ping: Emit) -> Bools:
    audience: Audience = audiences_of(state.scene, Pulses.of(ping.size, vars(ping.copy())))[0]
    return audience.reachable


def preview(state: State, ping: Emit) -> AsksHost[Preview]:
    planned = yield from plan_ahead(state, ping)
    pulses, rows, links = planned.pulses, planned.rows, planned.links
    if rows.has("origin"):
        state.last_bent = planned.scene, pulses, rows
    rows = rows.take(np.sort(as_int64s(np.unique(rows.listener, return_index=True)[1])))
    forwarders = np.append(links.forwarder if links else NO_INTS, NO_LINK)
    return Preview(
        listener=rows.listener,
        distance_squared=rows.distance_squared,
        attenuation=rows.attenuation,
        origin=origins(pulses, rows),
        forwarder=forwarders[rows.link],
    )
