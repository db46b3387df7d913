"""Everything that the core holds."""

from __future__ import annotations

from ...protocol.columns import Ints
from ...protocol.commands import Configure
from ...protocol.enums import Ending
from ..activation.tables import Activators, Components, Observers
from ..activation.waking import Waking
from ..planning.scene import Scene
from ..senses.memory import Traces
from ..tables.entities import Entities
from ..tables.pings import Pings
from ..tables.table import Table
from .history import History
from .lifetimes import Lifetimes

OWN_TABLES: dict[str, type[Table]] = {
    "pings": Pings,
    "activators": Activators,
    "observers": Observers,
    "components": Components,
    "traces": Traces,
}


class State:
    def __init__(
        self,
        entities: Entities | None = None,
        *,
        pings: Pings | None = None,
        activators: Activators | None = None,
        observers: Observers | None = None,
        components: Components | None = None,
        traces: Traces | None = None,
    ) -> None:
        self.now = 0
        self.settings = Configure()
        self.scene = Scene(entities or Entities())
        self.pings = pings or Pings.empty()
        self.activators = activators or Activators.empty()
        self.observers = observers or Observers.empty()
        self.components = components or Components.empty()
        self.traces = traces or Traces.empty()
        self.lifetimes = Lifetimes(self.scene, self.pings, self._note_end)
        self.waking = Waking(self.scene, self.activators, self.observers, self.components)
        self.history: History | None = None
        self.table_count = 0
        self.last_deliveries = 0
        self.warnings: list[str] = []

    def configure(self, settings: Configure) -> None:
        self.settings = settings
        self.scene.seed = settings.seed
        self.history = (self.history or History()) if settings.history else None

    def _note_end(self, ids: Ints, why: Ending) -> None:
        if self.history:
            self.history.note_end(self.now, ids, why)
