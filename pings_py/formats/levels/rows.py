"""The core's rows as a level has them: with nothing that depends on how the game was run."""

import re
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from ...core.state.snapshot import Snapshot, take_snapshot
from ...core.state.state import State, Tables
from ...core.tables.entities import Entities
from ...core.tables.table import Table
from ...core.tables.tiles import Tiles
from ...core.timing.hub import Category
from ...protocol.columns import Columns
from ...protocol.commands import Emit
from ...protocol.ids import INDEX_MASK
from .content import LevelContent

_Rows = TypeVar("_Rows", bound=Columns)
_OF_THE_RUN = {"polled", "on_screen", "cause", "echo"}
_GODOTS_NUMBER = re.compile(r"(@\w+)@\d+")


def lasting_rows(state: State) -> Snapshot:
    """Without pings and traces. Its clock is at 0, and nobody believes anything."""
    entities = {name: _as_put(table) for name, table in vars(state.scene.entities).items()}
    tables = {
        name: _as_put(table)
        for name, table in vars(state.tables).items()
        if name not in ("pings", "traces")
    }
    hub = state.schedule.hub
    budgets = {name: Category(each.budget) for name, each in sorted(hub.categories.items())}
    return replace(
        take_snapshot(State(Entities(**entities), Tables(**tables))),
        settings=state.settings,
        budget=hub.budget,
        categories={name: each for name, each in budgets.items() if each != Category()},
        ray_budget=state.schedule.ray_queue.budget,
        ambient_light=state.ambient_light,
    )


def endless_pings(state: State) -> Emit:
    indices = state.pings.indices_by_age()
    indices = indices[np.isinf(state.pings.read("duration")[indices])]
    return _without_blanks(Emit, state.pings.take_as(Emit, indices))


def settle(content: LevelContent, space: int) -> None:
    """Put the anchors where their nodes are, and number the spaces, which were instance ids."""
    snapshot, nodes, pings = content.snapshot, content.nodes, content.endless_pings
    anchors = snapshot.entities.anchors
    known = nodes.keep(anchors.holds(nodes.anchor))
    anchors.position[known.anchor & INDEX_MASK] = known.position
    anchors.facing[known.anchor & INDEX_MASK] = known.facing
    sources = pings.read("source")
    follows = pings.read("follows_source") & anchors.holds(sources)
    follows[follows] = anchors.read("placed")[sources[follows] & INDEX_MASK]
    pings.position[follows] = anchors.position[sources[follows] & INDEX_MASK]

    numbers = {0: 0, space: 0}
    parts = (snapshot.entities, snapshot.tables)
    for rows in (pings, *(table for part in parts for table in vars(part).values())):
        if "space" in rows.declared and rows.has("space"):
            rows.space[:] = [numbers.setdefault(each, len(numbers)) for each in rows.space.tolist()]


def _as_put(table: Table) -> Any:
    """Of what the core keeps beside a row, only a grid's cells are no part of the run."""
    put = next(kind for kind in type(table).__mro__ if kind.__name__.startswith("Put"))
    kind: Any = Tiles if isinstance(table, Tiles) else put
    rows = _without_blanks(kind, table.take_as(kind, table.used_indices()))
    if rows.has("name"):
        rows.name[:] = [_GODOTS_NUMBER.sub(r"\1", name) for name in rows.name]
    copy = table.empty()
    if rows.size:
        copy.put(rows)
    return copy


def _without_blanks(kind: type[_Rows], rows: Columns) -> _Rows:
    """In the declared order. Which columns exist depends on what has been read."""
    columns = {
        name: rows.read(name)
        for name, column in kind.declared.items()
        if name not in _OF_THE_RUN and rows.has(name) and not column.is_blank(rows.read(name))
    }
    return kind.of(rows.size, columns)
