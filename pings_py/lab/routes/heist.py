"""What a route is asked for: who sneaks and how, and who must not notice."""

import copy
import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...api.activator import ActivatorEntry
from ...api.anchor import anchor_entry
from ...api.minds.mind import entry_of
from ...api.ping import Ping
from ...api.sight import Sight, Visible
from ...api.tables.anchors import AnchorEntry
from ...api.tables.listeners import ListenerEntry
from ...api.world import World, host_of, runner_of
from ...protocol import checks
from ...protocol.columns import Bools, Floats
from ...protocol.ids import INDEX_MASK
from ..names import unknown
from ..worlds.copying import copy_world, minds_of, twin

# A mind's eyes or ears stand for a body if they are this far above the thief's origin.
_BODY_HEIGHTS = (-1.0, 2.0)
SHORTEST_TICK, _LONGEST_TICK = 1 / 60, 0.1


@dataclass(frozen=True)
class Watcher:
    """A mind, or a listener with none. Its ids are those of any copy of the world."""

    name: str
    listeners: tuple[int, ...]
    mind: int = 0
    stage: str = ""
    """The one that gives the thief away, which begins at `limit`."""
    limit: float = 1.0
    decay: float = math.inf
    """What its awareness loses in a second below the limit, with the holds averaged in."""
    senses: tuple[type[Ping], ...] = ()
    """No other type can reach it."""


@dataclass(frozen=True)
class Heist:
    world: World
    """A copy with the thief and all that he gives off without end. It is never stepped."""
    thief: Visible
    steps: tuple[Ping, ...]
    watchers: tuple[Watcher, ...]
    speed: float
    stride: float
    radius: float
    """Of his body, and of a guard's."""
    is_2d: bool

    @cached_property
    def tick(self) -> float:
        """The seconds of a step of the play: short enough for each pulse of his to have its own."""
        pings = (*lasting_pings(self.world, self.thief), *self.steps)
        intervals = (ping.interval for ping in pings if ping.duration)
        return max(min(_LONGEST_TICK, self.stride / self.speed, *intervals), SHORTEST_TICK)

    def copy(self) -> tuple[World, Visible]:
        """Nobody sleeps in it: any guard may be on the player's screen."""
        world = copy_world(self.world)
        for activator in host_of(world).entries(ActivatorEntry.put):
            activator.owner.visible = True
        return world, twin(world, self.thief)

    def touching(self, points: Floats, bodies: Floats, leeway: float = 0.0) -> Bools:
        """For each of the thief's points and each of the guards' eyes and ears."""
        x, y, z = (bodies[:, axis] - points[:, axis, None] for axis in range(3))
        reach = self.radius and 2 * self.radius + leeway
        if self.is_2d:
            return np.asarray(x * x + y * y < reach * reach)
        lowest, highest = _BODY_HEIGHTS
        return np.asarray((x * x + z * z < reach * reach) & (y >= lowest) & (y <= highest))


def lasting_pings(world: World, thief: Visible) -> list[Ping]:
    """His sight, and whatever else he or a part of him is giving off."""
    parts = set(anchor_entry(thief).subtree())
    return [x.ping for x in runner_of(world).live.emissions.values() if x.given_source in parts]


def give_noises(world: World, thief: Visible, noise: object) -> tuple[Ping, ...]:
    """Start those that never end, in place of his own of their types. The rest are his steps."""
    if isinstance(noise, (Ping, str)) or not (noise is None or isinstance(noise, Iterable)):
        noise = [noise]
    noises = checks.list_of("noise", noise or (), _noise)
    endless = [each for each in noises if each.duration == math.inf]
    for own in lasting_pings(world, thief):
        if type(own) in map(type, endless):
            own.cancel()
    for each in endless:
        each.follows_source, each.position = True, thief.position
        world.emit(each, thief)
    return tuple(each for each in noises if not each.is_live)


def _noise(field: str, value: object) -> Ping:
    if not isinstance(value, Ping):
        wanted = "a ping, such as Footstep() or level.preset(path)"
        raise checks.wrong_type(field, wanted, value)
    if isinstance(value, Sight):
        raise ValueError(f"{field} can't be a sight: the thief's own always counts")
    return copy.copy(value)


def watchers_in(
    world: World,
    thief: Visible,
    steps: tuple[Ping, ...],
    stage: str | None,
    name_of: Callable[[AnchorEntry], str],
) -> tuple[Watcher, ...]:
    """Every mind, and then each placed listener with none that takes any of the thief's pings."""
    parts, watchers = set(anchor_entry(thief).subtree()), []
    minds = [mind for mind in minds_of(world) if entry_of(mind).actor() not in parts]
    stages = {each.name for mind in minds for each in mind.stages}
    if stage is not None and checks.name("stage", stage) not in stages:
        raise unknown("mind with the stage", stage, stages)
    for mind in minds:
        entry, names = entry_of(mind), [each.name for each in mind.stages]
        rank = names.index(stage) if stage in names else 0
        name, limit = (names[rank], mind.stages[rank].at) if names else ("", 1.0)
        holds = sum(each.hold for each in mind.stages[:rank])
        decay = mind.decay and limit / (limit / mind.decay + holds)
        listeners = tuple(seat.responder.listener.id for seat in entry.seats)
        actor, senses = name_of(entry.actor()), tuple(x.type for x in mind.senses if x.cap)
        watchers.append(Watcher(actor, listeners, entry.id, name, limit, decay, senses))
    minded = {each for watcher in watchers for each in watcher.listeners}
    kinds = {type_id: kind for kind, type_id in host_of(world).type_ids.items()}
    for listener in host_of(world).entries(ListenerEntry.put):
        is_out_there = listener.anchor.placed and listener.anchor not in parts
        if is_out_there and listener.responders and listener.id not in minded:
            handlers = (x for responder in listener.responders.values() for x in responder.handlers)
            senses = tuple(kinds[handler.fixed["type"]] for handler in handlers)
            watchers.append(Watcher(name_of(listener.anchor), (listener.id,), senses=senses))
    pings = [*lasting_pings(world, thief), *steps]
    # A mind that takes none of them can still be told, or be run into.
    return tuple(x for x in watchers if x.mind or any(isinstance(ping, x.senses) for ping in pings))


def listeners_of(world: World, watcher: Watcher) -> list[ListenerEntry]:
    registry = host_of(world).registry(ListenerEntry)
    return [registry.named_by(each & INDEX_MASK) for each in watcher.listeners]


class Bodies:
    """Where the guards of one world stand: by each eye or ear of a mind that is switched on."""

    def __init__(self, world: World, watchers: tuple[Watcher, ...]) -> None:
        self._found = [
            (watcher, listener.anchor)
            for watcher in watchers
            for listener in listeners_of(world, watcher)
            if watcher.mind and listener.anchor.placed and listener.owner.enabled
        ]
        self.watchers = [watcher for watcher, _ in self._found]

    def positions(self) -> Floats:
        return np.array([anchor.position for _, anchor in self._found], np.float64).reshape(-1, 3)
