"""The commands by which a host puts, moves and removes the things in its scene."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from ...protocol import commands as c
from ...protocol.columns import Floats, Identified, Ints
from ...protocol.typed import Bool, Int, float32s, int32s, native
from ..tables.table import Table
from .state import State

_INFINITY: float = math.inf
# Who listens to what: a change in the tables of these empties the scene's cache.
_SHAPE_AUDIENCES = (c.PutTypes, c.PutListeners, c.PutResponders, c.PutHandlers, c.PutForwards)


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
    return handlers


def move_anchors(state: State, rows: c.MoveAnchors) -> c.MoveAnchors:
    """Returns the command, which may also be the answer to a question."""
    _copy_points(state.scene.entities.anchors.position, rows.index, rows.position)
    _moved(state, rows.index, rows.position)
    return rows


def turn_anchors(state: State, rows: c.TurnAnchors) -> None:
    facing = rows.facing if _are_finite(rows.facing) else np.nan_to_num(rows.facing)
    _copy_points(state.scene.entities.anchors.facing, rows.index, facing)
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
    _moved(state, entities.anchors.put(rows), rows.read("position"))
    if rows.has("present"):
        state.schedule.sources_changed()


@native
def _moved(state: State, anchors: Ints, positions: Floats) -> None:
    state.scene.places_version += 1
    if not _are_finite(positions):
        state.warnings += state.scene.entities.anchors.report_broken(anchors)


@native
def _copy_points(column: Floats, anchors: Ints, points: Floats) -> None:
    into, indices, given = float32s(column), int32s(anchors), float32s(points)
    for row in range(len(indices)):
        index: Int = indices[row]
        if not 0 <= 3 * index < len(into):
            raise IndexError(f"no anchor has the index {index}")
        for axis in range(3):
            into[3 * index + axis] = given[3 * row + axis]


@native
def _are_finite(points: Floats) -> Bool:
    numbers = float32s(points)
    for place in range(len(numbers)):
        number: float = numbers[place]
        if not abs(number) < _INFINITY:
            return False
    return True
