"""Splits the work of a ping type's `__init__`: the fields that can be copied in, and the rest."""

import dataclasses
import inspect
from collections.abc import Callable, Container, Iterable
from typing import Any


def plain_defaults(kind: Any) -> dict[str, object]:
    """Of the optional keywords that have no factory."""
    return {
        field.name: field.default
        for field in dataclasses.fields(kind)
        if field.init and field.kw_only and field.default is not dataclasses.MISSING
    }


def watches_sets(kind: Any, names: Iterable[str]) -> bool:
    """Whether a descriptor, or a subclass's `__setattr__`, must see one of these fields set."""
    members = (inspect.getattr_static(kind, name, None) for name in names)
    has_own_setattr = sum("__setattr__" in vars(base) for base in kind.__mro__[:-1]) > 1
    return has_own_setattr or any(map(inspect.isdatadescriptor, members))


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
