"""Responders and their handlers."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple, TypedDict, TypeVar, Unpack

from ..protocol import checks
from ..protocol.enums import Relation
from ..protocol.ids import NO_ID
from .ping import Ping, ping_type

if TYPE_CHECKING:
    from .listener import Listener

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


class Wish(NamedTuple):
    """A handler that has been checked and isn't registered yet."""

    kind: type[Ping]
    options: dict[str, object]

    @classmethod
    def checked(cls, kind: object, options: Mapping[str, object]) -> Wish:
        for name in options.keys() - _OPTION_CHECKS.keys():
            raise TypeError(f"{name} is not an option; those are {', '.join(_OPTION_CHECKS)}")
        checked = {name: _OPTION_CHECKS[name](name, value) for name, value in options.items()}
        return cls(ping_type("type", kind), checked)


def responds_to(*types: type[Ping], **options: Unpack[Options]) -> Callable[[_Method], _Method]:
    """Mark a method `(self, ping, locality)` as a handler, for `Listener.attach` to find."""
    if not types:
        raise TypeError("responds_to needs at least one ping type")
    wishes = [Wish.checked(kind, options) for kind in types]

    def mark(method: _Method) -> _Method:
        setattr(method, _MARK, [*wishes, *getattr(method, _MARK, [])])
        return method

    return mark


def marked_methods(kind: type) -> dict[str, list[Wish]]:
    """By name, those of base classes first. An override keeps its place."""
    marked: dict[str, list[Wish]] = {}
    for owner in reversed(kind.__mro__):
        for name, member in vars(owner).items():
            wishes = getattr(member, _MARK, None) or getattr(
                getattr(member, "__func__", None), _MARK, None
            )
            if isinstance(wishes, list):
                marked[name] = wishes
    return marked


def handlers_of(thing: object) -> list[tuple[Callable[..., Any], Wish]]:
    found = []
    for name, wishes in marked_methods(type(thing)).items():
        method = checks.callback("a handler", getattr(thing, name), "ping", "locality")
        found += [(method, wish) for wish in wishes]
    return found


class Handler:
    def __init__(self, responder: Responder, function: Callable[..., Any], wish: Wish) -> None:
        self._id = NO_ID
        self.responder = responder
        self.function = function
        self.filters = dict(wish.options)
        self.threaded = bool(self.filters.pop("threaded", False))
        self._type = responder._listener._host.type_id(wish.kind)

    def repeats(self, other: Handler | None) -> bool:
        """A method that is marked for several of a ping's types still runs once a pulse."""
        return (
            other is not None
            and other.function is self.function
            and other.responder is self.responder
        )

    def _row(self) -> dict[str, object]:
        return {"responder": self.responder._id, "type": self._type, **self.filters}


class Responder:
    """What `Listener.on` and `Listener.attach` return."""

    def __init__(
        self,
        listener: Listener,
        handlers: list[tuple[Callable[..., Any], Wish]],
        attached: object = None,
        key: str | None = None,
    ) -> None:
        self._id = NO_ID
        self._listener = listener
        self._key = key
        self._also_undo: Callable[[], None] | None = None
        self._who = self if attached is None else attached
        self._name = checks.name_of(handlers[0][0]) if attached is None else type(attached).__name__
        self._handlers = [Handler(self, function, wish) for function, wish in handlers]
        host = listener._host
        host.responders.register(self)
        for handler in self._handlers:
            host.handlers.register(handler)
        listener._responders[id(self._who)] = self
        host.attached_to.setdefault(id(self._who), listener)

    def __repr__(self) -> str:
        return f"<Responder {self._name} on {self._listener.name}>"

    def remove(self) -> None:
        """Stop responding, at once. Doing so twice is harmless."""
        if not self._id:
            return
        host = self._listener._host
        host.responders.unregister(self)
        for handler in self._handlers:
            host.handlers.unregister(handler)
        del self._listener._responders[id(self._who)]
        if self._also_undo:
            self._also_undo()
        if host.attached_to.get(id(self._who)) is self._listener:
            del host.attached_to[id(self._who)]

    def _row(self) -> dict[str, object]:
        return {"name": self._name, "listener": self._listener._entry._id}
