"""Changed values of listeners and minds for a replay, such as `Clerk/Eyes.angle = 40`."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from typing import Any

import numpy as np

from ..core.tables.entities import Entities
from ..core.tables.table import Table
from ..protocol.columns import Identified, Ints
from ..protocol.entities import PutHandlers, PutListeners
from ..protocol.field import Field, fields_of
from ..protocol.ids import INDEX_BITS, INDEX_MASK
from ..protocol.minds import AskMindProblems, PutMinds, PutSenses, problems_of
from ..protocol.sight import PutEyes

_Row = dict[str, Any]
_ZONE, _STAGE = fields_of(PutEyes.Zone), fields_of(PutMinds.Stage)
_FIELDS: dict[type, dict[str, Field]] = {
    PutListeners: fields_of(PutListeners),
    PutEyes: fields_of(PutEyes),
    PutEyes.Zone: _ZONE,
    PutHandlers: {"min_attenuation": fields_of(PutHandlers)["min_attenuation"]},
    PutMinds: {name: fields_of(PutMinds)[name] for name in ("decay", "same_place")},
    PutSenses: {name: fields_of(PutSenses)[name] for name in ("rate", "gain", "cap")},
    PutMinds.Stage: {name: _STAGE[name] for name in ("at", "hold")},
}
# Zones and senses both have a gain, so a change is of a sense or a stage only if it names one.
_ONLY_BY_NAME = (PutSenses, PutMinds.Stage)
_MOST_NAMES = 12


def fields_called(name: str) -> list[Field]:
    return [fields[name] for fields in _FIELDS.values() if name in fields]


FIELD_NAMES = list(dict.fromkeys(name for fields in _FIELDS.values() for name in fields))


@dataclass
class Change:
    owner: str
    """A listener or a mind, and perhaps after a dot one of its zones, senses or stages."""
    name: str
    value: object
    is_used: bool = False
    others: set[str] = field(default_factory=set)
    """Those that have such a field, but that it doesn't name."""

    def fits(self, names: list[str], parts: list[str], *, needs_part: bool) -> bool:
        choices = [] if needs_part else [self.owner]
        endings = (f".{part}" for part in parts)
        choices += [self.owner.removesuffix(end) for end in endings if self.owner.endswith(end)]
        return any(_matches(choice, name) for choice in choices for name in names)


def _matches(pattern: str, name: str) -> bool:
    """By whole parts of its path, in which a star stands for anything."""
    return fnmatchcase(f"/{name}/", f"*/{pattern.replace('[', '[[]')}/*")


