"""The pieces of the save format. Each writes a value as strict JSON, and reads it back checked.

Numbers that a JSON writer might round, and those that JSON has no word for, travel as text.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from .numbering import Numbering


class SaveError(ValueError):
    """The data is not a save that this version can load."""


class Form(NamedTuple):
    write: Callable[[Any], Any]
    read: Callable[[str, Any], Any]
    """Takes the place in the save, for the error, and the data."""
    default: Any = None
    """If there is one, a record leaves it out."""


def expected(place: str, what: str, data: object) -> SaveError:
    shown = repr(data)[:40] if isinstance(data, (str, float, bool)) else type(data).__name__
    return SaveError(f"{place} must be {what}, not {shown}")


def _write_float(value: float) -> float | str:
    is_short = value == 0 or (1e-4 < abs(value) < 1e9 and float(f"{value:.9g}") == value)
    return float(value) if is_short else repr(float(value))


def _read_float(place: str, data: Any) -> float:
    try:
        if type(data) in (float, int, str):
            return float(data)
    except (ValueError, OverflowError):
        pass
    raise expected(place, "a number", data)


def whole(least: int, most: int) -> Form:
    def read(place: str, data: Any) -> int:
        try:
            is_whole = type(data) in (int, str) or (type(data) is float and data.is_integer())
            if is_whole and least <= int(data) <= most:
                return int(data)
        except ValueError:
            pass
        raise expected(place, f"a whole number from {least} to {most}", data)

    return Form(lambda value: int(value) if abs(value) < 1e9 else str(int(value)), read)


def _exactly(kind: type, what: str) -> Form:
    def read(place: str, data: Any) -> Any:
        if type(data) is not kind:
            raise expected(place, what, data)
        return data

    return Form(kind, read)


FLOAT = Form(_write_float, _read_float)
TEXT = _exactly(str, "text")
FLAG = _exactly(bool, "true or false")
_LIST = _exactly(list, "a list")
_DICT = _exactly(dict, "a dictionary")


def checked(form: Form, check: Callable[[str, Any], Any]) -> Form:
    """With one of the API's argument checks on top."""

    def read(place: str, data: Any) -> Any:
        try:
            return check(place, form.read(place, data))
        except (ValueError, TypeError) as error:
            raise SaveError(str(error)) from None

    return Form(form.write, read)


def list_of(form: Form) -> Form:
    def read(place: str, data: Any) -> list[Any]:
        items = _LIST.read(place, data)
        return [form.read(f"{place}[{index}]", each) for index, each in enumerate(items)]

    return Form(lambda values: [form.write(value) for value in values], read)


def repeating(form: Form) -> Form:
    """A list with few different items, as those `values` and each item's place among them."""
    parts = record(values=list_of(form), places=list_of(whole(0, 1 << 48)))

    def write(items: list[Any]) -> Any:
        values = Numbering()
        places = [values[item] for item in items]
        return parts.write({"values": values, "places": places})

    def read(place: str, data: Any) -> list[Any]:
        values, places = parts.read(place, data).values()
        if max(places, default=-1) >= len(values):
            raise SaveError(f"{place} names a value that isn't there")
        return [values[each] for each in places]

    return Form(write, read)


def by_name(form: Form) -> Form:
    def read(place: str, data: Any) -> dict[str, Any]:
        items = _DICT.read(place, data).items()
        return {TEXT.read(place, name): form.read(f"{place}.{name}", each) for name, each in items}

    return Form(lambda values: {str(name): form.write(values[name]) for name in values}, read)


def usually(default: object, form: Form) -> Form:
    return form._replace(default=default)


def record(**forms: Form) -> Form:
    def write(values: dict[str, Any]) -> dict[str, Any]:
        return {
            name: form.write(values[name])
            for name, form in forms.items()
            if form.default is None or values.get(name, form.default) != form.default
        }

    def read(place: str, data: Any) -> dict[str, Any]:
        _DICT.read(place, data)
        values = {}
        for name, form in forms.items():
            if name not in data and form.default is None:
                raise SaveError(f"{place} lacks {name}")
            values[name] = (
                form.read(f"{place}.{name}", data[name]) if name in data else form.default
            )
        return values

    return Form(write, read)


def columns(**forms: Form) -> Form:
    """Rows as lists of equal length. In Godot, that takes far less memory than records."""
    lists = record(**forms)

    def read(place: str, data: Any) -> Any:
        values = lists.read(place, data)
        if len(set(map(len, values.values()))) > 1:
            raise SaveError(f"the lists of {place} differ in length")
        return values

    return Form(lists.write, read)
