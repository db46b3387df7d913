"""Sends each mind that asks to a likely place of its own."""

import numpy as np

from ....protocol.columns import Bools, Floats, Ints, as_int64s, indices_where
from ....protocol.constants import SEARCH_2D
from ....protocol.enums import RaySense
from ....protocol.field import fields_of
from ....protocol.ids import INDEX_MASK
from ....protocol.mind_replies import SearchPoints
from ....protocol.minds import PutMinds, SearchFor
from ....protocol.saved import SavedLooks
from ....protocol.typed import Bool, Float32s, Int, flags, float32s, native
from ...senses.casting import AsksHost
from ...tables.pings import Pings
from ...tables.scene import Scene
from ..beliefs import Beliefs
from ..trace import Errand, Trace
from .looks import TICK, locate, lookouts_of, looks_of
from .search import Search
from .searches import Searches, has_map
from .squads import squad_of
from .terrain import Terrain
from .viewing import IN_VIEW, Target, survival_of

# A place with less than this share of the best one's chance has been ruled out.
_LEAST_SHARE = 1e-4
_CHEST_HEIGHT = 1.0
_FIRST_BATCH = 16
_FIRST_LOOKS = 8


def search_points(
    searches: Searches, beliefs: Beliefs, scene: Scene, pings: Pings, order: SearchFor, now: int
) -> AsksHost[SearchPoints | None]:
    if not has_map(scene):
        return None
    own = beliefs.traces.get(order.trace)
    if own is None or not len(own_lookouts := lookouts_of(scene, [own.mind.id])):
        return SearchPoints(position=[])
    speed, radius = _settings_of(scene, own.mind.id)
    squad = squad_of(scene, beliefs, own, radius)
    search = _join(searches, squad, own, speed, radius)
    entities, ticks = scene.entities, max((now - search.since) // TICK, search.ticks)
    space = int(entities.anchors.space[entities.listeners.anchor[own_lookouts[0]] & INDEX_MASK])
    if not (terrain := search.terrain(scene, space, ticks)):
        own.errand = Errand.OFF_THE_MAP
        return SearchPoints(position=[])

    lookouts = lookouts_of(scene, list(dict.fromkeys(each.mind.id for each in squad)))
    lookouts = lookouts[
        entities.anchors.space[entities.listeners.anchor[lookouts] & INDEX_MASK] == space
    ]
    if question := locate(scene, lookouts):
        yield question
    head = looks_of(scene, own_lookouts, now).position[:1].tolist()
    if head and search.is_shut_to(scene, space, terrain, tuple(head[0])):
        own.errand = Errand.SHUT_OUT
        return SearchPoints(position=[])
    height = 0.0 if terrain.is_flat else _CHEST_HEIGHT
    mask = _wall_mask(scene, pings, own.source)
    target = Target(own.source, space, mask, height, search.speed / 2)
    squad = [each for each in squad if each.search == search.id]
    if ticks > search.ticks:
        looks = searches.looks_since(search.since + (search.ticks - 2) * TICK)
        looks = looks.keep(np.isin(looks.listener, entities.listeners.id[lookouts]))
        _call_off(squad, (yield from search.catch_up(scene, target, terrain, looks, ticks)))

    choice = _Choice(scene, target, looks_of(scene, lookouts, now), search, squad, own)
    points = yield from choice.make(terrain, order.count)
    own.errand = Errand.SENT if points else Errand.NOWHERE_LEFT
    own.goal = points[0] if points else own.goal
    return SearchPoints(position=points)


def _settings_of(scene: Scene, mind: int) -> list[float]:
    minds, at = scene.entities.minds, mind & INDEX_MASK
    scale = SEARCH_2D if minds.read("is_2d")[at] else 1.0
    return [
        float(minds.read(name)[at] or fields_of(PutMinds)[name].default * scale)
        for name in ("search_speed", "search_radius")
    ]


def _join(
    searches: Searches, squad: list[Trace], own: Trace, speed: float, radius: float
) -> Search:
    """The one that goes by the squad's latest news. All who had an older one come along."""
    lead = max(squad, key=lambda each: (each.moved_at, each.strength))
    known = [searches.by_id[each.search] for each in (own, *squad) if each.search in searches.by_id]
    search = max(known, key=lambda each: each.since, default=None)
    if search is None or search.since < lead.moved_at:
        search = searches.begin(lead, speed, radius)
    for each in squad:
        theirs = searches.by_id.get(each.search)
        if theirs is None or theirs.since < search.since:
            each.search, each.errand = search.id, Errand.NONE
    return search


def _wall_mask(scene: Scene, pings: Pings, source: int) -> int:
    """That of the target's sight, or else of any."""
    rows = pings.used_indices()
    rows = rows[scene.entities.types.read("sense")[pings.type[rows] & INDEX_MASK] == RaySense.SIGHT]
    masks = pings.read("wall_mask")
    candidates = [*masks[rows[pings.read("source")[rows] == source]], *masks[rows[:1]]]
    return int((candidates or Pings.declared["wall_mask"].blank)[0])


def _call_off(squad: list[Trace], seen: Floats) -> None:
    places = set(map(tuple, seen.tolist()))
    for trace in squad:
        if trace.errand == Errand.SENT and tuple(trace.goal) in places:
            trace.errand = Errand.DONE


class _Choice:
    """One answer. It checks against the present looks only those places that it would give."""

    def __init__(
        self,
        scene: Scene,
        target: Target,
        looks: SavedLooks,
        search: Search,
        squad: list[Trace],
        own: Trace,
    ) -> None:
        self._scene, self._target, self._looks = scene, target, looks
        self._search, self._own = search, own
        self._is_hidden: dict[tuple[float, ...], bool] = {}
        self._taken = [
            each.goal for each in squad if each.errand == Errand.SENT and each is not own
        ]

    def make(self, terrain: Terrain, count: int) -> AsksHost[list[list[float]]]:
        search, spacing = self._search, self._search.speed
        ticks, leap = search.ticks, 1
        # Just after the loss, all that he can have reached may be in view, or taken by others.
        while True:
            chance = search.foresee(terrain, ticks)
            least = _LEAST_SHARE * chance.max()
            first = yield from self._first(terrain, chance, least, spacing)
            if first or search.front(ticks) >= search.radius:
                break
            ticks, leap = ticks + leap, 2 * leap
            terrain = search.terrain(self._scene, self._target.space, ticks) or terrain
        # An unlikely place is better than none, and then so is one beside another guard's.
        first = first or (yield from self._first(terrain, chance, 0.0, spacing))
        first = first or (yield from self._first(terrain, chance, 0.0, 0.0))
        order, taken = _ranked(chance, least), [*self._taken, *first]
        return first and first + (yield from self._best(terrain, order, taken, spacing, count - 1))

    def _first(
        self, terrain: Terrain, chance: Floats, least: float, spacing: float
    ) -> AsksHost[list[list[float]]]:
        """He keeps his place until it is seen, and then goes on from there rather than back."""
        own = self._own
        if own.errand not in (Errand.SENT, Errand.DONE):
            return (yield from self._best(terrain, _ranked(chance, least), self._taken, spacing, 1))
        x, y, z = (terrain.position.astype(np.float64) - own.goal).T
        squared = (x * x + y * y + z * z) / (self._search.speed * self._search.speed)
        if own.errand == Errand.SENT and (
            kept := (yield from self._best(terrain, indices_where(squared == 0), [], 0.0, 1))
        ):
            return kept
        order = _ranked(chance, least, 1 / (1 + squared))
        return (yield from self._best(terrain, order, self._taken, spacing, 1))

    def _best(
        self, terrain: Terrain, order: Ints, taken: list[list[float]], spacing: float, count: int
    ) -> AsksHost[list[list[float]]]:
        """The first of some places that are out of view, apart from each other and the taken."""
        points: list[list[float]] = []
        places, batch = terrain.position[order], _FIRST_BATCH
        while len(points) < count and len(places := _away_from(places, taken, spacing)):
            tried, places, batch = places[:batch], places[batch:], 4 * batch
            hidden, taken = tried[(yield from self._are_hidden(tried))], []
            while len(hidden) and len(points) + len(taken) < count:
                taken.append(hidden[0].tolist())
                hidden = _away_from(hidden, taken[-1:], spacing)
            points += taken
        return points

    def _are_hidden(self, places: Floats) -> AsksHost[Bools]:
        """In a crowd a few looks see most places, so the others are spared those."""
        keys, known = list(map(tuple, places.tolist())), self._is_hidden
        left = places[np.array([key not in known for key in keys], bool)]
        known.update(dict.fromkeys(map(tuple, left.tolist()), False))
        first, count = 0, _FIRST_LOOKS
        while len(left) and first < self._looks.size:
            rows = np.arange(first, min(first + count, self._looks.size), dtype=np.int64)
            counts, groups = np.full(len(rows), len(left), np.int64), np.zeros_like(rows)
            looks, target = self._looks.take(rows), self._target
            survival = yield from survival_of(self._scene, target, looks, left, counts, groups)
            left, first, count = left[survival[0] > IN_VIEW], first + count, 2 * count
        known.update(dict.fromkeys(map(tuple, left.tolist()), True))
        return np.array([known[key] for key in keys], bool)


def _ranked(chance: Floats, least: float, favour: Floats | float = 1.0) -> Ints:
    order = as_int64s(np.argsort(-chance * favour, kind="stable"))
    ranked: Ints = order[chance[order] > least]
    return ranked


@native
def _away_from(places: Floats, others: list[list[float]], spacing: float) -> Floats:
    points, apart = np.array(others, np.float32), np.empty(len(places), bool)
    place, other, is_apart = float32s(places), float32s(points), flags(apart)
    for row in range(len(is_apart)):
        is_apart[row] = _is_apart(place, row, other, spacing)
    return places[apart]


@native
def _is_apart(places: Float32s, row: Int, others: Float32s, spacing: float) -> Bool:
    x: float = places[3 * row]
    y: float = places[3 * row + 1]
    z: float = places[3 * row + 2]
    for at in range(0, len(others), 3):
        across, up, along = x - others[at], y - others[at + 1], z - others[at + 2]
        if across * across + up * up + along * along <= spacing * spacing:
            return False
    return True
