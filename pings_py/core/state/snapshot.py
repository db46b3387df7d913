"""A copy of the core's whole state, and a state made from that.

Recordings store it. A new field needs a default, which is what the older ones then start with.
"""

from __future__ import annotations

import copy
from collections.abc import Sequence
from dataclasses import dataclass, field, fields, is_dataclass, replace
from typing import Any, TypeVar

from ...protocol.columns import Columns, Ints
from ...protocol.commands import Configure
from ..tables.entities import Entities
from ..tables.pair_set import PairSet
from ..timing.hub import Category
from ..timing.ray_queue import Waiting
from ..timing.watchdog import Watchdog
from .state import State, Tables

_Value = TypeVar("_Value")


@dataclass(slots=True)
class PairKeys:
    """The keys of each of the scene's pair sets."""

    acknowledged: Ints = field(default_factory=lambda: PairSet().keys)
    closed: Ints = field(default_factory=lambda: PairSet().keys)
    served: Ints = field(default_factory=lambda: PairSet().keys)


@dataclass(slots=True)
class Snapshot:
    """History is left out, and so are queues and indexes, which follow from the columns."""

    now: int
    settings: Configure
    entities: Entities
    tables: Tables
    pairs: PairKeys
    budget: int
    categories: dict[str, Category]
    ray_budget: int
    waiting_rays: Waiting
    watchdog: Watchdog
    table_count: int
    warnings: list[str]
    dice_offsets: Sequence[int] = (0, 0)


def take_snapshot(state: State) -> Snapshot:
    """Not while the engine waits for an answer: the step under way is no part of the state."""
    scene, schedule = state.scene, state.schedule
    shared = Snapshot(
        now=state.now,
        settings=state.settings,
        entities=scene.entities,
        tables=state.tables,
        pairs=PairKeys(*(getattr(scene, each.name).keys for each in fields(PairKeys))),
        budget=schedule.hub.budget,
        categories=schedule.hub.categories,
        ray_budget=schedule.ray_queue.budget,
        waiting_rays=schedule.ray_queue.waiting,
        watchdog=schedule.watchdog,
        table_count=state.table_count,
        warnings=state.warnings,
        dice_offsets=scene.dice_offsets,
    )
    return _copied(shared)


def restore(snapshot: Snapshot) -> State:
    snapshot = _copied(snapshot)
    state = State(snapshot.entities, snapshot.tables)
    scene, schedule = state.scene, state.schedule
    state.now = snapshot.now
    state.configure(snapshot.settings)
    for each in fields(PairKeys):
        setattr(scene, each.name, PairSet(getattr(snapshot.pairs, each.name)))
    schedule.hub.restore(snapshot.budget, snapshot.categories)
    schedule.ray_queue.budget = snapshot.ray_budget
    schedule.ray_queue.waiting = snapshot.waiting_rays
    schedule.watchdog = snapshot.watchdog
    state.table_count = snapshot.table_count
    state.warnings = snapshot.warnings
    scene.dice_offsets = (snapshot.dice_offsets[0], snapshot.dice_offsets[1])
    return state


def _copied(value: _Value) -> _Value:
    """Quicker than a deep copy, which would visit each name in each table."""
    if isinstance(value, Columns):
        return value.copy()
    if is_dataclass(value) and not isinstance(value, type):
        parts: dict[str, Any] = {each.name: getattr(value, each.name) for each in fields(value)}
        return replace(value, **{name: _copied(part) for name, part in parts.items()})
    return copy.deepcopy(value)
