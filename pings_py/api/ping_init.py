"""The `__init__` of a ping type. Most pings leave most fields alone, and those cost it nothing."""

import dataclasses
import functools
from collections.abc import Callable, Mapping
from typing import Any


def init_that_fills(kind: Any, untouched: Mapping[str, object]) -> Callable[..., None]:
    """Like the dataclass's own, but it copies in the `untouched` values with no assignments."""
    init_the_rest = _init_without(kind, untouched)

    @functools.wraps(kind.__init__)
    def init(self: object, /, *arguments: object, **given: object) -> None:
        self.__dict__.update(untouched)
        rest = {}
        for name, value in given.items():
            if name in untouched:
                setattr(self, name, value)
            else:
                rest[name] = value
        init_the_rest(self, *arguments, **rest)

    return init


def _init_without(kind: Any, left_out: Mapping[str, object]) -> Callable[..., None]:
    """Has `dataclasses` write it, so that factories, `InitVar` and the errors are as anywhere."""
    fields = {key: each for key, each in kind.__dataclass_fields__.items() if key not in left_out}
    members = {"__dataclass_fields__": fields, "__dataclass_params__": kind.__dataclass_params__}
    if hasattr(kind, "__post_init__"):
        members["__post_init__"] = kind.__post_init__
    base = type(kind.__name__, (), members)
    twin: Any = type(kind.__name__, (base,), {"__qualname__": kind.__qualname__})
    dataclasses.dataclass(twin, repr=False, eq=False)
    init: Callable[..., None] = twin.__init__
    return init
