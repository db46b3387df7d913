"""Chains: a listener that hears a pulse, followed by those that it forwards to."""

import math
from typing import TypeAlias

import numpy as np

from ...protocol.ids import INDEX_BITS
from ...protocol.replies import NO_LINK
from ...protocol.typed import Int, flags, float32s, int64s, native, new_flags, new_int64s
from ..tables.pairs import Pairs, Pulses
from ..tables.scene import Scene
from .audience import Audience

_INFINITY: float = math.inf

Link: TypeAlias = tuple[int, int, int]
"""A forward that a pulse crossed: the pulse, who forwarded, and the link that had reached them."""


@native
def follow_forwards(
    scene: Scene,
    audiences: list[Audience],
    pulses: Pulses,
    heard: Pairs,
    heads: Pairs,
    links: list[Link],
) -> Pairs:
    """Each of `heads` followed by its chain's members, who share its locality.

    The heads are those of `heard` whose chain is open.
    """
    pulse, listener = int64s(heads.pulse), int64s(heads.listener)
    heard_pulse, hearer = int64s(heard.pulse), int64s(heard.listener)
    chains: dict[int, list[tuple[int, int]]] = {}
    taken: set[int] = set()
    size, at = len(pulse), 0
    for row in range(len(pulse)):
        audience: Audience = audiences[pulse[row]]
        targets = audience.targets
        if listener[row] not in targets:
            continue
        if at < len(hearer) and heard_pulse[at] <= pulse[row]:
            # Whoever hears the pulse has a chain of their own, even a closed one.
            taken = _served(scene, pulses, pulse[row])
            while at < len(hearer) and heard_pulse[at] <= pulse[row]:
                if heard_pulse[at] == pulse[row]:
                    taken.add(hearer[at])
                at += 1
        if members := _walk(targets, pulse[row], listener[row], taken, links):
            chains[row] = members
            size += len(members)
    return _with_members(scene, heads, chains, size) if chains else heads


@native
def _served(scene: Scene, pulses: Pulses, pulse: Int) -> set[int]:
    """The listeners that had it in an earlier step, while others waited for rays."""
    if not (scene.served and pulses.carried[pulse]):
        return set()
    served = scene.served.serials_with(int(pulses.id[pulse]))
    return set(np.isin(scene.entities.listeners.id >> INDEX_BITS, served).nonzero()[0].tolist())


@native
def _with_members(
    scene: Scene, heads: Pairs, chains: dict[int, list[tuple[int, int]]], size: Int
) -> Pairs:
    sources, listeners, links = new_int64s(size), new_int64s(size), new_int64s(size)
    source, listener, link = int64s(sources), int64s(listeners), int64s(links)
    head, radius = int64s(heads.listener), float32s(scene.entities.listeners.radius)
    at = 0
    for row in range(len(head)):
        source[at], listener[at], link[at] = row, head[row], NO_LINK
        at += 1
        for member, arrived_by in chains.get(row, ()):
            source[at], listener[at], link[at] = row, member, arrived_by
            at += 1
    rows = heads.take(sources)
    rows.listener, rows.link, rows.is_global = listeners, links, new_flags(size)
    is_global = flags(rows.is_global)
    for at in range(size):
        is_global[at] = radius[listener[at]] == _INFINITY
    return rows


@native
def _walk(
    targets: dict[int, list[int]], pulse: int, head: int, taken: set[int], links: list[Link]
) -> list[tuple[int, int]]:
    """Depth first, with a stack, since chains can be deeper than Python recurses."""
    reached = []
    stack = [(head, NO_LINK, iter(targets[head]))]
    while stack:
        forwarder, arrived_by, pending = stack[len(stack) - 1]
        for target in pending:
            if target not in taken:
                taken.add(target)
                link = len(links)
                links.append((pulse, forwarder, arrived_by))
                reached.append((target, link))
                if target in targets:
                    stack.append((target, link, iter(targets[target])))
                    break
        else:
            stack.pop()
    return reached
