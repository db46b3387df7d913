# The marked regions are written by tools/generate.py, from pings_py/protocol.
"""The base class of all ping types, and what each host does to a ping that is emitted."""

from __future__ import annotations

import dataclasses
import functools
import inspect
from collections.abc import Callable, Mapping, Sequence
from operator import attrgetter
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, ClassVar, Protocol, dataclass_transform

from ..core.senses.falloff import attenuation_at
from ..protocol import checks
from ..protocol.clock import to_seconds
from ..protocol.commands import Emit
from ..protocol.enums import Falloff, RaySense, Response
from ..protocol.field import Check, added_fields, fields_of
from .ping_init import init_without, plain_defaults, watches_sets
from .signal import Signal

# Equal to the origin, and told from it by identity.
_NO_POSITION = tuple(list(checks.ORIGIN))  # noqa: C414
RESHAPING = ("position", "radius")
BUILT_IN_FIELDS = tuple(fields_of(Emit))
EMITTED_DEFAULTS = {
    name: field.default for name, field in (fields_of(Emit) | added_fields(Emit)).items()
}
"""Of the fields that are columns of Emit: those of Ping, and those that our subclasses add."""


@dataclasses.dataclass(frozen=True, slots=True)
class Acknowledgement:
    """One responder's entry in a ping's log."""

    responder: object
    """The attached object, or what `on` returned."""
    response: Response
    """Its answer. A firmer one replaces a soft acknowledgement."""
    first_time: float
    """When it first answered, on the clock of `World.time`."""
    last_time: float
    """When it last answered."""
    count: int
    """The pulses that it has answered."""


class Emission(Protocol):
    """What a ping asks of the host that it is live in: a `World`, or a Godot game.

    An ended ping that is emitted again gets a new one. Its times are in ticks.
    """

    is_live: bool
    placed: bool

    @property
    def source(self) -> object: ...
    @property
    def start(self) -> int: ...
    @property
    def now(self) -> int: ...
    @property
    def log(self) -> Mapping[Any, Acknowledgement]: ...
    def changed(self, field: str) -> None: ...
    def watched(self) -> None: ...
    def cancel(self) -> None: ...


@dataclass_transform(kw_only_default=True, eq_default=False, field_specifiers=(dataclasses.field,))
class _Fields:
    """Makes every subclass a keyword-only dataclass that is equal only to itself."""

    _pings_checks: ClassVar[dict[str, Check]] = {}
    """Of those columns of Emit that this type has."""
    _pings_defaults: ClassVar[dict[str, object]] = {}
    _pings_lacked: ClassVar[SimpleNamespace] = SimpleNamespace(**EMITTED_DEFAULTS)
    _pings_sense: ClassVar[RaySense] = RaySense.PLAIN
    _pings_values: ClassVar[attrgetter[tuple[Any, ...]]]

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        own = dict(inspect.get_annotations(cls))
        if cls.__bases__ != (_Fields,):
            for name in own:
                if name not in BUILT_IN_FIELDS and name in vars(Ping):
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
        has_own_init = "__init__" in vars(cls)
        dataclasses.dataclass(cls, kw_only=True, eq=False)
        if cls.__module__.startswith("pings_py.api."):
            added = {name: each for name, each in added_fields(Emit).items() if name in own}
            fields = fields_of(Emit) if cls.__bases__ == (_Fields,) else added
            cls._pings_checks = cls._pings_checks | {name: fields[name].check for name in fields}
            cls._pings_defaults = cls._pings_defaults | {name: vars(cls)[name] for name in fields}
        cls._pings_values = attrgetter(
            *(
                name if name in cls._pings_checks else f"_pings_lacked.{name}"
                for name in EMITTED_DEFAULTS
            )
        )
        if not has_own_init:
            cls.__init__ = _init_of(cls)  # type: ignore[method-assign]


def _init_of(kind: type[_Fields]) -> Callable[..., None]:
    """As the dataclass's own. But most pings leave most fields alone, so it copies those in."""
    field_checks = kind._pings_checks
    defaults = {
        name: checks.ORIGIN if default is _NO_POSITION else default
        for name, default in plain_defaults(kind).items()
        if default is kind._pings_defaults.get(name, default)  # Any other needs its check.
    }
    init_the_rest, has_more_to_do = init_without(kind, defaults)
    init_all = kind.__init__
    # Asked at the first ping, since a class decorator may yet add a property.
    is_watched = functools.cache(lambda: watches_sets(kind, defaults))

    @functools.wraps(init_all)
    def init(self: _Fields, /, *arguments: object, **given: object) -> None:
        values, rest = self.__dict__, {}
        # A ping that has values may be live, and a subclass with its own __init__ may watch.
        if values or type(self) is not kind or is_watched():
            init_all(self, *arguments, **given)
            return
        values |= defaults
        for name, value in given.items():
            if name not in defaults:
                rest[name] = value
            elif value is not defaults[name]:
                values[name] = field_checks[name](name, value) if name in field_checks else value
        if given.get("position", _NO_POSITION) is not _NO_POSITION:
            values["_has_own_position"] = True
        if has_more_to_do or rest or arguments:
            init_the_rest(self, *arguments, **rest)

    return init


