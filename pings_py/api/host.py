"""What the parts of a `World` share: the engine, and the changes on their way to it."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from ..core.engine import TappedEngine
from ..protocol import commands as c
from ..protocol.checks import Point
from ..protocol.ids import INDEX_BITS
from .ping import Ping
from .registry import Entry, Registry

if TYPE_CHECKING:
    from .activator import Activator, Observer
    from .anchor import Anchor
    from .attachment import Seat
    from .listener import Forward, Listener
    from .live_pings import LivePings
    from .memory import Trace
    from .responder import Handler, Responder
    from .rooms import Portal, Room


class Host(TappedEngine):
    live: LivePings

    def __init__(self) -> None:
        super().__init__()
        self.now = 0
        self.anchors: Registry[Anchor] = Registry(c.PutAnchors, c.RemoveAnchors)
        self.listeners: Registry[Entry[Listener]] = Registry(c.PutListeners, c.RemoveListeners)
        self.responders: Registry[Responder] = Registry(c.PutResponders, c.RemoveResponders)
        self.handlers: Registry[Handler] = Registry(c.PutHandlers, c.RemoveHandlers)
        self.forwards: Registry[Forward] = Registry(c.PutForwards, c.RemoveForwards)
        self.rooms: Registry[Room] = Registry(c.PutRooms, c.RemoveRooms)
        self.portals: Registry[Portal] = Registry(c.PutPortals, c.RemovePortals)
        self.activators: Registry[Entry[Activator]] = Registry(c.PutActivators, c.RemoveActivators)
        self.observers: Registry[Entry[Observer]] = Registry(c.PutObservers, c.RemoveObservers)
        self.components: Registry[Seat] = Registry(c.PutComponents, c.RemoveComponents)
        self.traces: Registry[Trace] = Registry(c.PutTraces, c.RemoveTraces)
        self.registries: list[Registry[Any]] = [
            self.anchors,
            self.listeners,
            self.responders,
            self.handlers,
            self.forwards,
            self.rooms,
            self.portals,
            self.activators,
            self.observers,
            self.components,
            self.traces,
        ]
        self.moves: dict[int, Point] = {}
        """New positions by anchor slot."""
        self.turns: dict[int, Point] = {}
        self.percepts: list[dict[str, object]] = []
        """Rows of `Perceive`."""
        self.attached_to: dict[int, Listener] = {}
        """The listener of each attached object, by the object's `id()`."""
        self.calls_running = 0
        """How many tables and signals are calling into the game's code."""
        self.failures: list[Exception] = []
        self.type_ids: dict[type[Ping], int] = {}

    def flush(self) -> None:
        if self.engine.is_busy:
            raise RuntimeError("the world can't be asked or stepped from inside its occluder")
        for registry in self.registries:
            for command in registry.take_commands():
                self.tell(command)
            if not self.calls_running:
                registry.recycle()
        if self.turns:
            self.tell(c.TurnAnchors(index=list(self.turns), facing=list(self.turns.values())))
            self.turns.clear()
        if self.moves:
            self.tell(c.MoveAnchors(index=list(self.moves), position=list(self.moves.values())))
            self.moves.clear()

    def type_id(self, kind: type[Ping]) -> int:
        if kind not in self.type_ids:
            bases = [self.type_id(base) for base in kind.__mro__[1:] if issubclass(base, Ping)]
            slot = len(self.type_ids)
            own = self.type_ids[kind] = (slot + 1) << INDEX_BITS | slot
            self.tell(c.PutTypes(id=[own], name=[kind.__name__], lineage=[(own, *bases)]))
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
