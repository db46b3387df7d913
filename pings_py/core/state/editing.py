"""The commands by which a host puts, moves and removes the things in its scene."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from ...protocol import commands as c
from ...protocol.columns import Floats, Identified, Ints
from ...protocol.minds import PutMinds, PutSenses
from ...protocol.sight import PutBodyPoints, PutEyes
from ...protocol.typed import Bool, Int, float32s, int32s, native
from ..tables.table import Table
from .state import State

_INFINITY: float = math.inf
# Who listens to what: a change in the tables of these empties the scene's cache.
_SHAPE_AUDIENCES = (
    c.PutTypes,
    c.PutListeners,
    c.PutMembers,
    c.PutResponders,
    c.PutHandlers,
    c.PutForwards,
    PutEyes,
    PutBodyPoints,
    PutSenses,
)


def puts_and_removes(state: State) -> dict[type, Callable[[Any], None]]:
    """Each table takes the `Put` command that it inherits from, and that one's `Remove`."""
    tables = (vars(state.scene.entities) | vars(state.tables)).values()
    handlers: dict[type, Callable[[Any], None]] = {}
    for put, remove in c.REMOVED_BY.items():
        [table] = (table for table in tables if issubclass(type(table), put))
        handlers[put] = partial(_put, state, table)
        handlers[remove] = partial(_remove, state, table)
    handlers[c.PutTypes] = partial(_put, state, state.scene.entities.types)
    handlers[c.PutAnchors] = partial(_put_anchors, state)
    handlers[c.PutTraces] = state.memories.put
    handlers[PutMinds] = lambda rows: state.beliefs.put(rows, state.now)
    handlers[c.REMOVED_BY[PutMinds]] = lambda rows: state.beliefs.remove(rows, state.now)
    return handlers


@native
def move_anchors(state: State, rows: c.MoveAnchors) -> c.MoveAnchors:
    """Returns the command, which may also be the answer to a question."""
    anchors, indices = state.scene.entities.anchors, rows.index
    if not _copy_points(anchors.position, indices, rows.position):
        state.warnings += anchors.report_broken(indices)
    state.scene.places_version += 1
    return rows


@native
def turn_anchors(state: State, rows: c.TurnAnchors) -> None:
    facing = state.scene.entities.anchors.facing
    if not _copy_points(facing, rows.index, rows.facing):
        _copy_points(facing, rows.index, np.nan_to_num(rows.facing))
    state.scene.places_version += 1


def _put(state: State, table: Table, rows: Identified) -> None:
    table.put(rows)
    if isinstance(table, _SHAPE_AUDIENCES):
        state.scene.cache.clear()


def _remove(state: State, table: Table, rows: Identified) -> None:
    scene = state.scene
    table.remove(rows.id)
    if isinstance(table, _SHAPE_AUDIENCES):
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
    indices = entities.anchors.put(rows)
    if rows.has("position") and not np.isfinite(rows.position).all():
        state.warnings += entities.anchors.report_broken(indices)
    state.scene.places_version += 1
    if rows.has("present"):
        state.schedule.sources_changed()


@native
def _copy_points(column: Floats, anchors: Ints, points: Floats) -> Bool:
    """Returns whether all are finite."""
    into, indices, given = float32s(column), int32s(anchors), float32s(points)
    total = 0.0
    for row in range(len(indices)):
        at: Int = 3 * indices[row]
        if not 0 <= at < len(into):
            raise IndexError(f"no anchor has the index {indices[row]}")
        x, y, z = given[3 * row], given[3 * row + 1], given[3 * row + 2]
        into[at], into[at + 1], into[at + 2] = x, y, z
        total += x + y + z  # No sum of singles overflows a double.
    return abs(total) < _INFINITY
