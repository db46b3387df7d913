"""Lamps, by whose light things are seen."""

import math
from collections.abc import Sequence

from ..protocol import checks
from ..protocol.lights import PutLights
from .setting import Setting
from .tables.host import Entry, Host


def _point_or_none(field: str, value: object) -> checks.Point | None:
    return None if value is None else checks.point(field, value)


def _direction_or_none(field: str, value: object) -> checks.Point | None:
    return None if value is None else checks.direction(field, value)


def _finite(field: str, value: object) -> float:
    if not math.isfinite(checked := checks.number(field, value)):
        raise ValueError(f"{field} must be finite")
    return checked


class Light:
    """A point light, a spot or a sun. Made by `World.add_light`. Changes count at once."""

    position = Setting(_point_or_none)
    """None for a sun, which lights every place alike."""
    range = Setting(checks.radius)
    """Its light falls to 0 at this distance. For a sun: how far off a wall can cast a shadow."""
    energy = Setting(_finite)
    """Its brightness at a distance of 1. Below 0 it darkens."""
    decay = Setting(checks.finite_amount)
    """The power of the distance by which it weakens. 2 is physical."""
    facing = Setting(_direction_or_none)
    """Where a spot or a sun shines."""
    angle = Setting(checks.angle)
    """The full width, in degrees, of a spot's cone, towards whose rim it fades."""
    shadows = Setting(checks.flag)
    """Whether walls stop it."""
    enabled = Setting(checks.flag)
    """Whether it is on."""

    def __init__(self, host: Host, name: str | None, **settings: object) -> None:
        Setting.fill(self, **settings)
        name = None if name is None else checks.name("name", name)
        _check_aim(self.position, self.facing, self.angle)
        self._aim = self.position, self.facing, self.angle
        number = host.registry(_LightEntry).serial + 1
        self._entry = _LightEntry(host, self, name=name or f"Light{number}")

    def remove(self) -> None:
        """Take it away for good."""
        self._entry.remove()

    def _setting_changed(self) -> None:
        try:
            _check_aim(self.position, self.facing, self.angle)
        except ValueError:
            vars(self).update(zip(("position", "facing", "angle"), self._aim, strict=True))
            raise
        self._aim = self.position, self.facing, self.angle
        self._entry.changed()


def _check_aim(position: object, facing: Sequence[float] | None, angle: float) -> None:
    if facing is None and position is None:
        raise ValueError("a light needs a position, or a facing to make it a sun")
    if facing is None and angle < 360:
        raise ValueError("a light with an angle needs a facing")


class _LightEntry(Entry[Light]):
    put = PutLights

    def row(self) -> dict[str, object]:
        light = self.owner
        return self.fixed | {
            "is_directional": light.position is None,
            "position": light.position or checks.ORIGIN,
            "facing": light.facing or checks.ORIGIN,
            "energy": light.energy if light.enabled else 0.0,
            "range": light.range,
            "decay": light.decay,
            "angle": light.angle,
            "wall_mask": int(light.shadows),
        }
