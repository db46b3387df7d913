"""What `pings lab` takes for the thief, his noises and his way, where it isn't told."""

import math
from collections.abc import Sequence
from typing import Generic, NamedTuple, TypeVar

from ...api.ping import Ping
from ...api.sight import Sight, Visible
from ...api.sound import Sound
from ...protocol.checks import Point
from ...protocol.constants import SEARCH_2D
from ..level import Level, Place, parts_of
from ..names import listed, unknown
from ..routes.route import word_place
from ..worlds.copying import minds_of

T = TypeVar("T")

_MOST_NOISES = 4
# In metres.
_USUAL_RADIUS = 5.0


class Pick(NamedTuple, Generic[T]):
    value: T
    name: str
    why: str = ""
    """Empty for what was given."""

    def __str__(self) -> str:
        return f"{self.name} ({self.why})" if self.why else self.name


def pick_thief(level: Level, given: str | None) -> Pick[Visible | None]:
    if given is not None:
        return Pick(level.visible(given), given)
    if not (thieves := parts_of(level).thieves):
        return Pick(None, "the usual body", "the level has none but its guards'")
    named = [path for path in thieves if end_of(path).lower() in ("player", "thief")]
    path = [*named, *thieves][0]
    why = "the level's own" if len(thieves) == 1 else f"one of {len(thieves)}; see --thief"
    return Pick(thieves[path], path, why)


def pick_noises(level: Level, thief: str, given: Sequence[str]) -> list[Pick[Ping]]:
    """Those given; or else the thief's own that a guard can sense, the quietest first."""
    if given:
        noises = [Pick(_noise(level, name), name) for name in given]
        for each in noises:
            if isinstance(each.value, Sight):
                raise ValueError(f"{each.name!r} is a sight, and the page always has the thief's")
        return noises
    minds = minds_of(level.world())
    sensed = tuple(sense.type for mind in minds for sense in mind.senses if sense.cap) or (Ping,)
    own = {x: level.preset(x) for x in parts_of(level).presets if x.startswith(f"{thief}/")}
    noises = [
        Pick(ping, path.removeprefix(f"{thief}/"), "the thief's own")
        for path, ping in own.items()
        if isinstance(ping, sensed) and not isinstance(ping, Sight) and ping.duration < math.inf
    ]
    steps = [x for x in noises if "step" in (end_of(x.name) + type(x.value).__name__).lower()]
    return sorted(steps or noises, key=lambda each: each.value.radius)[:_MOST_NOISES]


def usual_noise(level: Level) -> Pick[Ping]:
    radius, unit = (_USUAL_RADIUS * SEARCH_2D, "px") if level.is_2d else (_USUAL_RADIUS, "m")
    return Pick(Sound(radius=radius), f"a sound of {radius:g} {unit}", "the thief has none")


def pick_place(level: Level, given: Place | None, *names: str) -> Pick[Point] | None:
    """The one given, or else the highest node that has one of these names."""
    if given is not None:
        point = level.place(given)
        return Pick(
            point, given if isinstance(given, str) else word_place(point, is_2d=level.is_2d)
        )
    for name in names:
        paths = [x for x in parts_of(level).places if end_of(x).lower() == name.lower()]
        if paths:
            path = min(paths, key=lambda each: each.count("/"))
            return Pick(level.place(path), path, "by its name")
    return None


def _noise(level: Level, name: str) -> Ping:
    parts = parts_of(level)
    ends = [path for path in parts.presets if end_of(path).removesuffix(".tres") == name]
    if name in parts.presets or len(ends) == 1:
        return level.preset(name if name in parts.presets else ends[0])
    if ends:
        raise ValueError(f"{name!r} is more than one noise; name one of {listed(ends)}")
    try:
        noise: Ping = level.ping_type(name)()
    except ValueError:
        raise unknown("preset or ping type", name, [*parts.presets, *parts.types]) from None
    return noise


def end_of(path: str) -> str:
    return path.rpartition("/")[2]
