"""The pieces of the save format. Each writes a value as strict JSON, and reads it back checked.

Numbers that a JSON writer might round, and those that JSON has no word for, travel as text.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from typing import Any, NamedTuple

from ..codec import REQUIRED, StoredFields, UnknownNameError


class SaveError(ValueError):
    """The data is not a save that this version can load."""


class Form(NamedTuple):
    write: Callable[[Any], Any]
    read: Callable[[str, Any], Any]
    """Takes the place in the save, for the error, and the data."""
    default: Any = REQUIRED
    """If there is one, a record leaves it out."""


class Numbering(dict[Hashable, int]):
    """Gives whatever is looked up the next number, from 0, unless it has one."""

    def __missing__(self, value: Hashable) -> int:
        self[value] = len(self)
        return self[value]


RECORDS: list[StoredFields] = []
"""Of every `record`, for the catalogue."""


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


def number(least: float, most: float) -> Form:
    def read(place: str, data: Any) -> float:
        if not least <= (value := _read_float(place, data)) <= most:
            raise expected(place, f"from {least} to {most}", value)
        return value

    return Form(_write_float, read)


def _exactly(kind: type, what: str) -> Form:
    def read(place: str, data: Any) -> Any:
        if type(data) is not kind:
            raise expected(place, what, data)
        return data

    return Form(kind, read)


FLOAT = Form(_write_float, _read_float)
INT = whole(-(2**63), 2**63 - 1)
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


def check_places(place: str, places: Iterable[int], items: list[Any], word: str) -> None:
    if max(places, default=-1) >= len(items):
        raise SaveError(f"{place} names a {word} that isn't there")


def repeating(name: str, form: Form) -> Form:
    """A list with few different items, as those `values` and each item's place among them."""
    parts = record(name, values=list_of(form), places=list_of(whole(0, 1 << 48)))

    def write(items: list[Any]) -> Any:
        values = Numbering()
        places = [values[item] for item in items]
        return parts.write({"values": values, "places": places})

    def read(place: str, data: Any) -> list[Any]:
        values, places = parts.read(place, data).values()
        check_places(place, places, values, "value")
        return [values[each] for each in places]

    return Form(write, read)


def by_name(form: Form) -> Form:
    def read(place: str, data: Any) -> dict[str, Any]:
        items = _DICT.read(place, data).items()
        return {TEXT.read(place, name): form.read(f"{place}.{name}", each) for name, each in items}

    return Form(lambda values: {str(name): form.write(values[name]) for name in values}, read)


def usually(default: object, form: Form) -> Form:
    return form._replace(default=default)


def record(name: str, kind: type | None = None, is_open: bool = False, /, **forms: Form) -> Form:
    """`name` is its place in the catalogue, and `kind` the class that declares its fields.

    If it `is_open`, it passes over the keys that it doesn't know.
    """
    stored = StoredFields(name, kind, {field: form.default for field, form in forms.items()})
    RECORDS.append(stored)
    left_out = {
        field: forms[field].write(each.default)
        for field, each in stored.fields.items()
        if each.default is not REQUIRED
    }

    def write(values: dict[str, Any]) -> dict[str, Any]:
        return {
            stored.fields[field].stored_name: data
            for field, form in forms.items()
            if (field in values or field not in left_out)
            and (data := form.write(values[field])) != left_out.get(field, REQUIRED)
        }

    def read(place: str, data: Any) -> dict[str, Any]:
        try:
            given = left_out | stored.by_live_name(_DICT.read(place, data), is_open=is_open)
        except UnknownNameError as error:
            raise SaveError(f"the save {error}; update Pings to load it") from None
        values = {}
        for field, each in stored.fields.items():
            if field not in given:
                raise SaveError(f"{place} lacks {each.stored_name}")
            values[field] = forms[field].read(f"{place}.{each.stored_name}", given[field])
        return values

    return Form(write, read)
