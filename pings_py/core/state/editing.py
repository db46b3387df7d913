"""The commands by which a host puts, moves and removes the things in its scene."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from ...protocol import commands as c
from ...protocol.columns import Floats, Identified, Ints, least, scatter
from ..tables.table import Table
from .state import State


def puts_and_removes(state: State) -> dict[type, Callable[[Any], None]]:
    """The handlers of each table's two commands, which its class names."""
    handlers: dict[type, Callable[[Any], None]] = {}
    for table in (vars(state.scene.entities) | vars(state.tables)).values():
        if table is not state.pings:
            handlers[type(table).__bases__[0]] = partial(_put, state, table)
        if table.removed_by:
            handlers[table.removed_by] = partial(_remove, state, table)
    return handlers | {c.PutAnchors: partial(_put_anchors, state)}


def move_anchors(state: State, rows: c.MoveAnchors) -> c.MoveAnchors:
    """Returns the command, which may also be the answer to a question."""
    scatter(state.scene.entities.anchors.position, rows.index, rows.position)
    _moved(state, rows.index, rows.position)
    return rows


def turn_anchors(state: State, rows: c.TurnAnchors) -> None:
    state.scene.entities.anchors.facing[rows.index] = np.nan_to_num(rows.facing)
    state.scene.places_version += 1


def _put(state: State, table: Table, rows: Identified) -> None:
    table.put(rows)
    if table.shapes_audiences:
        state.scene.cache.clear()


def _remove(state: State, table: Table, rows: Identified) -> None:
    scene = state.scene
    table.remove(rows.id)
    if table.shapes_audiences:
        scene.cache.clear()
    if table is scene.entities.anchors:
        state.schedule.sources_changed()
    elif table is scene.entities.listeners:
        scene.closed = scene.closed.without_others(rows.id)
    elif table is scene.entities.responders:
        scene.acknowledged = scene.acknowledged.without_others(rows.id)


def _put_anchors(state: State, rows: c.PutAnchors) -> None:
    entities = state.scene.entities
    # A new anchor is in no audience and under no activator yet, and most are new sources.
    if len(known := rows.id[entities.anchors.holds(rows.id)]):
        state.waking.parents_changed()
        if np.isin(known, entities.listeners.anchor).any():
            state.scene.cache.clear()
    _moved(state, entities.anchors.put(rows), rows.read("position"))
    if rows.has("present"):
        state.schedule.sources_changed()


def _moved(state: State, anchors: Ints, positions: Floats) -> None:
    state.scene.places_version += 1
    if len(anchors) and not least(np.isfinite(positions)):
        state.warnings += state.scene.entities.anchors.report_broken(anchors)
