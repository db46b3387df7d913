# ruff: noqa: F401
# mypy: implicit-reexport
"""The names that users import from `pings_py`."""

from ..formats.saves.forms import SaveError
from ..protocol.enums import (
    AiMode,
    Callers,
    Condition,
    Falloff,
    PrePhysics,
    Relation,
    Response,
    WakeReason,
)
from ..protocol.replies import CategoryStats, Explanation, Stats
from .activator import Activator, Observer
from .anchor import Anchor
from .boxes import BoxOccluder
from .component import Component
from .errors import PingLimitError, PingWarning
from .eyes import Eyes, ViewZone
from .lights import Light
from .listener import Forward, Listener, Locality
from .memory import Memory
from .meshes import Door, NavLink, NavMesh
from .minds.mind import Mind
from .minds.senses import Sense, Stage
from .minds.traces import MindTrace
from .noise import Noise
from .ping import Acknowledgement, Ping
from .remote import remote
from .report import Report
from .responder import Responder, responds_to
from .rooms import Portal, Room
from .scent import Scent
from .sight import Sight, Visible
from .sound import Sound
from .tiles import Tiles
from .trace import Trace
from .world import World
