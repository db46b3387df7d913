"""Turns the code's rows and dataclasses into plain values under their stored names, and back."""

from __future__ import annotations

import dataclasses
import enum
import typing
from collections.abc import Iterator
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


class Field(NamedTuple):
    stored_name: str
    default: Any
    """What a file means by leaving it out."""
    live_default: Any
    codec: Codec | None
    """Of the rows or dataclass that it holds."""
    is_by_name: bool
    """Whether it holds a dictionary of those."""


class Codec:
    """How one class is stored at one place in a file, such as `"Send.ping"`."""

    def __init__(self, kind: type, place: str) -> None:
        self.kind, self.place = kind, place
        self.fields: dict[str, Field] = {}
        """By their names in the code."""
        for name, live_default, hint in _declarations(kind):
            stored_name = names.STORED_AS.get(self.key_in(names.STORED_AS, name), name)
            default = CATALOGUE.get(place, {}).get(stored_name, live_default)
            held = _class_in(hint)
            codec = held and Codec(held, f"{place}.{stored_name}")
            is_by_name = typing.get_origin(hint) is dict
            self.fields[name] = Field(stored_name, default, live_default, codec, is_by_name)
        self._live_names = {each.stored_name: name for name, each in self.fields.items()}
        self._new_defaults = {
            name: each
            for name, each in self.fields.items()
            if self.key_in(names.NEW_DEFAULTS, name)
        }

    def key_in(self, keys: typing.Container[str], name: str) -> str:
        """Which key of one of the maps in `names.py` speaks of a field. Empty if none does."""
        own = (f"{base.__name__}.{name}" for base in self.kind.__mro__)
        return next((key for key in own if key in keys), "")

    def write(self, value: Any) -> dict[str, Any]:
        if isinstance(value, Columns):
            given = vars(value) | {name: value.read(name) for name in self._new_defaults}
            return {self.fields[name].stored_name: values for name, values in given.items()}
        stored = {}
        for name, field in self.fields.items():
            each = getattr(value, name)
            if each is None and field.default is None:
                continue
            if field.codec and field.is_by_name:
                each = {key: field.codec.write(item) for key, item in each.items()}
            elif field.codec:
                each = field.codec.write(each)
            stored[field.stored_name] = each
        return stored

    def read(self, stored: Any) -> Any:
        values = self.by_live_name(stored)
        left_out = {name: each for name, each in self._new_defaults.items() if name not in values}
        if issubclass(self.kind, Columns):
            rows = self.kind(**values)
            for name, field in left_out.items():
                getattr(rows, name).fill(field.default)
            return rows
        for name, each in values.items():
            if codec := self.fields[name].codec:
                values[name] = (
                    {key: codec.read(item) for key, item in each.items()}
                    if self.fields[name].is_by_name
                    else codec.read(each)
                )
        return self.kind(**values, **{name: field.default for name, field in left_out.items()})

    def by_live_name(self, stored: dict[str, Any]) -> dict[str, Any]:
        values = {}
        for stored_name, value in stored.items():
            if stored_name in self._live_names:
                values[self._live_names[stored_name]] = value
            elif not self.key_in(names.DROPPED, stored_name):
                raise UnknownNameError(f"{self.place}.{stored_name}")
        return values

    def with_parts(self) -> Iterator[Codec]:
        yield self
        for field in self.fields.values():
            if field.codec:
                yield from field.codec.with_parts()


@cache
def codec_of(kind: type) -> Codec:
    """For a class that is stored under a name of its own, as a command is."""
    return Codec(kind, names.STORED_AS.get(kind.__name__, kind.__name__))


def _declarations(kind: type) -> Iterator[tuple[str, Any, Any]]:
    """Each field's name, default and type."""
    if issubclass(kind, Columns):
        for name, column in kind.declared.items():
            yield name, _as_literal(column.default), None
        return
    hints = typing.get_type_hints(kind)
    for field in dataclasses.fields(kind):
        default = REQUIRED if field.default is dataclasses.MISSING else field.default
        if field.default_factory is not dataclasses.MISSING:
            default = field.default_factory()
        yield field.name, _as_literal(default), hints[field.name]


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
