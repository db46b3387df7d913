"""Turns the code's rows and dataclasses into plain values under their stored names, and back."""

from __future__ import annotations

import dataclasses
import enum
import typing
from collections.abc import Callable, Container, Iterator
from functools import cache
from typing import Any, NamedTuple

from ..protocol.columns import Columns
from . import names
from .catalogue import CATALOGUE

REQUIRED = ...
"""In place of the default of a field that every file has."""


class UnknownNameError(ValueError):
    """A file holds something that this version would lose."""

    def __init__(self, place: str) -> None:
        super().__init__(f"holds {place!r:.80}, which this Pings doesn't know")


class StoredField(NamedTuple):
    stored_name: str
    default: Any
    """What a file means by leaving it out."""
    live_default: Any


class StoredFields:
    """The fields at one place in a file, such as `"Send.ping"`, by their names in the code."""

    def __init__(self, place: str, kind: type | None, live_defaults: dict[str, Any]) -> None:
        self.place = place
        self.owners = [base.__name__ for base in kind.__mro__] if kind else [place]
        """What `names.py` may call these fields' class."""
        self.fields: dict[str, StoredField] = {}
        for name, live_default in live_defaults.items():
            stored_name = names.STORED_AS.get(self.key_in(names.STORED_AS, name), name)
            literal = _as_literal(live_default)
            default = CATALOGUE.get(place, {}).get(stored_name, literal)
            self.fields[name] = StoredField(stored_name, default, literal)
        self._live_names = {each.stored_name: name for name, each in self.fields.items()}

    def key_in(self, keys: Container[str], name: str) -> str:
        """Which key of one of the maps in `names.py` speaks of a field. Empty if none does."""
        return next((key for owner in self.owners if (key := f"{owner}.{name}") in keys), "")

    def by_live_name(self, stored: dict[str, Any], *, is_open: bool = False) -> dict[str, Any]:
        values = {}
        for stored_name, value in stored.items():
            if stored_name in self._live_names:
                values[self._live_names[stored_name]] = value
            elif not (is_open or self.key_in(names.DROPPED, stored_name)):
                raise UnknownNameError(f"{self.place}.{stored_name}")
        return values


class Codec(StoredFields):
    """Writes and reads one class of rows, or one dataclass."""

    def __init__(self, place: str, kind: type) -> None:
        super().__init__(place, kind, _live_defaults(kind))
        self.kind = kind
        hints = {} if issubclass(kind, Columns) else typing.get_type_hints(kind)
        self.parts = {
            name: Codec(f"{place}.{field.stored_name}", held)
            for name, field in self.fields.items()
            if (held := _class_in(hints.get(name)))
        }
        """Of the fields that hold rows or a dataclass, or a dictionary of those."""
        self._dicts = {name for name in self.parts if typing.get_origin(hints[name]) is dict}
        self._old_defaults = {
            name: field.default
            for name, field in self.fields.items()
            if self.key_in(names.NEW_DEFAULTS, name)
        }

    def write(self, value: Any) -> dict[str, Any]:
        if isinstance(value, Columns):
            values = vars(value) | {name: value.read(name) for name in self._old_defaults}
        else:
            values = {name: getattr(value, name) for name in self.fields}
            self._convert_parts(values, Codec.write)
        return {
            self.fields[name].stored_name: each
            for name, each in values.items()
            if each is not None or self.fields[name].default is not None
        }

    def read(self, stored: Any) -> Any:
        values = self.by_live_name(stored)
        if not issubclass(self.kind, Columns):
            self._convert_parts(values, Codec.read)
            return self.kind(**self._old_defaults | values)
        rows = self.kind(**values)
        for name in self._old_defaults.keys() - values.keys():
            getattr(rows, name).fill(self._old_defaults[name])
        return rows

    def with_parts(self) -> Iterator[Codec]:
        yield self
        for part in self.parts.values():
            yield from part.with_parts()

    def _convert_parts(self, values: dict[str, Any], convert: Callable[[Codec, Any], Any]) -> None:
        for name, part in self.parts.items():
            if name in self._dicts and name in values:
                values[name] = {key: convert(part, each) for key, each in values[name].items()}
            elif values.get(name) is not None:
                values[name] = convert(part, values[name])


@cache
def codec_of(kind: type) -> Codec:
    """For a class that is stored under a name of its own, as a command is."""
    return Codec(names.STORED_AS.get(kind.__name__, kind.__name__), kind)


def _live_defaults(kind: Any) -> dict[str, Any]:
    if issubclass(kind, Columns):
        return {name: column.default for name, column in kind.declared.items()}
    defaults = {}
    for field in dataclasses.fields(kind):
        defaults[field.name] = REQUIRED if field.default is dataclasses.MISSING else field.default
        if field.default_factory is not dataclasses.MISSING:
            defaults[field.name] = field.default_factory()
    return defaults


def _as_literal(default: object) -> object:
    if isinstance(default, enum.Enum):
        return default.value
    if isinstance(default, Columns) or dataclasses.is_dataclass(default):
        return {}
    return default.tolist() if hasattr(default, "tolist") else default


def _class_in(hint: Any) -> type | None:
    """The rows or dataclass that a type such as `Runs | None` or `dict[str, Category]` names."""
    for each in (hint, *typing.get_args(hint)):
        if isinstance(each, type) and (issubclass(each, Columns) or dataclasses.is_dataclass(each)):
            return each
    return None