class Ping(_Fields):
    """An event with a place, a radius and a lifetime. Subclass it, and add fields of your own."""

    position: Sequence[float] = _NO_POSITION
    """Where it is. If none is given, `emit` takes the position of a source that has one."""
    # region Generated by annotations(Emit, but="position", defaults=True)
    radius: float = 1.0
    """A listener hears a pulse within this distance plus its own radius."""
    falloff: Falloff = Falloff.LINEAR
    """How the signal weakens with distance."""
    delay: float = 0.0
    """The seconds from the step that admits the ping to its first pulse."""
    duration: float = 0.0
    """The seconds for which it pulses: 0 for a single pulse, infinity for ever."""
    interval: float = 0.0
    """The seconds between pulses, or 0 for every step."""
    follows_source: bool = False
    """Whether the ping moves with its source."""
    category: str = "default"
    """The queue that its pulses wait in when a budget holds them back."""
    priority: int = 0
    """Pulses of higher priority go first."""
    merges: bool = False
    """Whether it replaces a waiting ping of the same type and source that also merges."""
    layers: int = 1
    """Only listeners whose `mask` has one of these layers hear it."""
    team: str = ""
    """Whose side it is on. If empty, its source's."""
    occluded: bool = False
    """Whether walls muffle or block it."""
    wall_mask: int = 1
    """Godot's physics layers, 3D or 2D, that are walls to it."""
    through_portals: bool = False
    """Whether it reaches other rooms only by way of portals."""
    # endregion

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
        check = self._pings_checks.get(name)
        emission = self._pings_emission
        if check is None:
            object.__setattr__(self, name, value)
            if emission is not None and emission.is_live:
                emission.changed(name)
        elif emission is None or not emission.is_live:
            if value is _NO_POSITION:
                value = checks.ORIGIN
            elif value is not self._pings_defaults[name]:
                value = check(name, value)
                if name == "position":
                    self.__dict__["_has_own_position"] = True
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
        """True from the emit until the ping ends."""
        return self._pings_emission is not None and self._pings_emission.is_live

    @property
    def start_time(self) -> float:
        """The time of its first pulse. Until a step admits it, the earliest that this can be."""
        return to_seconds(self._pings_emission.start) if self._pings_emission else 0.0

    @property
    def age(self) -> float:
        """Seconds since its start, or 0 before that."""
        emission = self._pings_emission
        return to_seconds(max(emission.now - emission.start, 0)) if emission else 0.0

    @property
    def acknowledgements(self) -> list[Acknowledgement]:
        """One entry for each responder that has answered, in the order of their first answers."""
        return list(self._pings_emission.log.values()) if self._pings_emission else []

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


def emission_of(ping: Ping) -> Emission | None:
    """The latest, even if it has ended."""
    return ping._pings_emission


def set_emission(ping: Ping, emission: Emission) -> None:
    ping.__dict__["_pings_emission"] = emission


def has_own_position(ping: Ping) -> bool:
    return ping._has_own_position


def check_emittable(ping: object) -> None:
    if not isinstance(ping, Ping):
        raise checks.wrong_type("ping", "an instance of Ping", ping)
    if ping._pings_emission and ping.is_live:
        raise ValueError(f"ping {type(ping).__name__} is still live; emit a new one, or cancel it")


def start_emission(
    ping: Ping, emission: Emission, source_position: checks.Point | None
) -> tuple[Any, ...]:
    """Make a ping live, and return its `emitted_values`. Every emit, in either host, comes here."""
    if source_position is not None and emission.placed and not ping._has_own_position:
        ping.__dict__["position"] = source_position
    ping.__dict__["_pings_emission"] = emission
    return ping._pings_values(ping)


def emitted_values(ping: Ping) -> tuple[Any, ...]:
    """One for each of `EMITTED_DEFAULTS`, so its position first."""
    return ping._pings_values(ping)


def given_fields(ping: Ping) -> dict[str, object]:
    """Its position, and those of its columns of `Emit` that it hasn't left alone."""
    return {
        name: value
        for name, default in ping._pings_defaults.items()
        if (value := getattr(ping, name)) is not default or name == "position"
    }


def ping_type(field: str, value: object) -> type[Ping]:
    if not (isinstance(value, type) and issubclass(value, Ping)):
        raise checks.wrong_type(field, "Ping or a subclass of it", value)
    return value


def sense_of(kind: type[Ping]) -> RaySense:
    return kind._pings_sense


def own_fields(ping: Ping) -> dict[str, object]:
    """The fields that its type adds to those of Ping."""
    names = (field.name for field in dataclasses.fields(ping))
    return {name: getattr(ping, name, None) for name in names if name not in BUILT_IN_FIELDS}


def defaults_of(kind: type[Ping]) -> dict[str, object]:
    """Of all the fields of a type. None for one that has no default."""
    return {field.name: _default_of(field) for field in dataclasses.fields(kind)}


def _default_of(field: dataclasses.Field[Any]) -> object:
    if field.default_factory is not dataclasses.MISSING:
        return field.default_factory()
    return None if field.default is dataclasses.MISSING else field.default
