"""What the parts of a `World` share: the engine, and the entries on their way to it."""

from __future__ import annotations

import threading
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from typing import Any, ClassVar, Generic, TypeVar

from ...core.engine import TappedEngine
from ...protocol import commands as c
from ...protocol.checks import Point
from ...protocol.clock import FOREVER
from ...protocol.columns import Columns
from ...protocol.ids import INDEX_BITS, INDEX_MASK, NO_ID
from ..ping import Ping, sense_of
from .points import columns_of

_Thing = TypeVar("_Thing")
_Entry = TypeVar("_Entry", bound="Entry[Any]")
_NO_COLUMNS: dict[str, object] = {}


class Entry(Generic[_Thing]):
    """The inside of an object that a user holds, its `owner`. The core has it as a row of `put`."""

    put: ClassVar[type[Columns]]

    def __init__(self, host: Host, owner: _Thing, **fixed: object) -> None:
        """`fixed` are the columns that never change. Numerous kinds save memory by having none."""
        self.host, self.owner, self.fixed = host, owner, fixed or _NO_COLUMNS
        self._registry: Registry[Any] = host.registry(type(self))
        self.id = self._registry.add(self)
        """NO_ID once it is removed."""
        self.changed()

    def row(self) -> dict[str, object]:
        """Asked for only when the core next has to know, however often it has changed."""
        return self.fixed

    def changed(self) -> None:
        if self.id:
            self._registry.changed[self.id] = self

    def remove(self) -> None:
        if self.id:
            self._registry.changed.pop(self.id, None)
            self._registry.removed.append(self.id)
            self._registry.release(self.id)
            self.id = NO_ID


class Registry(Generic[_Thing]):
    """Things of one kind: their ids, and what the core has yet to hear of them."""

    def __init__(self) -> None:
        self.by_index: list[_Thing | None] = []
        self.serial = 0
        self.changed: dict[int, _Thing] = {}
        self.removed: list[int] = []
        self._free: list[int] = []
        self._released: dict[int, _Thing | None] = {}

    def add(self, thing: _Thing | None) -> int:
        if self._free:
            index = self._free.pop()
            self.by_index[index] = thing
        else:
            index = len(self.by_index)
            self.by_index.append(thing)
        self.serial += 1
        return self.serial << INDEX_BITS | index

    def reserve(self, ids: Collection[int]) -> None:
        """Keep these ids, which another engine has given out, for `giving`."""
        self.serial = max([self.serial, *(each >> INDEX_BITS for each in ids)])
        size = max((each & INDEX_MASK for each in ids), default=-1) + 1
        self.by_index += [None] * (size - len(self.by_index))

    @contextmanager
    def giving(self, thing_id: int) -> Iterator[None]:
        """The one thing that is added meanwhile gets this id."""
        serial, self.serial = self.serial, (thing_id >> INDEX_BITS) - 1
        self._free.append(thing_id & INDEX_MASK)
        yield
        self.serial = serial

    def release(self, thing_id: int) -> None:
        index = thing_id & INDEX_MASK
        self._released[index], self.by_index[index] = self.by_index[index], None

    def named_by(self, index: int) -> _Thing:
        """What a reply means by an index, even if the game has removed that since."""
        thing = self.by_index[index] or self._released[index]
        assert thing
        return thing

    def recycle(self) -> None:
        """Only safe once the core knows of the releases, and no table that names them runs."""
        self._free += self._released
        self._released.clear()


class Host(TappedEngine):
    emit: Callable[[Ping, object, bool], None]
    """`LivePings.emit`, for the components."""
    minds: Any
    """The world's `Minds`."""

    def __init__(self) -> None:
        super().__init__()
        self.now = 0
        self.thread = threading.get_ident()
        """The one that steps the world."""
        self.moves: dict[int, Point] = {}
        """New positions by anchor index."""
        self.turns: dict[int, Point] = {}
        self.after_puts: list[Callable[[], None]] = []
        """Called once, when the core has heard of every entry."""
        self.percepts: list[dict[str, object]] = []
        """Rows of `Perceive` and `ReviseTraces`."""
        self.recollected_at = 0
        self.recollects_at = FOREVER
        """The core has no news of any trace before this time."""
        self.attached_to: dict[int, Any] = {}
        """The anchor of each attached object's listener, by the object's `id()`."""
        self.functions: list[Callable[..., Any] | None] = []
        """By handler index, and None if it is gone or its listener is off. A delivery that looked
        through the entries would mostly wait for memory.
        """
        self.has_threaded_handlers = False
        self.calls_running = 0
        """How many tables and signals are calling into the game's code."""
        self.failures: list[Exception] = []
        self.type_ids: dict[type[Ping], int] = {}
        self.registries: dict[type[Columns], Registry[Any]] = {
            put: Registry() for put in c.REMOVED_BY
        }

    def registry(self, kind: type[_Entry]) -> Registry[_Entry]:
        return self.registries[kind.put]

    def entries(self, put: type[Columns]) -> list[Any]:
        """All of one table, oldest first."""
        return sorted(filter(None, self.registries[put].by_index), key=lambda entry: entry.id)

    def flush(self) -> None:
        if self.engine.is_busy:
            raise RuntimeError("the world can't be asked or stepped from inside its occluder")
        for put, registry in self.registries.items():
            if registry.removed:
                removed, registry.removed = registry.removed, []
                self.tell(c.REMOVED_BY[put](id=removed))
            if registry.changed:
                changed, registry.changed = registry.changed, {}
                self.tell(put.from_rows({"id": key, **each.row()} for key, each in changed.items()))
            if not self.calls_running:
                registry.recycle()
        while self.after_puts:
            self.after_puts.pop(0)()
        if self.turns:
            index, facing = columns_of(self.turns)
            self.tell(c.TurnAnchors(index=index, facing=facing))
            self.turns.clear()
        if self.moves:
            index, position = columns_of(self.moves)
            self.tell(c.MoveAnchors(index=index, position=position))
            self.moves.clear()

    def type_id(self, kind: type[Ping]) -> int:
        if kind not in self.type_ids:
            bases = [self.type_id(base) for base in kind.__mro__[1:] if issubclass(base, Ping)]
            index = len(self.type_ids)
            own = self.type_ids[kind] = (index + 1) << INDEX_BITS | index
            row = {"id": own, "name": kind.__name__, "lineage": (own, *bases)}
            # The core runs the gates of sight and scent from the first row with this column on.
            if sense := sense_of(kind):
                row["sense"] = sense
            self.tell(c.PutTypes.from_rows([row]))
        return self.type_ids[kind]

    def call(self, callback: Callable[..., object], *arguments: object) -> None:
        """Call the game's code, and keep its failure for `raise_failures`."""
        self.calls_running += 1
        try:
            callback(*arguments)
        except Exception as error:  # noqa: BLE001
            self.failures.append(error)
        finally:
            self.calls_running -= 1

    def raise_failures(self) -> None:
        """Raise what has gone wrong, unless an outer call is still at work and will."""
        if self.failures and not self.calls_running:
            failures, self.failures = self.failures, []
            raise ExceptionGroup("responders failed", failures)
