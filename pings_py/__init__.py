"""Pings: spatial events for games. `World` runs the engine with no Godot."""

from .api.anchor import Anchor
from .api.errors import PingLimitError, PingWarning
from .api.listener import Forward, Listener
from .api.locality import Locality
from .api.ping import Acknowledgement, Ping
from .api.responder import Responder, responds_to
from .api.world import World
from .core.enums import Falloff, Response
from .core.replies import CategoryStats, Stats

__version__ = "0.1.0"

__all__ = [
    "Acknowledgement",
    "Anchor",
    "CategoryStats",
    "Falloff",
    "Forward",
    "Listener",
    "Locality",
    "Ping",
    "PingLimitError",
    "PingWarning",
    "Responder",
    "Response",
    "Stats",
    "World",
    "responds_to",
]
