"""Objects that sleep and wake, and the observers that wake them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, cast

from ..protocol import checks
from ..protocol.commands import AskWhyAwake
from ..protocol.enums import AiMode, WakeReason
from .anchor import Anchor
from .registry import Entry
from .setting import Setting
from .signal import Signal

if TYPE_CHECKING:
    from .host import Host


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
        self._ai_active = False
        self._reason = WakeReason.ASLEEP
        self._entry = Entry(self, self._activator_row)
        host.activators.register(self._entry)

    @property
    def active(self) -> bool:
        """Whether it is awake, as of the last step."""
        return self._reason is not WakeReason.ASLEEP

    @property
    def ai_active(self) -> bool:
        return self._ai_active

    @property
    def reason(self) -> WakeReason:
        return self._reason

    def why(self) -> str:
        """Why it is awake or asleep: the rules, the slots and their votes."""
        self._check_alive()
        self._host.flush()
        return cast("str", self._host.tell(AskWhyAwake(self._entry._id)))

    def _setting_changed(self) -> None:
        self._host.activators.changed(self._entry)

    def _unregister(self) -> None:
        self._host.activators.unregister(self._entry)
        super()._unregister()

    def _activator_row(self) -> dict[str, object]:
        return {
            "name": self.name,
            "anchor": self._id,
            "body": self._id,
            "ai_mode": self.ai_mode,
            "on_screen": self.visible,
        }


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
        self._teleports = 0
        self._entry = Entry(self, self._observer_row)
        host.observers.register(self._entry)

    def teleport(self, position: Sequence[float]) -> None:
        """Move it, and its region at once. A jump of more than its radius does so anyway."""
        self.position = position
        self._teleports += 1
        self._setting_changed()

    def _setting_changed(self) -> None:
        self._host.observers.changed(self._entry)

    def _unregister(self) -> None:
        self._host.observers.unregister(self._entry)
        super()._unregister()

    def _observer_row(self) -> dict[str, object]:
        return {"anchor": self._id, "teleports": self._teleports, **Setting.values(self)}
