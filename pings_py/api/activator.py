"""Objects that sleep and wake, and the observers that wake them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import cast

from ..protocol import checks
from ..protocol.commands import AskWhyAwake, PutActivators, PutObservers
from ..protocol.enums import AiMode, WakeReason
from .anchor import Anchor, anchor_record
from .setting import Setting
from .signal import Signal
from .tables.host import Host, Record


class Activator(Anchor):
    """An object whose components, attached to it or below it, update only when they need to."""

    ai_mode = Setting(checks.member_of(AiMode))
    visible = Setting(checks.flag)
    """Stands in for the renderer. Turned off, it still counts until the visibility timeout."""

    def __init__(
        self,
        host: Host,
        position: Sequence[float] | None,
        parent: Anchor | None,
        name: str | None,
        ai_mode: AiMode,
    ) -> None:
        Setting.fill(self, {"ai_mode": ai_mode, "visible": False})
        super().__init__(host, position, parent, name)
        self.activated = Signal()
        self.deactivated = Signal()
        self.ai_changed = Signal("active")
        self._record = self._anchor.role = ActivatorRecord(host, self)

    @property
    def active(self) -> bool:
        """Whether it is awake, as of the last step."""
        return self._record.reason is not WakeReason.ASLEEP

    @property
    def ai_active(self) -> bool:
        return self._record.ai_active

    @property
    def reason(self) -> WakeReason:
        return self._record.reason

    def why(self) -> str:
        """Why it is awake or asleep: the rules, the slots and their votes."""
        self._anchor.check_alive()
        self._record.host.flush()
        return cast("str", self._record.host.tell(AskWhyAwake(self._record.id)))


class ActivatorRecord(Record[Activator]):
    put = PutActivators
    ai_active = False
    reason = WakeReason.ASLEEP

    def row(self) -> dict[str, object]:
        anchor, settings = anchor_record(self.owner), Setting.values(self.owner)
        settings["on_screen"] = settings.pop("visible")
        return {"name": anchor.name, "anchor": anchor.id, "body": anchor.id, **settings}


class Observer(Anchor):
    """Keeps the objects in a region round it awake. Made by `World.add_observer`."""

    radius = Setting(checks.radius)
    enabled = Setting(checks.flag)
    grid = Setting(checks.finite_amount)
    """What the region's centre snaps to."""

    def __init__(
        self,
        host: Host,
        position: Sequence[float] | None,
        parent: Anchor | None,
        name: str | None,
        **settings: object,
    ) -> None:
        Setting.fill(self, settings)
        super().__init__(host, position, parent, name)
        self._record = self._anchor.role = _ObserverRecord(host, self)

    def teleport(self, position: Sequence[float]) -> None:
        """Move it, and its region at once. A jump of more than its radius does so anyway."""
        self.position = position
        self._record.teleports += 1
        self._record.changed()


class _ObserverRecord(Record[Observer]):
    put = PutObservers
    teleports = 0

    def row(self) -> dict[str, object]:
        anchor = anchor_record(self.owner)
        return {"anchor": anchor.id, "teleports": self.teleports, **Setting.values(self.owner)}
