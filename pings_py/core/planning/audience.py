"""The listeners that one kind of ping concerns. A pulse costs nothing for all the others."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from ...protocol.columns import NO_INTS, Bools, Ints, are_alike
from ...protocol.ids import INDEX_MASK
from ...protocol.replies import Locate
from ..senses.cones import FULL_CIRCLE
from ..tables.pairs import Pairs, Pulses
from .discovery import Discovery, Slices
from .gates import Stage, sift
from .scene import Scene

# Categories may be made up at run time, one for each quest, so the cache needs a bound.
_MOST_CACHED = 256


class Audience:
    """For one type in one category. Listeners are given by slot."""

    def __init__(self, scene: Scene, example: Pulses) -> None:
        listeners, anchors = scene.entities.listeners, scene.entities.anchors
        self.subscriptions = scene.subscriptions(int(example.type[0]))
        everyone = Pairs(listener=listeners.used_indices())
        reachable = sift(Stage.REACH, scene, example, everyone)
        self.reachable: Bools = np.zeros(listeners.size, bool)
        self.reachable[reachable.listener] = True
        self.heads = sift(Stage.HEAD, scene, example, reachable).listener

        self.anchor_of: Ints = listeners.anchor & INDEX_MASK
        self.radius_of = listeners.radius.astype(np.float64)
        is_global = np.isinf(self.radius_of[self.heads])
        self.locals, self.globals = self.heads[~is_global], self.heads[is_global]
        head_anchors = self.anchor_of[self.heads]
        self.polled = head_anchors[anchors.polled[head_anchors]]
        self.coned: Ints = NO_INTS
        if listeners.has("cone_angle"):
            coned = head_anchors[listeners.cone_angle[self.heads] < FULL_CIRCLE]
            self.coned = coned[anchors.polled[coned]]
        self.question = Locate.of(self.polled, self.coned)
        spaces = anchors.space[head_anchors]
        alike = len(spaces) and are_alike(spaces) and anchors.placed[head_anchors].all()
        self.only_space = int(spaces[0]) if alike else None

    @cached_property
    def targets(self) -> dict[int, list[int]]:
        """Where each listener forwards to, without those that would do nothing with the ping."""
        reachable = self.reachable.tolist()
        return {
            forwarder: [target for target in targets if reachable[target]]
            for forwarder, targets in self.subscriptions.targets.items()
            if reachable[forwarder]
        }

    @cached_property
    def forwards(self) -> Bools:
        mask = np.zeros(len(self.reachable), bool)
        mask[[forwarder for forwarder, targets in self.targets.items() if targets]] = True
        return mask

    @cached_property
    def most_forwarded(self) -> int:
        return len(set().union(*self.targets.values()))

    @cached_property
    def _discovery(self) -> Discovery:
        return Discovery(self.locals, self.anchor_of[self.locals], self.radius_of[self.locals])

    def candidates(self, scene: Scene, pulses: Pulses) -> list[Slices]:
        indices = np.arange(pulses.size)
        radii = pulses.radius.astype(np.float64)
        if pulses.has("placed"):
            radii[~pulses.placed] = np.inf
        found = self._discovery.candidates(
            scene.entities.anchors.position, scene.places_version, indices, pulses.position, radii
        )
        if len(self.globals):
            found.append(Slices.of_all(indices, self.globals))
        return found


def audience_of(scene: Scene, pulses: Pulses) -> Audience:
    """The audience of pulses that are all of one kind."""
    category = pulses.read("category")[0] if scene.entities.listeners.has("categories") else ""
    key = (pulses.type.item(0), category)
    if key not in scene.audiences:
        if len(scene.audiences) >= _MOST_CACHED:
            scene.audiences.clear()
        scene.audiences[key] = Audience(scene, pulses)
    return scene.audiences[key]


def split_by_kind(scene: Scene, pulses: Pulses) -> list[tuple[Ints, Pulses]]:
    """The pulses in groups that share an audience, each with its indices."""
    kinds = pulses.type
    if pulses.has("category") and scene.entities.listeners.has("categories"):
        numbers: dict[str, int] = {}
        categories = [numbers.setdefault(name, len(numbers)) for name in pulses.category]
        kinds = (kinds & INDEX_MASK) * len(numbers) + np.array(categories)
    if are_alike(kinds):
        return [(np.arange(pulses.size), pulses)]
    order = kinds.argsort(kind="stable")
    groups = np.split(order, np.diff(kinds[order]).nonzero()[0] + 1)
    return [(index, pulses.take(index)) for index in groups]
