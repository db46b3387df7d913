"""A host's objects of one kind: their ids, and what the core has yet to hear of them."""

from __future__ import annotations

from collections.abc import Callable
from typing import Generic, Protocol, TypeVar

from ..protocol.columns import Columns
from ..protocol.ids import INDEX_BITS, INDEX_MASK, NO_ID

_Thing = TypeVar("_Thing")


class Slots(Generic[_Thing]):
    """Hands out ids, and finds a thing by its slot."""

    def __init__(self) -> None:
        self.things: list[_Thing | None] = []
        self.serial = 0
        self._free: list[int] = []
        self._released: list[int] = []

    def add(self, thing: _Thing) -> int:
        if self._free:
            slot = self._free.pop()
            self.things[slot] = thing
        else:
            slot = len(self.things)
            self.things.append(thing)
        self.serial += 1
        return self.serial << INDEX_BITS | slot

    def release(self, thing_id: int) -> None:
        self.things[thing_id & INDEX_MASK] = None
        self._released.append(thing_id & INDEX_MASK)

    def recycle(self) -> None:
        """Only safe once the core knows of the releases, and no table that names them runs."""
        self._free += self._released
        self._released.clear()


class Registered(Protocol):
    _id: int

    @property
    def _row(self) -> Callable[[], dict[str, object]]: ...


class Entry(Generic[_Thing]):
    """The row of an anchor that is also something else, such as a listener, with its own id."""

    def __init__(self, owner: _Thing, row: Callable[[], dict[str, object]]) -> None:
        self._id = NO_ID
        self._row = row
        self.owner = owner


_Registered = TypeVar("_Registered", bound=Registered)


class Registry(Slots[_Registered]):
    def __init__(self, put: type[Columns], remove: type[Columns]) -> None:
        super().__init__()
        self._put, self._remove = put, remove
        self._changed: dict[int, _Registered] = {}
        self._removed: list[int] = []

    def register(self, thing: _Registered) -> None:
        thing._id = self.add(thing)
        self.changed(thing)

    def changed(self, thing: _Registered) -> None:
        if thing._id:
            self._changed[thing._id] = thing

    def unregister(self, thing: _Registered) -> None:
        if thing._id:
            self._changed.pop(thing._id, None)
            self._removed.append(thing._id)
            self.release(thing._id)
            thing._id = NO_ID

    def take_commands(self) -> list[Columns]:
        commands = []
        if self._removed:
            commands.append(self._remove(id=self._removed))
            self._removed = []
        if self._changed:
            rows = ({"id": key, **thing._row()} for key, thing in self._changed.items())
            commands.append(self._put.from_rows(rows))
            self._changed = {}
        return commands
