"""The core's whole state as plain values and arrays, and an engine made from that."""

from __future__ import annotations

import copy
from dataclasses import asdict, fields
from typing import Any, TypeAlias

from ...protocol.columns import Columns
from ...protocol.commands import Configure
from ..engine import Engine
from ..senses.rays import Waiting
from ..tables.entities import Entities
from ..tables.pair_set import PairSet
from ..timing.hub import Category
from ..timing.watchdog import Watchdog
from .state import OWN_TABLES, State

Snapshot: TypeAlias = dict[str, Any]
_PAIR_SETS = ("acknowledged", "closed", "served")


def take_snapshot(engine: Engine) -> Snapshot:
    """History is left out, and so are queues and indexes, which follow from the columns."""
    if engine.is_busy:
        raise ValueError("a snapshot can't be taken while the core waits for an answer")
    state = engine.state
    scene, lifetimes = state.scene, state.lifetimes
    return {
        "now": state.now,
        "settings": asdict(state.settings),
        "roster": {
            part.name: _plain(getattr(scene.entities, part.name)) for part in fields(Entities)
        },
        "tables": {name: _plain(getattr(state, name)) for name in OWN_TABLES},
        "pairs": {name: getattr(scene, name).keys for name in _PAIR_SETS},
        "dice_offsets": list(scene.dice_offsets),
        "budget": lifetimes.hub.budget,
        "categories": {name: asdict(each) for name, each in lifetimes.hub.categories.items()},
        "ray_budget": lifetimes.ray_queue.budget,
        "waiting_rays": _plain(lifetimes.ray_queue.waiting),
        "watchdog": asdict(lifetimes.watchdog),
        "table_count": state.table_count,
        "warnings": list(state.warnings),
    }


def restore(snapshot: Snapshot) -> Engine:
    blank = Entities()
    entities = {
        name: type(getattr(blank, name))(**columns).copy()
        for name, columns in snapshot["roster"].items()
    }
    tables: dict[str, Any] = {
        name: OWN_TABLES[name](**columns).copy() for name, columns in snapshot["tables"].items()
    }
    state = State(Entities(**entities), **tables)
    state.now = snapshot["now"]
    state.configure(Configure(**snapshot["settings"]))
    for name in _PAIR_SETS:
        setattr(state.scene, name, PairSet(snapshot["pairs"][name]))
    state.scene.dice_offsets = tuple(snapshot.get("dice_offsets", (0, 0)))
    lifetimes = state.lifetimes
    categories = {name: Category(**each) for name, each in snapshot["categories"].items()}
    lifetimes.hub.restore(snapshot["budget"], categories)
    lifetimes.ray_queue.budget = snapshot["ray_budget"]
    lifetimes.ray_queue.waiting = Waiting(**snapshot["waiting_rays"])
    lifetimes.watchdog = Watchdog(**copy.deepcopy(snapshot["watchdog"]))
    state.table_count = snapshot["table_count"]
    state.warnings = list(snapshot["warnings"])
    return Engine(state)


def _plain(table: Columns) -> dict[str, Any]:
    return vars(table.copy())
