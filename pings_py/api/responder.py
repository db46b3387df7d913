"""Responders and their handlers."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, TypeAlias, TypedDict, TypeVar, Unpack

from ..protocol import checks
from ..protocol.enums import Relation
from .ping import Ping, ping_type
from .tables.listeners import Handler, ListenerRecord, ResponderRecord

_Method = TypeVar("_Method", bound=Callable[..., Any])
_MARK = "_responds_to"


class Options(TypedDict, total=False):
    """What a handler can ask for."""

    ancestors_only: bool
    """Only pings whose source is the listener or one of its ancestors."""
    ignore_own: bool
    """No pings whose source is the listener's parent or lies below it."""
    min_attenuation: float
    """Only pulses that arrive at least this strong."""
    by_chance: bool
    """Each pulse with a seeded probability of attenuation times `sensitivity`."""
    sensitivity: float
    relations: Relation
    """Only pings of friends, enemies or neutrals, or several of those."""
    wakes_for: float
    """Seconds for which each delivery keeps the listener's object awake."""
    threaded: bool
    """Run on a thread pool, and count as acknowledged."""


_OPTION_CHECKS: dict[str, Callable[[str, Any], object]] = {
    "ancestors_only": checks.flag,
    "ignore_own": checks.flag,
    "min_attenuation": checks.share,
    "by_chance": checks.flag,
    "sensitivity": checks.finite_amount,
    "relations": checks.member_of(Relation),
    "wakes_for": checks.seconds_or_forever,
    "threaded": checks.flag,
}


class HandlerSpec(NamedTuple):
    """A handler that has been checked and isn't registered yet."""

    kind: type[Ping]
    options: dict[str, object]

    @classmethod
    def checked(cls, kind: object, options: Mapping[str, object]) -> HandlerSpec:
        for name in options.keys() - _OPTION_CHECKS.keys():
            raise TypeError(f"{name} is not an option; those are {', '.join(_OPTION_CHECKS)}")
        checked = {name: _OPTION_CHECKS[name](name, value) for name, value in options.items()}
        return cls(ping_type("type", kind), checked)


Handlers: TypeAlias = list[tuple[Callable[..., Any], HandlerSpec]]


def responds_to(*types: type[Ping], **options: Unpack[Options]) -> Callable[[_Method], _Method]:
    """Mark a method `(self, ping, locality)` as a handler, for `Listener.attach` to find."""
    if not types:
        raise TypeError("responds_to needs at least one ping type")
    specs = [HandlerSpec.checked(kind, options) for kind in types]

    def mark(method: _Method) -> _Method:
        setattr(method, _MARK, [*specs, *getattr(method, _MARK, [])])
        return method

    return mark


def marked_methods(kind: type) -> dict[str, list[HandlerSpec]]:
    """By name, those of base classes first. An override keeps its place."""
    marked: dict[str, list[HandlerSpec]] = {}
    for owner in reversed(kind.__mro__):
        for name, member in vars(owner).items():
            specs = getattr(member, _MARK, None) or getattr(
                getattr(member, "__func__", None), _MARK, None
            )
            if isinstance(specs, list):
                marked[name] = specs
    return marked


def handlers_of(thing: object) -> Handlers:
    found = []
    for name, specs in marked_methods(type(thing)).items():
        method = checks.callback("a handler", getattr(thing, name), "ping", "locality")
        found += [(method, spec) for spec in specs]
    return found


class Responder:
    """What `Listener.on` and `Listener.attach` return."""

    def __init__(
        self,
        listener: ListenerRecord,
        handlers: Handlers,
        attached: object = None,
        key: str | None = None,
    ) -> None:
        if attached is None:
            self._record = ResponderRecord(listener, self, checks.name_of(handlers[0][0]), key)
        else:
            self._record = ResponderRecord(listener, attached, type(attached).__name__, key)
        for function, spec in handlers:
            Handler(self._record, function, spec.kind, spec.options)

    def __repr__(self) -> str:
        return repr(self._record)

    def remove(self) -> None:
        """Stop responding, at once. Doing so twice is harmless."""
        self._record.remove()


def responder_record(self: Responder) -> ResponderRecord:
    return self._record