class CharacterChanges:
    """They hold throughout, whatever the game sets. Of two for one field, the later wins."""

    def __init__(self) -> None:
        self.changes: list[Change] = []
        self.problem = ""
        """Why a change can't be made, once that is known."""
        self._put: list[Identified] = []

    def note_all(self, entities: Entities) -> None:
        for kind, table in _tables_of(entities).items():
            self._put.append(kind(id=table.id[table.used_indices()]))

    def passing(self, rows: Identified, entities: Entities) -> Identified:
        """A command of the game's, to be passed on."""
        if not (self.changes and type(rows) in _FIELDS):
            return rows
        if isinstance(rows, PutMinds):
            # Its own stages would move its traces, even if they were replaced at once.
            return PutMinds.from_rows(self._edited(PutMinds, rows, entities))
        self._put.append(rows)
        return rows

    def take_amendments(self, entities: Entities) -> Iterator[Identified]:
        """After a run of `Put` commands, since a row may come ahead of the one with its name."""
        put, self._put = self._put, []
        for rows in put if self.changes else ():
            yield from self._amended(type(rows), rows.id, entities)
            if isinstance(rows, PutSenses) and rows.has("handler"):
                yield from self._amended(PutHandlers, rows.handler, entities)
                yield from self._amended(PutMinds, np.unique(rows.mind), entities)

    def unused(self) -> Iterator[tuple[Change, str]]:
        """Each change that has met nobody, with the names that it could have had."""
        for change in self.changes:
            if not change.is_used:
                names = sorted(change.others)
                yield change, ", ".join(names[:_MOST_NAMES] + ["..."] * bool(names[_MOST_NAMES:]))

    def _amended(self, kind: type[Identified], ids: Ints, entities: Entities) -> list[Identified]:
        table = _tables_of(entities)[kind]
        rows = table.take_as(kind, table.indices_of(ids))
        pairs = zip(rows.to_rows(), self._edited(kind, rows, entities), strict=True)
        changed = [after for before, after in pairs if repr(before) != repr(after)]
        return [kind.from_rows(changed)] if changed else []

    def _edited(self, kind: type, rows: Identified, entities: Entities) -> Iterator[_Row]:
        names = _Names(entities)
        for row in rows.to_rows():
            if kind is PutListeners:
                self._edit(kind, row, names.of_listener(row["id"]))
                row["max_range"] = row["max_range"] or math.inf
            elif kind is PutEyes:
                self._edit_eyes(row, names.of_listener(row["listener"]))
            elif kind is PutMinds:
                called = [row["name"], *names.numbers_of_mind[row["id"]]]
                self._edit(kind, row, called)
                self._edit_stages(row, called)
            else:
                self._edit_sense(kind, row, *names.of_handler(row.get("handler", row["id"])))
            yield row

    def _edit_eyes(self, row: _Row, names: list[str]) -> None:
        self._edit(PutEyes, row, names)
        numbers = np.reshape(row["zones"], (len(row["zone_names"]), len(_ZONE))).tolist()
        zones = [dict(zip(_ZONE, each, strict=True)) for each in numbers]
        for number, (zone, called) in enumerate(zip(zones, row["zone_names"], strict=True), 1):
            self._edit(PutEyes.Zone, zone, names, [str(called), str(number)])
        row["zones"] = tuple(float(value) for zone in zones for value in zone.values())

    def _edit_sense(self, kind: type, row: _Row, names: list[str], sense: str) -> None:
        if self._edit(kind, row, names, [sense]) and kind is PutSenses and row["rate"]:
            described = row | {"name": sense, "key": sense, "is_report": False}
            self._refuse(names[0], problems_of(AskMindProblems(senses=[described])))

    def _edit_stages(self, row: _Row, names: list[str]) -> None:
        stages = [dict(stage) for stage in row["stages"]]
        edits = [self._edit(PutMinds.Stage, each, names, [each["name"]]) for each in stages]
        if any(edits):
            row["stages"] = stages
            self._refuse(row["name"], problems_of(AskMindProblems(stages=stages)))

    def _edit(self, kind: type, row: _Row, names: list[str], parts: Iterable[str] = ()) -> bool:
        parts, is_edited = [part for part in parts if part], False
        for change in self.changes:
            if change.name not in _FIELDS[kind]:
                continue
            if not change.fits(names, parts, needs_part=kind in _ONLY_BY_NAME):
                change.others.add(".".join([names[0], *parts[:1]]))
                continue
            change.is_used = is_edited = True
            try:
                row[change.name] = _FIELDS[kind][change.name].check(change.name, change.value)
            except (TypeError, ValueError) as error:
                self._refuse(names[0], [str(error)])
        return is_edited

    def _refuse(self, name: str, problems: list[str]) -> None:
        if problems and not self.problem:
            self.problem = f"{name} can't be changed so. {problems[0]}"


class _Names:
    """Instances of one scene may share a name, so a listener's number names it and its mind too."""

    def __init__(self, entities: Entities) -> None:
        self._entities = entities
        senses = entities.senses.take(entities.senses.used_indices())
        self._mind_of = dict(zip(senses.handler.tolist(), senses.mind.tolist(), strict=True))
        self.numbers_of_mind: defaultdict[int, set[str]] = defaultdict(set)
        for handler, mind in self._mind_of.items():
            self.numbers_of_mind[mind].add(self.of_listener(self._listener_of(handler))[1])

    def of_listener(self, listener: int) -> list[str]:
        return [_value(self._entities.listeners, listener, "name"), f"#{listener >> INDEX_BITS}"]

    def of_handler(self, handler: int) -> tuple[list[str], str]:
        """With the name of its ping type."""
        entities, names = self._entities, self.of_listener(self._listener_of(handler))
        if mind := self._mind_of.get(handler):
            names = [_value(entities.minds, mind, "name"), *names, *self.numbers_of_mind[mind]]
        return names, _value(entities.types, _value(entities.handlers, handler, "type"), "name")

    def _listener_of(self, handler: int) -> int:
        responder = _value(self._entities.handlers, handler, "responder")
        return int(_value(self._entities.responders, responder, "listener"))


def _tables_of(entities: Entities) -> dict[type[Identified], Table]:
    return {
        PutListeners: entities.listeners,
        PutEyes: entities.eyes,
        PutHandlers: entities.handlers,
        PutMinds: entities.minds,
        PutSenses: entities.senses,
    }


def _value(table: Table, row_id: int, name: str) -> Any:
    index = row_id & INDEX_MASK
    return table.peek(name)[index] if index < table.size else table.declared[name].default
