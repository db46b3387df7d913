"""Where the targets that squads are searching for can be, as of each squad's last question."""

import numpy as np

from ....protocol.ids import INDEX_MASK
from ....protocol.pictures import AskSearches
from ....protocol.replies import Patch
from ...minds.search.looks import lookouts_of
from ...state.state import State
from .patches import corner_counts, patch_of

# A place with less than this share of the likeliest one's chance is left blank.
_LEAST_SHOWN = 0.005


def searches_in(state: State, ask: AskSearches) -> Patch | None:
    corners, counts, levels = [], [], []
    for number in sorted(_under_way(state, ask.space), reverse=True)[: ask.most]:
        search = state.searches.by_id[number]
        if not (terrain := search.terrain(state.scene, ask.space, search.ticks)):
            continue
        places = terrain.area.places
        chance = np.zeros(places.size, np.float64)
        chance[terrain.rows] = search.foresee(terrain, search.ticks)
        share, own = chance / chance.max(), corner_counts(places.end)
        is_shown = share > _LEAST_SHOWN
        corners.append(terrain.area.outlines[np.repeat(is_shown, own)])
        counts.append(own[is_shown])
        # Chances differ a hundredfold, and the root keeps the lesser ones apart.
        levels.append(np.repeat(np.sqrt(share[is_shown]), own[is_shown]))
    if not corners:
        return None
    return patch_of(np.concatenate(corners), np.concatenate(counts), np.concatenate(levels))


def _under_way(state: State, space: int) -> set[int]:
    """A search is over for those who have sensed the target since it began."""
    entities, minds = state.scene.entities, {}
    for trace in state.beliefs.traces.values():
        search = state.searches.by_id.get(trace.search)
        if search is not None and search.since >= trace.sensed_at:
            minds[search.id] = trace.mind.id
    found = set()
    for number, mind in minds.items():
        anchors = entities.listeners.anchor[lookouts_of(state.scene, [mind])[:1]] & INDEX_MASK
        if space in entities.anchors.read("space")[anchors]:
            found.add(number)
    return found
