"""Argument checks. Each takes the field's name for its error, and returns the value to keep."""

from __future__ import annotations

import inspect
import math
from collections.abc import Callable, Iterable, Mapping, Set
from enum import Enum
from numbers import Integral, Real
from typing import Any, TypeAlias, TypeVar

import numpy as np

from .clock import MAX_SECONDS
from .constants import ALL_LAYERS, FLOAT32_OVERFLOW, MAX_INT, NO_BUDGET

Point: TypeAlias = tuple[float, float, float]
ORIGIN: Point = (0.0, 0.0, 0.0)

_LOW, _HIGH = -FLOAT32_OVERFLOW, FLOAT32_OVERFLOW
_Enum = TypeVar("_Enum", bound=Enum)
_Thing = TypeVar("_Thing")


def wrong_type(field: str, expected: str, value: object) -> TypeError:
    return TypeError(f"{field} must be {expected}, not {type(value).__name__}: {value!r:.60}")


def number(field: str, value: Any) -> float:
    if type(value) is float:
        return value
    if isinstance(value, bool) or not isinstance(value, (int, Real)):
        raise wrong_type(field, "a number", value)
    try:
        return float(value)
    except OverflowError:
        raise ValueError(f"{field} is too big for a float") from None


def point(field: str, value: Any) -> Point:
    if type(value) is not tuple and isinstance(value, (str, bytes, Mapping, Set)):
        raise wrong_type(field, "three numbers", value)
    try:
        x, y, z = value
    except TypeError:
        raise wrong_type(field, "three numbers", value) from None
    except ValueError:
        raise ValueError(f"{field} must be three numbers, not {value!r:.60}") from None
    if not (type(x) is type(y) is type(z) is float):
        x, y, z = number(field, x), number(field, y), number(field, z)
    if not (_LOW < x < _HIGH and _LOW < y < _HIGH and _LOW < z < _HIGH):
        raise ValueError(f"{field} must be finite as float32, not {(x, y, z)}")
    return x, y, z


def size(field: str, value: object) -> Point:
    if min(checked := point(field, value)) < 0:
        raise ValueError(f"{field} must be 0 or more along each axis, not {checked}")
    return checked


def amount(field: str, value: object) -> float:
    """Zero or more, infinity included."""
    if not (checked := number(field, value)) >= 0:
        raise ValueError(f"{field} must be 0 or more, not {value!r}")
    return checked + 0.0  # Turns -0.0 into 0.0.


def radius(field: str, value: object) -> float:
    checked = amount(field, value)
    return checked if checked < FLOAT32_OVERFLOW else math.inf


def finite_amount(field: str, value: object) -> float:
    if math.isinf(checked := amount(field, value)):
        raise ValueError(f"{field} must be finite")
    return checked


def share(field: str, value: object) -> float:
    if not 0 <= (checked := number(field, value)) <= 1:
        raise ValueError(f"{field} must be from 0 to 1, not {value!r}")
    return checked


def seconds(field: str, value: object) -> float:
    if (checked := amount(field, value)) > MAX_SECONDS:
        raise ValueError(f"{field} of {value!r} s is too big for the clock (at most 1e9 s)")
    return checked


def seconds_or_forever(field: str, value: object) -> float:
    return math.inf if number(field, value) == math.inf else seconds(field, value)


def flag(field: str, value: object) -> bool:
    if not isinstance(value, (bool, np.bool_)):
        raise wrong_type(field, "True or False", value)
    return bool(value)


def whole(field: str, value: object, least: int = -MAX_INT, most: int = MAX_INT) -> int:
    if isinstance(value, bool) or not isinstance(value, (int, Integral)):
        raise wrong_type(field, "a whole number", value)
    if not least <= int(value) <= most:
        raise ValueError(f"{field} must be from {least} to {most}, not {value}")
    return int(value)


def mask(field: str, value: object) -> int:
    return whole(field, value, 0, ALL_LAYERS)


def budget(field: str, value: object) -> int:
    return whole(field, value, NO_BUDGET)


def text(field: str, value: object) -> str:
    if not isinstance(value, str):
        raise wrong_type(field, "a string", value)
    return value


def direction(field: str, value: object) -> Point:
    if max(map(abs, checked := point(field, value))) <= 2.0**-150:  # As float32, that is zero.
        raise ValueError(f"{field} must not be zero")
    return checked


def angle(field: str, value: object) -> float:
    if not 0 <= (checked := number(field, value)) <= 360:
        raise ValueError(f"{field} must be from 0 to 360 degrees, not {value!r}")
    return checked


def name(field: str, value: object) -> str:
    if not (checked := text(field, value)):
        raise ValueError(f"{field} must not be empty")
    return checked


def names(field: str, values: object) -> tuple[str, ...]:
    return list_of(field, values, name)


def key(value: object) -> str | None:
    return None if value is None else name("key", value)


def member_of(kind: type[_Enum]) -> Callable[[str, object], _Enum]:
    def check(field: str, value: object) -> _Enum:
        if not isinstance(value, kind):
            choices = ", ".join(f"{kind.__name__}.{member.name}" for member in kind)
            raise wrong_type(field, f"one of {choices}", value)
        return value

    return check


def list_of(field: str, values: object, check: Callable[[str, Any], _Thing]) -> tuple[_Thing, ...]:
    if isinstance(values, (str, bytes)) or not isinstance(values, Iterable):
        raise wrong_type(field, "a list", values)
    return tuple(check(f"each of {field}", value) for value in values)


def name_of(function: object) -> str:
    return getattr(function, "__qualname__", None) or type(function).__qualname__


def callback(field: str, function: object, *arguments: str) -> Callable[..., Any]:
    """Something that can be called with these positional arguments."""
    if not callable(function):
        raise wrong_type(field, "callable", function)
    try:
        signature = inspect.signature(function)
    except ValueError:  # Some built-ins don't tell.
        return function
    try:
        signature.bind(*arguments)
    except TypeError:
        raise TypeError(
            f"{field} must take ({', '.join(arguments)}), but {name_of(function)} takes {signature}"
        ) from None
    return function
