"""Everything that the core holds."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from ...protocol.commands import Configure
from ...protocol.typed import Bool, Int, native
from ..activation.tables import Activators, Components, Observers
from ..activation.waking import Waking
from ..minds.beliefs import Beliefs
from ..minds.search.searches import Searches
from ..minds.sleep import Sleep
from ..senses.light.lamps import Lamps
from ..senses.memory import Memories, Traces
from ..senses.sight.bodies import count_points
from ..tables.entities import Entities
from ..tables.lights import Glows, Lights
from ..tables.pairs import Pairs, Pulses
from ..tables.pings import Pings
from ..tables.scene import Scene
from ..timing.schedule import Schedule
from .history import History


@dataclass
class Tables:
    """Those that planning doesn't look at, so that history needn't keep them."""

    pings: Pings = field(default_factory=Pings.empty)
    activators: Activators = field(default_factory=Activators.empty)
    observers: Observers = field(default_factory=Observers.empty)
    components: Components = field(default_factory=Components.empty)
    traces: Traces = field(default_factory=Traces.empty)
    lights: Lights = field(default_factory=Lights.empty)
    glows: Glows = field(default_factory=Glows.empty)


@native
class State:
    tables: Tables
    now: Int
    settings: Configure
    scene: Scene
    pings: Pings
    activators: Activators
    observers: Observers
    components: Components
    traces: Traces
    memories: Memories
    lamps: Lamps
    beliefs: Beliefs
    sleep: Sleep
    searches: Searches
    schedule: Schedule
    waking: Waking
    history: History | None
    last_bent: tuple[Scene, Pulses, Pairs] | None
    """The latest plan whose ways could bend, with its rows, for drawing them."""
    table_count: Int
    last_deliveries: Int
    warnings: list[str]

    def __init__(self, entities: Entities | None = None, tables: Tables | None = None) -> None:
        tables = self.tables = tables or Tables()
        self.now = 0
        self.settings = Configure()
        self.scene = Scene(entities or Entities())
        self.pings = tables.pings
        self.activators = tables.activators
        self.observers = tables.observers
        self.components = tables.components
        self.traces = tables.traces
        self.memories = Memories(self.traces)
        self.lamps = self.scene.kept(Lamps)
        self.lamps.lights, self.lamps.glows = tables.lights, tables.glows
        self.schedule = Schedule(self.scene, self.pings)
        self.schedule.ray_queue.count_points = partial(count_points, self.scene, self.pings)
        self.waking = Waking(self.scene, self.activators, self.observers, self.components)
        self.beliefs, self.sleep = Beliefs(self.scene), Sleep(self.scene, self.waking)
        self.searches = Searches(self.scene, self.beliefs)
        self.history = self.last_bent = None
        self.table_count = 0
        self.last_deliveries = 0
        self.warnings = []

    @property
    def ambient_light(self) -> float:
        return self.lamps.ambient

    @ambient_light.setter
    def ambient_light(self, level: float) -> None:
        self.lamps.ambient = min(level, 1.0) if level > 0 else 0.0  # A save may hold any number.

    def configure(self, settings: Configure) -> None:
        self.settings = settings
        self.scene.seed, self.scene.layer_names = settings.seed, settings.layer_names
        self.history = (self.history or History()) if settings.history else None
        self.schedule.on_end = self.history.note_end if self.history else None

    @native
    def has_activation(self) -> Bool:
        """Whether there has ever been an activator or a component."""
        return self.activators.has("anchor") or self.components.has("anchor")

    def tell_history(self, note: Callable[[History, Any], None], command: object) -> None:
        if self.history:
            note(self.history, command)
