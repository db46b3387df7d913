"""A component's place in a `World`."""

from __future__ import annotations

import numpy as np

from ..protocol import checks
from ..protocol.clock import to_seconds
from ..protocol.ids import NO_ID
from .activator import Activator
from .anchor import Anchor
from .component import Component
from .listener import Listener
from .ping import Ping
from .remote import SERVER_ID, TO_CLIENTS, TO_SERVER
from .responder import Responder


class Seat:
    """What attaching a component with no handlers returns."""

    def __init__(self, anchor: Anchor, component: Component) -> None:
        self._id = NO_ID
        self._anchor, self._host = anchor, anchor._host
        self.component = component
        self.responder: Responder | None = None
        self._host.components.register(self)
        anchor._seats[self] = None

    def remove(self) -> None:
        """Detach the component, at once. Doing so twice is harmless."""
        if self._id:
            self._host.components.unregister(self)
            del self._anchor._seats[self]
            self.component._home, self.component._flags = None, 0
            self.component._detached()
            if self.responder:
                self.responder.remove()

    @property
    def time(self) -> float:
        return to_seconds(self._host.now)

    @property
    def body(self) -> Anchor:
        """The nearest listener's object, as in Godot; or else the anchor that it is attached to."""
        anchor = self._anchor
        if isinstance(anchor, Activator) or not (listener := _listener_above(anchor)):
            return anchor
        return listener.parent or listener

    @property
    def position(self) -> checks.Point:
        return self.body.position

    def move(self, position: checks.Point) -> None:
        body = self.body
        offset = np.subtract(position, body.position)
        below = list(body._children)
        body.position = position
        while below:
            anchor = below.pop()
            anchor.position = (anchor.position + offset).tolist()
            below += anchor._children

    def emit(self, ping: Ping, *, placed: bool) -> None:
        self._host.live.emit(ping, self.body, placed=placed)

    def signal(self, name: str, arguments: tuple[object, ...]) -> None:
        """There is no node to tell."""

    def call_twin(self, to: int, method: str, arguments: tuple[object, ...]) -> None:
        """A World is a server with no clients."""
        if to == TO_SERVER:
            self.component._answer(method, arguments, SERVER_ID)
        elif to != TO_CLIENTS:
            raise ValueError(f"peer {to} is not connected")

    def rules_changed(self) -> None:
        self._host.components.changed(self)

    def _row(self) -> dict[str, object]:
        name = type(self.component).__name__
        return {"name": name, "anchor": self._anchor._id, **self.component._rules()}


def _listener_above(anchor: Anchor) -> Listener | None:
    return next((each for each in anchor._lineage() if isinstance(each, Listener)), None)


def seat_component(anchor: Anchor, component: Component) -> Responder | Seat:
    anchor._check_alive()
    if not isinstance(component, Component):
        raise checks.wrong_type("component", "a Component", component)
    name = type(component).__name__
    if component._home:
        raise ValueError(f"component {name} is already attached; remove it first")
    handlers, listener = component._handlers(), _listener_above(anchor)
    if handlers and not listener:
        raise ValueError(f"component {name} has handlers, so attach it to a listener")
    seat = Seat(anchor, component)
    component._home = seat
    if handlers and listener:
        seat.responder = Responder(listener, handlers, component)
        seat.responder._also_undo = seat.remove
    try:
        component.ready()
    except BaseException:
        seat.remove()
        raise
    return seat.responder or seat
