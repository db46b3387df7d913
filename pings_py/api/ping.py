"""The base class of all ping types, and what each host does to a ping that is emitted."""

from __future__ import annotations

import dataclasses
import inspect
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, Protocol, dataclass_transform

from ..core.senses.falloff import attenuation_at
from ..protocol import checks
from ..protocol.commands import DEFAULT_CATEGORY, Emit
from ..protocol.enums import Falloff, Response
from .signal import Signal

_CHECKS: dict[str, Callable[[str, Any], object]] = {
    "position": checks.point,
    "radius": checks.radius,
    "falloff": checks.member_of(Falloff),
    "delay": checks.seconds,
    "duration": checks.seconds_or_forever,
    "interval": checks.seconds_or_forever,
    "follows_source": checks.flag,
    "category": checks.name,
    "priority": checks.whole,
    "merges": checks.flag,
    "layers": checks.mask,
    "team": checks.text,
    "occluded": checks.flag,
    "wall_mask": checks.mask,
    "through_portals": checks.flag,
}
# Equal to the origin, and told from it by identity.
_NO_POSITION = tuple(list(checks.ORIGIN))  # noqa: C414
RESHAPING = ("position", "radius")
BUILT_IN_FIELDS = tuple(_CHECKS)


@dataclasses.dataclass(frozen=True, slots=True)
class Acknowledgement:
    """One responder's entry in a ping's log."""

    responder: object
    """The attached object, or what `on` returned."""
    response: Response
    first_time: float
    last_time: float
    count: int
    """The pulses that it has answered."""


class Emission(Protocol):
    """What a ping asks of the host that it is live in: a `World`, or a Godot game.

    An ended ping that is emitted again gets a new one.
    """

    is_live: bool
    placed: bool

    @property
    def source(self) -> object: ...
    @property
    def start_time(self) -> float: ...
    @property
    def age(self) -> float: ...
    def acknowledgements(self) -> list[Acknowledgement]: ...
    def changed(self, field: str) -> None: ...
    def watched(self) -> None: ...
    def cancel(self) -> None: ...


@dataclass_transform(kw_only_default=True, eq_default=False, field_specifiers=(dataclasses.field,))
class _Fields:
    """Makes every subclass a keyword-only dataclass that is equal only to itself."""

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        own = dict(inspect.get_annotations(cls))
        if cls.__bases__ != (_Fields,):
            for name in own:
                if name not in _CHECKS and name in vars(Ping):
                    raise TypeError(f"{cls.__name__}.{name}: every ping has a {name} of its own")
            # Without an annotation, `radius = 8` would silently leave the default as it was.
            inherited = getattr(cls, "__dataclass_fields__", {})
            own |= {
                name: inherited[name].type for name in vars(cls).keys() & inherited - own.keys()
            }
        cls.__annotations__ = own
        # Set on the class itself, these also survive a @dataclass that a user adds.
        cls.__eq__ = object.__eq__  # type: ignore[method-assign]
        cls.__hash__ = object.__hash__  # type: ignore[method-assign]
        dataclasses.dataclass(cls, kw_only=True, eq=False)


