"""The core's whole state as plain values and arrays, and an engine made from that."""

from __future__ import annotations

import copy
from dataclasses import asdict, fields
from typing import Any, TypeAlias

from .columns import Columns
from .commands import Configure
from .engine import Engine
from .hub import Category
from .pair_set import PairSet
from .pings import Pings
from .roster import Roster
from .scene import Scene
from .watchdog import Watchdog

Snapshot: TypeAlias = dict[str, Any]


def take_snapshot(engine: Engine) -> Snapshot:
    """Queues, timers and indexes are left out: they follow from the columns."""
    if engine.is_busy:
        raise ValueError("a snapshot can't be taken while the core waits for an answer")
    scene, lifetimes = engine.scene, engine.lifetimes
    return {
        "now": engine.now,
        "settings": asdict(engine.settings),
        "roster": {part.name: _plain(getattr(scene.roster, part.name)) for part in fields(Roster)},
        "pings": _plain(lifetimes.pings),
        "acknowledged": scene.acknowledged.keys,
        "closed": scene.closed.keys,
        "budget": lifetimes.hub.budget,
        "categories": {name: asdict(each) for name, each in lifetimes.hub.categories.items()},
        "watchdog": asdict(lifetimes.watchdog),
        "warnings": list(engine.warnings),
    }


def restore(snapshot: Snapshot) -> Engine:
    blank = Roster()
    tables = {
        name: type(getattr(blank, name))(**columns).copy()
        for name, columns in snapshot["roster"].items()
    }
    scene = Scene(Roster(**tables), PairSet(snapshot["acknowledged"]), PairSet(snapshot["closed"]))
    engine = Engine(scene, Pings(**snapshot["pings"]).copy())
    engine.now = snapshot["now"]
    engine.handle(Configure(**snapshot["settings"]))
    engine.warnings = list(snapshot["warnings"])
    categories = {name: Category(**each) for name, each in snapshot["categories"].items()}
    engine.lifetimes.hub.restore(snapshot["budget"], categories)
    engine.lifetimes.watchdog = Watchdog(**copy.deepcopy(snapshot["watchdog"]))
    return engine


def _plain(table: Columns) -> dict[str, Any]:
    return vars(table.copy())
