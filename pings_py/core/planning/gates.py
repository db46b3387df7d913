"""The ordered list of tests that stand between a pulse and a handler.

A test takes rows and gives the mask of those that pass, or None if it has nothing to say of any.
"""

from __future__ import annotations

from collections.abc import Callable
from enum import IntEnum, auto
from typing import NamedTuple

import numpy as np

from ...protocol.columns import Bools, Floats, Ints
from ...protocol.ids import INDEX_BITS, INDEX_MASK
from ..senses.chance import roll
from ..senses.cones import degrees_inside
from ..senses.rays import need_rays
from ..tables.pairs import Pairs, Pulses
from .scene import Scene


class Stage(IntEnum):
    REACH = auto()
    """Could the listener get this kind of ping at all? Asked once for a type and category."""
    HEAD = auto()
    """Could it hear this kind itself? Asked once as well."""
    HEAR = auto()
    """Does it hear this pulse?"""
    CHAIN = auto()
    """Does its chain run?"""
    HANDLE = auto()
    """Does this handler of the chain want the pulse?"""


class Gate(NamedTuple):
    name: str
    stage: Stage
    test: Callable[[Scene, Pulses, Pairs], Bools | None]


def _enabled(scene: Scene, _: Pulses, pairs: Pairs) -> Bools:
    return scene.entities.listeners.enabled.take(pairs.listener)


def _category(scene: Scene, pulses: Pulses, pairs: Pairs) -> Bools | None:
    listeners = scene.entities.listeners
    if not listeners.has("categories"):
        return None
    category = pulses.read("category")[0]
    kept = listeners.categories[pairs.listener]
    return np.fromiter((not len(names) or category in names for names in kept), bool, pairs.size)


def _type(scene: Scene, pulses: Pulses, pairs: Pairs) -> Bools:
    return scene.subscriptions(int(pulses.type[0])).wanted.take(pairs.listener)


def _shielded(scene: Scene, pulses: Pulses, pairs: Pairs) -> Bools | None:
    shielded = scene.subscriptions(int(pulses.type[0])).shielded_by
    return ~np.isin(pairs.listener, list(shielded)) if shielded else None


def _world(_: Scene, pulses: Pulses, pairs: Pairs) -> Bools | None:
    if not pairs.has("is_foreign"):
        return None
    return ~pairs.is_foreign | pairs.is_global | ~pulses.placed.take(pairs.pulse)


def _layers(scene: Scene, pulses: Pulses, pairs: Pairs) -> Bools | None:
    listeners = scene.entities.listeners
    if not (pulses.has("layers") or listeners.has("mask")):
        return None
    shared: Bools = pulses.layers[pairs.pulse] & listeners.mask[pairs.listener] != 0
    return shared


def _range(_scene: Scene, _pulses: Pulses, pairs: Pairs) -> Bools:
    return np.sqrt(pairs.distance_squared) <= pairs.reach


def _rooms(scene: Scene, pulses: Pulses, pairs: Pairs) -> Bools | None:
    """Also makes the distance the way round, and adds the portals' losses and the origin."""
    if not scene.layout.route(scene.entities, pulses, pairs, scene.has_old_room_rules):
        return None
    return _range(scene, pulses, pairs) & (pairs.transmission > 0)


def _cone(scene: Scene, pulses: Pulses, pairs: Pairs) -> Bools | None:
    if not scene.entities.listeners.has("cone_angle"):
        return None
    return degrees_inside(scene.entities, pulses, pairs) >= 0


def _wall(scene: Scene, pulses: Pulses, pairs: Pairs) -> Bools | None:
    """Also adds what the walls let through. A pair whose ray is yet to be cast doesn't pass."""
    if scene.rays is None:
        return None
    through = scene.rays.transmissions(pulses.id[pairs.pulse], pairs.listener)
    through = np.where(need_rays(pulses, pairs), through, ~pulses.carried[pairs.pulse])
    pairs.transmission = pairs.transmission * through
    return pairs.transmission > 0


def _consumed(scene: Scene, pulses: Pulses, pairs: Pairs) -> Bools | None:
    if not scene.closed:
        return None
    heads = scene.entities.listeners.id.take(pairs.listener)
    return ~scene.closed.contains(pulses.id.take(pairs.pulse), heads)


def _acknowledged(scene: Scene, pulses: Pulses, rows: Pairs) -> Bools | None:
    if not scene.acknowledged or not pulses.count.any():
        return None
    responders = scene.entities.handlers.responder.take(rows.handler)
    return ~scene.acknowledged.contains(pulses.id.take(rows.pulse), responders)


