"""Changed values for a replay, such as `FootstepPing.radius = 6`."""

from collections.abc import Mapping
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from ..core.tables.entities import Types
from ..formats.codec import codec_of
from ..formats.recordings.entries import read_entry
from ..protocol.clock import spans_to_ticks
from ..protocol.columns import Columns, Ints
from ..protocol.commands import Emit, PutTypes
from ..protocol.field import Field, added_fields, fields_of
from .character_changes import FIELD_NAMES, Change, CharacterChanges, fields_called
from .player import Player

_Rows = TypeVar("_Rows", bound=Columns)
FIELDS = fields_of(Emit) | added_fields(Emit)
del FIELDS["position"]


def checked(target: str, value: object) -> object:
    """The value, if some field of the target's name can have it."""
    *others, last = fields_for(target)
    for field in others:
        with suppress(TypeError, ValueError):
            return field.check(field.name, value)
    return last.check(last.name, value)


def fields_for(target: str) -> list[Field]:
    owner, _, name = target.rpartition(".")
    fields = [*([FIELDS[name]] if name in FIELDS else []), *fields_called(name)]
    if not (owner and fields):
        raise ValueError(
            f"{target!r} must be a ping type, a dot and one of these fields: {', '.join(FIELDS)}; "
            f"or a listener or a mind, a dot and one of these: {', '.join(FIELD_NAMES)}"
        )
    return fields


class Changes:
    """One of a ping type applies to its subtypes too. Of two for one field, the later wins."""

    def __init__(self, values: Mapping[str, Any], path: Path) -> None:
        self._values: dict[tuple[str, str], object] = {}
        self.characters = CharacterChanges()
        type_names = cache(partial(_type_names_in, path))
        for target, value in values.items():
            checked(target, value)
            owner, _, field = target.rpartition(".")
            # A listener has a radius as a ping does, and may have a ping type's name.
            if field in FIELDS and (field not in FIELD_NAMES or owner in type_names()):
                self._values[owner, field] = FIELDS[field].check(field, value)
            else:
                self.characters.changes.append(Change(owner, field, value))

    def apply(self, rows: _Rows, type_ids: Ints, types: Types) -> _Rows:
        """The rows with the changes that they have columns for."""
        rows = rows.alias()
        for (type_name, field), value in self._values.items():
            if field in rows.declared:
                hit = np.isin(type_ids, _subtypes(types, type_name))
                if hit.any():
                    vars(rows)[field] = values = rows.read(field).copy()
                    values[hit] = value
        return rows

    def apply_to_live(self, pings: _Rows, types: Types) -> _Rows:
        pings = self.apply(pings, pings.read("type"), types)
        for field, in_ticks in (("duration", "span"), ("interval", "period")):
            if in_ticks in pings.declared and any(each == field for _, each in self._values):
                vars(pings)[in_ticks] = spans_to_ticks(pings.read(field))
        return pings

    def check_names(self, types: Types) -> None:
        """After the replay, by when all have been met."""
        names = sorted({str(name) for name in types.read("name")[types.used_indices()]})
        no_type = "the recording has no ping type {!r}; it has {}"
        for type_name, _ in self._values:
            if type_name not in names:
                raise ValueError(no_type.format(type_name, ", ".join(names) or "none"))
        for change, others in self.characters.unused():
            problem = f"listener or mind {change.owner!r} with a field {change.name}"
            problem += f"; these have one: {others}" if others else ""
            if change.name in FIELDS:
                as_type = no_type.format(change.owner, ", ".join(names) or "none")
                raise ValueError(f"{as_type}. Nor has it a {problem}")
            raise ValueError(f"the recording has no {problem}")


def _type_names_in(path: Path) -> set[str]:
    """It reads the file through, and plays none of it."""
    player, stored_name = Player(path), codec_of(PutTypes).place
    names = set(player.engine.state.scene.entities.types.read("name"))
    with player.guarded():
        while (entries := player.reader.read()) is not None:
            for name, values, *_ in entries:
                if name == stored_name:
                    names.update(read_entry(name, values).read("name"))
    return names


def _subtypes(types: Types, name: str) -> list[int]:
    used = types.take(types.used_indices())
    named = set(used.id[used.read("name") == name].tolist())
    lineages = zip(used.id.tolist(), used.read("lineage"), strict=True)
    return [own for own, lineage in lineages if not named.isdisjoint(lineage)]
