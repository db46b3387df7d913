"""The counts of what the core holds."""

from ...protocol.replies import Stats
from ..state.state import State


def stats(state: State) -> Stats:
    entities = state.scene.entities
    categories = state.schedule.hub.stats(state.now)
    return Stats(
        live_pings=state.pings.used_count(),
        anchors=entities.anchors.used_count(),
        listeners=entities.listeners.used_count(),
        responders=entities.responders.used_count(),
        handlers=entities.handlers.used_count(),
        forwards=entities.forwards.used_count(),
        components=state.components.used_count(),
        activators=state.activators.used_count(),
        awake=state.waking.awake_count() if state.activators.has("anchor") else 0,
        deliveries=state.last_deliveries,
        waiting_rays=state.schedule.ray_queue.waiting.size,
        backlog=sum(category.depth for category in categories.values()),
        categories=categories,
    )
