"""From candidates to the listeners that hear each pulse, in order and with their localities."""

from __future__ import annotations

import numpy as np

from ...protocol.columns import Ints, are_alike
from ..senses.falloff import attenuate, squared_distances_of
from ..tables.pairs import Pairs, Pulses
from .audience import Audience
from .gates import Stage, sift
from .scene import Scene


def measure(scene: Scene, audience: Audience, pulses: Pulses, pulse: Ints, listener: Ints) -> Pairs:
    """Pairs with what the HEAR gates read."""
    anchors = scene.entities.anchors
    anchor = audience.anchor_of.take(listener)
    pairs = Pairs.of(len(pulse), {"pulse": pulse, "listener": listener})
    pairs.distance_squared = squared_distances_of(pulses.position, pulse, anchors.position, anchor)
    pairs.reach = audience.radius_of.take(listener)
    if len(audience.globals):
        pairs.is_global = np.isinf(pairs.reach)
    pairs.reach += pulses.radius.astype(np.float64).take(pulse)
    if scene.entities.listeners.has("max_range"):
        np.minimum(pairs.reach, scene.entities.listeners.max_range.take(listener), out=pairs.reach)

    if not (are_alike(pulses.space) and pulses.space.item(0) == audience.only_space):
        pairs.is_foreign = anchors.space.take(anchor) != pulses.space.take(pulse)
        pairs.distance_squared[pairs.is_foreign | ~anchors.placed.take(anchor)] = 0
    if pulses.has("placed"):
        pairs.distance_squared[~pulses.placed.take(pulse)] = 0
    return pairs


def hear(scene: Scene, pulses: Pulses, pairs: Pairs) -> Pairs:
    """The measured pairs that hear, in delivery order."""
    return in_delivery_order(scene, pulses, hear_in_any_order(scene, pulses, pairs))


def hear_in_any_order(scene: Scene, pulses: Pulses, pairs: Pairs) -> Pairs:
    pairs = sift(Stage.HEAR, scene, pulses, pairs)
    add_attenuation(pulses, pairs)
    return pairs


def in_delivery_order(scene: Scene, pulses: Pulses, pairs: Pairs) -> Pairs:
    """The rows of one pair keep their order."""
    return pairs.take(_delivery_order(scene, pulses, pairs))


def add_attenuation(pulses: Pulses, pairs: Pairs) -> None:
    falloff = pulses.falloff.take(pairs.pulse) if pulses.has("falloff") else None
    pairs.attenuation = attenuate(np.sqrt(pairs.distance_squared), pairs.reach, falloff)
    if pairs.has("transmission"):
        pairs.attenuation *= pairs.transmission


def _delivery_order(scene: Scene, pulses: Pulses, pairs: Pairs) -> Ints:
    """By pulse, then nearest first with global listeners last, then by the listener's age."""
    nearness = pairs.distance_squared
    if pairs.has("is_global"):
        nearness = np.where(pairs.is_global, np.inf, nearness)
    ages = scene.entities.listeners.id
    if pairs.size < 200:
        return np.lexsort((ages.take(pairs.listener), nearness, pairs.pulse))

    # lexsort is ten times slower than one plain sort, so pack each pair into one integer: its
    # pulse, the leading bits of its distance (positive floats order like their bits), its index.
    index_bits, pulse_bits = pairs.size.bit_length(), pulses.size.bit_length()
    keys = nearness.view(np.int64) >> (pulse_bits + index_bits) << index_bits
    keys |= pairs.pulse << (63 - pulse_bits)
    keys |= np.arange(pairs.size)
    keys.sort()
    order = keys & ((1 << index_bits) - 1)

    # Only neighbours that those bits can't tell apart need the exact comparison.
    keys >>= index_bits
    ties = (keys[1:] == keys[:-1]).nonzero()[0]
    if len(ties):
        tied = np.zeros(pairs.size, bool)
        tied[ties] = tied[ties + 1] = True
        rows = order[tied]
        exact = np.lexsort((ages[pairs.listener[rows]], nearness[rows], pairs.pulse[rows]))
        order[tied] = rows[exact]
    return order