class Ping(_Fields):
    """An event with a place, a radius and a lifetime. Subclass it, and add fields of your own."""

    position: Sequence[float] = _NO_POSITION
    """Where it is. If none is given, `emit` takes the position of a source that has one."""
    radius: float = 1.0
    falloff: Falloff = Falloff.LINEAR
    delay: float = 0.0
    """Seconds from the step that admits it to its first pulse."""
    duration: float = 0.0
    """Seconds for which it pulses: 0 for a single pulse, `math.inf` for ever."""
    interval: float = 0.0
    """Seconds between pulses, or 0 for every step."""
    follows_source: bool = False
    category: str = DEFAULT_CATEGORY
    priority: int = 0
    merges: bool = False
    """Whether it replaces a waiting ping of the same type and source that also merges."""
    layers: int = 1
    """Only listeners whose `mask` has one of these bits hear it."""
    team: str = ""
    """Whose side it is on. If none is given, that of its source's object."""
    occluded: bool = False
    """Whether walls muffle or block it."""
    wall_mask: int = 1
    """In Godot, the physics layers that are walls to it."""
    through_portals: bool = False
    """Whether it reaches other rooms only by way of portals."""

    if TYPE_CHECKING:
        peer_id: int = dataclasses.field(init=False)
        """In Godot, the multiplayer peer that it came from; 0 if it was emitted here."""
        _pings_emission: Emission | None = dataclasses.field(init=False)
        _has_own_position: bool = dataclasses.field(init=False)
    else:
        peer_id = 0
        _pings_emission = None
        _has_own_position = False

    def __setattr__(self, name: str, value: Any) -> None:
        check = _CHECKS.get(name)
        emission = self._pings_emission
        if check is None:
            object.__setattr__(self, name, value)
            if emission is not None and emission.is_live:
                emission.changed(name)
        elif emission is None or not emission.is_live:
            if value is _NO_POSITION:
                value = checks.ORIGIN
            elif value is not getattr(Ping, name):
                value = check(name, value)
                if name == "position":
                    self._has_own_position = True
            self.__dict__[name] = value
        elif name in RESHAPING:
            self.__dict__[name] = check(name, value)
            emission.changed(name)
        else:
            raise ValueError(f"{name} can't change while a ping is live; position and radius can")

    def __getstate__(self) -> dict[str, Any]:
        """A copy is a ping that has never been emitted."""
        left_out = ("_pings_emission", "ended")
        return {name: value for name, value in vars(self).items() if name not in left_out}

    @property
    def source(self) -> Any:
        """What emitted it, or None if nothing did or that anchor has been removed."""
        return self._pings_emission and self._pings_emission.source

    @property
    def is_live(self) -> bool:
        return self._pings_emission is not None and self._pings_emission.is_live

    @property
    def start_time(self) -> float:
        """The time of its first pulse. Until a step admits it, the earliest that this can be."""
        return self._pings_emission.start_time if self._pings_emission else 0.0

    @property
    def age(self) -> float:
        """Seconds since its start, or 0 before that."""
        return self._pings_emission.age if self._pings_emission else 0.0

    @property
    def acknowledgements(self) -> list[Acknowledgement]:
        """One entry for each responder that has answered, in the order of their first answers."""
        return self._pings_emission.acknowledgements() if self._pings_emission else []

    @property
    def ended(self) -> Signal:
        """Fires with no arguments when it ends, however that comes about."""
        signal: Signal = self.__dict__.setdefault("ended", Signal())
        if self._pings_emission:
            self._pings_emission.watched()
        return signal

    def cancel(self) -> None:
        """End it at once, even in the middle of a pulse."""
        if self._pings_emission:
            self._pings_emission.cancel()

    def attenuation_at(self, point: Sequence[float], listener_radius: float = 0.0) -> float:
        """The attenuation that a listener there would get with no walls, or 0 out of reach."""
        shape = Emit(
            position=[self.position],
            radius=[self.radius],
            falloff=[self.falloff],
            placed=[self._pings_emission is None or self._pings_emission.placed],
        )
        return attenuation_at(
            shape, checks.point("point", point), checks.radius("listener_radius", listener_radius)
        )


DEFAULTS = {name: getattr(Ping, name) for name in BUILT_IN_FIELDS}


def emission_of(self: Ping) -> Emission | None:
    """The latest, even if it has ended."""
    return self._pings_emission


def set_emission(self: Ping, emission: Emission) -> None:
    object.__setattr__(self, "_pings_emission", emission)  # It is no field, and needs no check.


def has_own_position(self: Ping) -> bool:
    return self._has_own_position


def check_emittable(ping: object) -> None:
    if not isinstance(ping, Ping):
        raise checks.wrong_type("ping", "an instance of Ping", ping)
    if ping.is_live:
        raise ValueError(f"ping {type(ping).__name__} is still live; emit a new one, or cancel it")


def start_emission(
    ping: Ping, emission: Emission, source_position: checks.Point | None
) -> dict[str, object]:
    """Make a ping live, and return its `emit_fields`. Every emit, in either host, comes here."""
    fields = emit_fields(ping, source_position if emission.placed else None)
    vars(ping)["position"] = fields["position"]
    set_emission(ping, emission)
    return fields


def emit_fields(ping: Ping, source_position: checks.Point | None) -> dict[str, object]:
    """Its own columns of `Emit`. Those that it leaves as `Ping` has them cost the core nothing."""
    takes_position = source_position is not None and not has_own_position(ping)
    fields = {
        name: value
        for name, default in DEFAULTS.items()
        if (value := getattr(ping, name)) is not default
    }
    fields["position"] = source_position if takes_position else ping.position
    return fields


def ping_type(field: str, value: object) -> type[Ping]:
    if not (isinstance(value, type) and issubclass(value, Ping)):
        raise checks.wrong_type(field, "Ping or a subclass of it", value)
    return value


def own_fields(ping: Ping) -> dict[str, object]:
    """The fields that its type adds to those of Ping."""
    names = (field.name for field in dataclasses.fields(ping))
    return {name: getattr(ping, name, None) for name in names if name not in _CHECKS}


def defaults_of(kind: type[Ping]) -> dict[str, object]:
    """Of all the fields of a type. None for one that has no default."""
    return {field.name: _default_of(field) for field in dataclasses.fields(kind)}


def _default_of(field: dataclasses.Field[Any]) -> object:
    if field.default_factory is not dataclasses.MISSING:
        return field.default_factory()
    return None if field.default is dataclasses.MISSING else field.default