def _for_handlers_with(
    option: str, test: Callable[[Scene, Pulses, Pairs], Bools]
) -> Callable[[Scene, Pulses, Pairs], Bools | None]:
    """Run a test on only the rows whose handler has the option set."""

    def gate(scene: Scene, pulses: Pulses, rows: Pairs) -> Bools | None:
        handlers = scene.entities.handlers
        if not handlers.has(option):
            return None
        default = handlers.declared[option].default
        asking = (handlers.read(option).take(rows.handler) != default).nonzero()[0]
        if not len(asking):
            return None
        passed = np.ones(rows.size, bool)
        passed[asking] = test(scene, pulses, rows.take(asking))
        return passed

    return gate


def _from_ancestor(scene: Scene, pulses: Pulses, rows: Pairs) -> Bools:
    own_anchors = scene.entities.listeners.anchor[rows.listener]
    return scene.entities.anchors.are_within(own_anchors, pulses.source[rows.pulse])


def _from_another_object(scene: Scene, pulses: Pulses, rows: Pairs) -> Bools:
    listeners, anchors = scene.entities.listeners, scene.entities.anchors
    sources = pulses.source[rows.pulse]
    return ~(
        anchors.are_within(sources, listeners.body[rows.listener])
        | anchors.are_within(sources, listeners.anchor[rows.listener])
    )


def _from_chosen_side(scene: Scene, pulses: Pulses, rows: Pairs) -> Bools:
    chosen = scene.entities.handlers.relations[rows.handler]
    wanted: Bools = scene.teams.relations(scene.entities, pulses, rows) & chosen != 0
    return wanted


def _strong_enough(scene: Scene, _: Pulses, rows: Pairs) -> Bools:
    return rows.attenuation >= scene.entities.handlers.min_attenuation[rows.handler]


def ping_dice(scene: Scene, pulses: Pulses) -> Ints:
    return np.where(pulses.dice, pulses.dice, (pulses.id >> INDEX_BITS) + scene.dice_offsets[0])


def responder_dice(scene: Scene, ids: Ints) -> Ints:
    loaded = scene.entities.responders.dice[ids & INDEX_MASK]
    return np.where(loaded, loaded, (ids >> INDEX_BITS) + scene.dice_offsets[1])


def rolls_and_odds(scene: Scene, pulses: Pulses, rows: Pairs) -> tuple[Floats, Floats]:
    handlers = scene.entities.handlers
    rolls = roll(
        scene.seed,
        ping_dice(scene, pulses)[rows.pulse],
        pulses.count[rows.pulse],
        responder_dice(scene, handlers.responder[rows.handler]),
    )
    return rolls, rows.attenuation * handlers.sensitivity[rows.handler]


def _lucky(scene: Scene, pulses: Pulses, rows: Pairs) -> Bools:
    rolls, odds = rolls_and_odds(scene, pulses, rows)
    return rolls < odds


GATES = (
    Gate("disabled", Stage.REACH, _enabled),
    Gate("category", Stage.REACH, _category),
    Gate("type", Stage.REACH, _type),
    Gate("shielded", Stage.HEAD, _shielded),
    Gate("world", Stage.HEAR, _world),
    Gate("layers", Stage.HEAR, _layers),
    Gate("range", Stage.HEAR, _range),
    Gate("rooms", Stage.HEAR, _rooms),
    Gate("cone", Stage.HEAR, _cone),
    Gate("wall", Stage.HEAR, _wall),
    Gate("consumed", Stage.CHAIN, _consumed),
    Gate("acknowledged", Stage.HANDLE, _acknowledged),
    Gate("ancestor", Stage.HANDLE, _for_handlers_with("ancestors_only", _from_ancestor)),
    Gate("own", Stage.HANDLE, _for_handlers_with("ignore_own", _from_another_object)),
    Gate("team", Stage.HANDLE, _for_handlers_with("relations", _from_chosen_side)),
    Gate("threshold", Stage.HANDLE, _for_handlers_with("min_attenuation", _strong_enough)),
    Gate("chance", Stage.HANDLE, _for_handlers_with("by_chance", _lucky)),
)
_TESTS = {stage: [gate.test for gate in GATES if gate.stage is stage] for stage in Stage}


def sift(stage: Stage, scene: Scene, pulses: Pulses, pairs: Pairs) -> Pairs:
    """The rows that pass every gate of a stage."""
    for test in _TESTS[stage]:
        if pairs.size and (passed := test(scene, pulses, pairs)) is not None:
            pairs = pairs.keep(passed)
    return pairs
