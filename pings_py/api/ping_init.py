"""Splits the work of a ping type's `__init__`: the fields that can be copied in, and the rest."""

import dataclasses
import inspect
from collections.abc import Callable, Container
from typing import Any


def plain_defaults(kind: Any) -> dict[str, object]:
    """Of the optional keywords that no descriptor, nor a subclass's `__setattr__`, must see."""
    if sum("__setattr__" in vars(base) for base in kind.__mro__[:-1]) > 1:
        return {}
    return {
        field.name: field.default
        for field in dataclasses.fields(kind)
        if field.init and field.kw_only and field.default is not dataclasses.MISSING
        if not inspect.isdatadescriptor(inspect.getattr_static(kind, field.name, None))
    }


def init_without(kind: Any, left_out: Container[str]) -> tuple[Callable[..., None], bool]:
    """An `__init__` for the other fields, and whether it does anything but refuse arguments.

    `dataclasses` writes it, so that factories, `InitVar` and the errors are as anywhere.
    """
    fields = {key: each for key, each in kind.__dataclass_fields__.items() if key not in left_out}
    members = {"__dataclass_fields__": fields, "__dataclass_params__": kind.__dataclass_params__}
    if has_post_init := hasattr(kind, "__post_init__"):
        members["__post_init__"] = kind.__post_init__
    base = type(kind.__name__, (), members)
    twin: Any = type(kind.__name__, (base,), {"__qualname__": kind.__qualname__})
    dataclasses.dataclass(twin, repr=False, eq=False)
    return twin.__init__, bool(fields) or has_post_init
