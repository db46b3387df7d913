"""The entries of listeners and of what hangs on them: responders, handlers and forwards."""

import math
from collections.abc import Callable, Mapping
from typing import Any, Protocol

from ...protocol import commands as c
from ...protocol.ids import INDEX_MASK
from ..ping import Ping
from ..setting import Setting
from .anchors import AnchorEntry
from .host import Entry


class _Attachment(Protocol):
    def changed(self) -> None: ...
    def remove(self) -> None: ...


class ListenerEntry(Entry[Any]):
    put = c.PutListeners
    given_body: AnchorEntry | None = None
    """In a level from Godot, its object may be another than its parent."""

    def __init__(self, anchor: AnchorEntry) -> None:
        self.responders: dict[int, ResponderEntry] = {}
        """By the `id()` of each one's owner."""
        super().__init__(anchor.host, anchor.owner)
        self.anchor = anchor
        self.first_id = self.id
        """Still there when the listener is removed, for `explain` and for its last responses."""
        self.forwards: dict[ForwardEntry, None] = {}

    @property
    def body(self) -> AnchorEntry:
        return self.given_body or self.anchor.parent or self.anchor

    def row(self) -> dict[str, object]:
        settings = Setting.values(self.owner) | {"max_range": self.owner.max_range or math.inf}
        for name in settings.keys() - self.put.declared.keys():  # Eyes have more.
            del settings[name]
        return {"name": self.anchor.name, "anchor": self.anchor.id, "body": self.body.id} | settings

    def changed(self) -> None:
        super().changed()
        for responder in self.responders.values():
            if responder.attachment:
                responder.attachment.changed()  # A mind's actor is the listener's body.

    def settings_changed(self) -> None:
        self.changed()
        for responder in self.responders.values():
            for handler in responder.handlers:
                handler.publish()

    def remove(self) -> None:
        for entry in [*self.responders.values(), *self.forwards]:
            entry.remove()
        super().remove()


class ResponderEntry(Entry[object]):
    """Its owner is who a ping's log names: the attached object, or what `on` returned."""

    put = c.PutResponders

    def __init__(self, listener: ListenerEntry, owner: object, name: str, key: str | None) -> None:
        super().__init__(listener.host, owner)
        self.listener, self.name, self.key = listener, name, key
        self.first_id = self.id
        """Still there when it has removed itself, for its last response."""
        self.handlers: list[Handler] = []
        self.attachment: _Attachment | None = None
        """Its component's or its mind's, which goes when it does."""
        listener.responders[id(owner)] = self
        self.host.attached_to.setdefault(id(owner), listener.anchor)

    def __repr__(self) -> str:
        return f"<Responder {self.name} on {self.listener.anchor.name}>"

    def row(self) -> dict[str, object]:
        return {"name": self.name, "listener": self.listener.id}

    def remove(self) -> None:
        if not self.id:
            return
        super().remove()
        for handler in self.handlers:
            handler.remove()
        del self.listener.responders[id(self.owner)]
        if self.attachment:
            self.attachment.remove()
        if self.host.attached_to.get(id(self.owner)) is self.listener.anchor:
            del self.host.attached_to[id(self.owner)]


class Handler(Entry[ResponderEntry]):
    put = c.PutHandlers

    def __init__(
        self,
        responder: ResponderEntry,
        function: Callable[..., Any],
        kind: type[Ping],
        options: Mapping[str, object],
    ) -> None:
        type_id = responder.host.type_id(kind)
        super().__init__(responder.host, responder, responder=responder.id, type=type_id, **options)
        self.function, self.threaded = function, bool(self.fixed.pop("threaded", False))
        self.host.has_threaded_handlers |= self.threaded
        responder.handlers.append(self)
        self.publish()

    def publish(self) -> None:
        """Bring its place in `Host.functions` up to date."""
        index, is_on = self.id & INDEX_MASK, self.owner.listener.owner.enabled
        self.host.functions[index : index + 1] = [self.function if is_on else None]

    def remove(self) -> None:
        if self.id:
            self.host.functions[self.id & INDEX_MASK] = None
        super().remove()


class ForwardEntry(Entry[object]):
    put = c.PutForwards

    def __init__(self, forwarder: ListenerEntry, target: ListenerEntry, **fixed: object) -> None:
        super().__init__(forwarder.host, None, listener=forwarder.id, targets=(target.id,), **fixed)
        self._ends = forwarder, target
        forwarder.forwards[self] = target.forwards[self] = None

    def remove(self) -> None:
        super().remove()
        for listener in self._ends:
            listener.forwards.pop(self, None)
