"""Chains: a listener that hears a pulse, followed by those that it forwards to."""

from typing import TypeAlias

import numpy as np

from ...protocol.columns import Bools, Ints
from ...protocol.ids import INDEX_BITS
from ...protocol.replies import NO_LINK
from ..tables.entities import Entities
from ..tables.pairs import Pairs, Pulses
from ..tables.scene import Scene
from .audience import Audience

Link: TypeAlias = tuple[int, int, int]
"""A forward that a pulse crossed: the pulse, who forwarded, and the link that had reached them."""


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
    head_rows: list[int] = []
    members: list[tuple[int, int]] = []
    taken: set[int] = set()
    current_pulse = -1
    for row in forwarding_rows(scene, audiences, heads).tolist():
        if (pulse := int(heads.pulse[row])) != current_pulse:
            current_pulse = pulse
            # Whoever hears the pulse has a chain of their own, even a closed one.
            start, end = heard.pulse.searchsorted([pulse, pulse + 1])
            taken = set(heard.listener[start:end].tolist())
            if scene.served and pulses.carried[pulse]:
                served = scene.served.serials_with(int(pulses.id[pulse]))
                taken.update(
                    np.isin(scene.entities.listeners.id >> INDEX_BITS, served).nonzero()[0]
                )
        reached = _walk(audiences[pulse].targets, pulse, int(heads.listener[row]), taken, links)
        head_rows += [row] * len(reached)
        members += reached
    if not members:
        return heads

    source_rows = np.concatenate([np.arange(heads.size), head_rows])
    chains = heads.take(source_rows)
    chains.listener[heads.size :], chains.link[heads.size :] = np.array(members).T
    chains.is_global = np.isinf(scene.entities.listeners.radius.take(chains.listener))
    return chains.take(source_rows.argsort(kind="stable"))


def forwarding_rows(scene: Scene, audiences: list[Audience], pairs: Pairs) -> Ints:
    """Those whose listener forwards that pulse."""
    rows = scene.cached(_forwarders).take(pairs.listener).nonzero()[0]
    candidates = zip(pairs.pulse[rows].tolist(), pairs.listener[rows].tolist(), strict=True)
    return rows.compress([listener in audiences[pulse].targets for pulse, listener in candidates])


def _forwarders(entities: Entities) -> Bools:
    """By listener: whether it forwards anything."""
    return np.isin(entities.listeners.id, entities.forwards.listener)


def _walk(
    targets: dict[int, list[int]], pulse: int, head: int, taken: set[int], links: list[Link]
) -> list[tuple[int, int]]:
    """Depth first, with a stack, since chains can be deeper than Python recurses."""
    reached = []
    stack = [(head, NO_LINK, iter(targets[head]))]
    while stack:
        forwarder, arrived_by, pending = stack[-1]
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
