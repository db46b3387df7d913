"""Marks the methods that a component's twins on other machines may call."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeVar

from ..protocol import checks
from ..protocol.enums import Callers

_Method = TypeVar("_Method", bound=Callable[..., Any])

SERVER_ID = 1
_MARK = "_pings_callers"
# The annotations that can be held against an argument, also when they are text.
_PLAIN_TYPES: dict[str, tuple[type, ...]] = {
    "int": (int,),
    "float": (float, int),
    "bool": (bool,),
    "str": (str,),
    "list": (list,),
    "dict": (dict,),
}


def remote(callers: Callers = Callers.SERVER) -> Callable[[_Method], _Method]:
    """Let `call_server`, `call_client` and `call_clients` reach a method of a component."""
    if callable(callers):
        raise TypeError("write @remote() with its brackets")
    callers = checks.member_of(Callers)("callers", callers)

    def mark(method: _Method) -> _Method:
        setattr(method, _MARK, callers)
        return method

    return mark


# Asked for each component that is made, and on each call.
@lru_cache(maxsize=256)
def remote_methods(kind: type) -> dict[str, Callers]:
    marked = inspect.getmembers_static(kind, lambda member: hasattr(member, _MARK))
    return {name: getattr(method, _MARK) for name, method in marked}


def takes(method: Callable[..., Any], arguments: list[Any]) -> bool:
    """Whether the arguments fit in number, and in type where that is annotated plainly."""
    signature = inspect.signature(method)
    try:
        bound = signature.bind(*arguments)
    except TypeError:
        return False
    for name, value in bound.arguments.items():
        parameter = signature.parameters[name]
        wanted = str(getattr(parameter.annotation, "__name__", parameter.annotation))
        kinds = _PLAIN_TYPES.get(wanted.partition("[")[0])
        values = value if parameter.kind is parameter.VAR_POSITIONAL else [value]
        if kinds and any(type(each) not in kinds for each in values):
            return False
    return True
