"""Pings: spatial events for games. `World` runs the engine with no Godot."""

from . import compiled  # noqa: F401 - ahead of the modules that it finds
from .api.activator import Activator, Observer
from .api.anchor import Anchor
from .api.boxes import BoxOccluder
from .api.component import Component
from .api.errors import PingLimitError, PingWarning
from .api.eyes import Eyes, ViewZone
from .api.lights import Light
from .api.listener import Forward, Listener, Locality
from .api.memory import Memory
from .api.meshes import Door, NavLink, NavMesh
from .api.minds.mind import Mind
from .api.minds.senses import Sense, Stage
from .api.minds.traces import MindTrace
from .api.noise import Noise
from .api.ping import Acknowledgement, Ping
from .api.remote import remote
from .api.report import Report
from .api.responder import Responder, responds_to
from .api.rooms import Portal, Room
from .api.scent import Scent
from .api.sight import Sight, Visible
from .api.sound import Sound
from .api.tiles import Tiles
from .api.trace import Trace
from .api.world import World
from .formats.saves.forms import SaveError
from .protocol.enums import (
    AiMode,
    Callers,
    Condition,
    Falloff,
    PrePhysics,
    Relation,
    Response,
    WakeReason,
)
from .protocol.replies import CategoryStats, Explanation, Stats

__version__ = "0.5.0"

__all__ = [
    "Acknowledgement",
    "Activator",
    "AiMode",
    "Anchor",
    "BoxOccluder",
    "Callers",
    "CategoryStats",
    "Component",
    "Condition",
    "Door",
    "Explanation",
    "Eyes",
    "Falloff",
    "Forward",
    "Light",
    "Listener",
    "Locality",
    "Memory",
    "Mind",
    "MindTrace",
    "NavLink",
    "NavMesh",
    "Noise",
    "Observer",
    "Ping",
    "PingLimitError",
    "PingWarning",
    "Portal",
    "PrePhysics",
    "Relation",
    "Report",
    "Responder",
    "Response",
    "Room",
    "SaveError",
    "Scent",
    "Sense",
    "Sight",
    "Sound",
    "Stage",
    "Stats",
    "Tiles",
    "Trace",
    "ViewZone",
    "Visible",
    "WakeReason",
    "World",
    "remote",
    "responds_to",
]
