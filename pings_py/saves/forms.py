"""The pieces of the save format. Each writes a value as strict JSON, and reads it back checked.

Numbers that a JSON writer might round, and those that JSON has no word for, travel as text.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple


class SaveError(ValueError):
    """The data is not a save that this version can load."""


class Form(NamedTuple):
    write: Callable[[Any], Any]
    read: Callable[[str, Any], Any]
    """Takes the place in the save, for the error, and the data."""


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


def by_name(form: Form) -> Form:
    def read(place: str, data: Any) -> dict[str, Any]:
        items = _DICT.read(place, data).items()
        return {TEXT.read(place, name): form.read(f"{place}.{name}", each) for name, each in items}

    return Form(lambda values: {str(name): form.write(values[name]) for name in values}, read)


def record(**forms: Form) -> Form:
    def read(place: str, data: Any) -> dict[str, Any]:
        for name in forms.keys() - _DICT.read(place, data).keys():
            raise SaveError(f"{place} lacks {name}")
        return {name: form.read(f"{place}.{name}", data[name]) for name, form in forms.items()}

    return Form(lambda values: {name: forms[name].write(values[name]) for name in forms}, read)
