"""A component's place in a `World`."""

import numpy as np

from ..protocol import checks
from ..protocol.clock import to_seconds
from ..protocol.commands import PutActivators, PutComponents
from ..protocol.constants import TO_CLIENTS, TO_SERVER
from .component import Attachment, Component, attachment_of, component_handlers
from .ping import Ping
from .remote import SERVER_ID
from .responder import Responder
from .tables.anchors import AnchorEntry
from .tables.host import Entry
from .tables.listeners import ListenerEntry


class WorldAttachment(Entry[None], Attachment):
    """What attaching a component with no handlers returns."""

    put = PutComponents

    def __init__(self, anchor: AnchorEntry, component: Component) -> None:
        super().__init__(anchor.host, None)
        self.component, self._anchor = component, anchor
        self.responder: Responder | None = None
        anchor.attachments[self] = None
        self.attach()

    def row(self) -> dict[str, object]:
        return {"name": type(self.component).__name__, "anchor": self._anchor.id} | self.rules()

    def remove(self) -> None:
        """Detach the component, at once. Doing so twice is harmless."""
        if self.id:
            super().remove()
            del self._anchor.attachments[self]
            self.detach()
            if self.responder:
                self.responder.remove()

    @property
    def time(self) -> float:
        return to_seconds(self.host.now)

    @property
    def body(self) -> object:
        return self._body().owner

    @property
    def position(self) -> checks.Point:
        return self._body().position

    def move(self, position: checks.Point) -> None:
        body, *below = self._body().subtree()
        offset = np.subtract(position, body.position)
        body.move(position)
        for anchor in below:
            anchor.move(checks.point("position", (anchor.position + offset).tolist()))

    def emit(self, ping: Ping, *, placed: bool) -> None:
        self.host.emit(ping, self._body(), placed)

    def signal(self, name: str, arguments: tuple[object, ...]) -> None:
        """There is no node to tell."""

    def call_twin(self, to: int, method: str, arguments: tuple[object, ...]) -> None:
        """A World is a server with no clients."""
        if to == TO_SERVER:
            self.answer(method, arguments, SERVER_ID)
        elif to != TO_CLIENTS:
            raise ValueError(f"peer {to} is not connected")

    def rules_changed(self) -> None:
        self.changed()

    def _body(self) -> AnchorEntry:
        """The nearest listener's object, as in Godot; or else the anchor that it is attached to."""
        anchor = self._anchor
        is_activator = anchor.role and anchor.role.put is PutActivators
        return anchor if is_activator or not (above := _listener_above(anchor)) else above.body


def _listener_above(anchor: AnchorEntry) -> ListenerEntry | None:
    roles = (each.role for each in anchor.lineage())
    return next((role for role in roles if isinstance(role, ListenerEntry)), None)


def attach_component(
    anchor: AnchorEntry, component: Component, key: str | None
) -> Responder | WorldAttachment:
    anchor.check_alive()
    if not isinstance(component, Component):
        raise checks.wrong_type("component", "a Component", component)
    name = type(component).__name__
    if attachment_of(component):
        raise ValueError(f"component {name} is already attached; remove it first")
    handlers, listener = component_handlers(component), _listener_above(anchor)
    if handlers and not listener:
        raise ValueError(f"component {name} has handlers, so attach it to a listener")
    attachment = WorldAttachment(anchor, component)
    if handlers and listener:
        attachment.responder = Responder(listener, handlers, component, key, attachment)
    try:
        component.ready()
    except BaseException:
        attachment.remove()
        raise
    return attachment.responder or attachment
