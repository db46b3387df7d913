"""A copy of the core's whole state, and a state made from that.

Recordings store it. A new field needs a default, which is what the older ones then start with.
"""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, field, fields
from functools import reduce
from typing import Annotated, Any, get_type_hints

from ...protocol.columns import NO_INTS, Ints
from ...protocol.commands import Configure
from ..minds.beliefs import HeldBeliefs
from ..minds.search.searches import HeldSearches
from ..tables.entities import Entities
from ..tables.pair_set import PairSet
from ..timing.hub import Category
from ..timing.ray_queue import Waiting
from ..timing.watchdog import Watchdog
from .state import State, Tables


@dataclass(slots=True)
class PairKeys:
    """The keys of each of the scene's pair sets."""

    acknowledged: Ints = field(default_factory=NO_INTS.copy)
    closed: Ints = field(default_factory=NO_INTS.copy)
    served: Ints = field(default_factory=NO_INTS.copy)


@dataclass(slots=True)
class Snapshot:
    """Each field names the attribute of the state that it is a copy of.

    History is left out, and so are queues and indexes, which follow from the columns.
    """

    pairs: PairKeys
    now: Annotated[int, "now"]
    settings: Annotated[Configure, "settings"]
    entities: Annotated[Entities, "scene.entities"]
    tables: Annotated[Tables, "tables"]
    budget: Annotated[int, "schedule.hub.budget"]
    categories: Annotated[dict[str, Category], "schedule.hub.categories"]
    ray_budget: Annotated[int, "schedule.ray_queue.budget"]
    waiting_rays: Annotated[Waiting, "schedule.ray_queue.waiting"]
    watchdog: Annotated[Watchdog, "schedule.watchdog"]
    table_count: Annotated[int, "table_count"]
    warnings: Annotated[list[str], "warnings"]
    dice_offsets: Annotated[Sequence[int], "scene.dice_offsets"] = (0, 0)
    changed_traces: Annotated[Sequence[int], "memories.changed"] = ()
    next_lapse: Annotated[int, "memories.next_lapse"] = 0
    beliefs: Annotated[HeldBeliefs, "beliefs.held"] = field(default_factory=HeldBeliefs)
    ambient_light: Annotated[float, "ambient_light"] = 1.0
    searches: Annotated[HeldSearches, "searches.held"] = field(default_factory=HeldSearches)


_PATHS = {
    name: hint.__metadata__[0].split(".")
    for name, hint in get_type_hints(Snapshot, include_extras=True).items()
    if hint is not PairKeys
}


def take_snapshot(state: State) -> Snapshot:
    """Not while the engine waits for an answer: the step under way is no part of the state."""
    pairs = PairKeys(*(getattr(state.scene, each.name).keys for each in fields(PairKeys)))
    parts: dict[str, Any] = {name: reduce(getattr, path, state) for name, path in _PATHS.items()}
    return deepcopy(Snapshot(pairs, **parts))


def restore(snapshot: Snapshot) -> State:
    snapshot = deepcopy(snapshot)
    state = State(snapshot.entities, snapshot.tables)
    for name, (*holders, attribute) in _PATHS.items():
        setattr(reduce(getattr, holders, state), attribute, getattr(snapshot, name))
    for each in fields(PairKeys):
        setattr(state.scene, each.name, PairSet().with_keys(getattr(snapshot.pairs, each.name)))
    state.configure(snapshot.settings)
    state.schedule.hub.restore(snapshot.budget, snapshot.categories)
    return state
