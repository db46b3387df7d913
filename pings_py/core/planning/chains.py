"""Chains: a listener that hears a pulse, followed by those that it forwards to."""

from __future__ import annotations

from typing import TypeAlias

import numpy as np

from ...protocol.columns import Ints
from ...protocol.ids import INDEX_BITS
from ...protocol.replies import NO_LINK, Links
from ..tables.pairs import Pairs, Pulses
from ..tables.rays import KeyIndex
from ..tables.scene import Scene
from .audience import Audience

Link: TypeAlias = tuple[int, int, int]
"""A forward that a ping crossed: the ping, who forwarded, and the link that had reached them."""


def number_links(links: list[Link], pings: Ints, rows: Pairs) -> Links | None:
    """Only these pings' links, numbered by ping, in `rows` too.

    They were made batch by batch, and a replay may cut its batches elsewhere.
    """
    ping, forwarder, before = np.array(links).T
    place = KeyIndex(pings).rows_of(ping)
    order = place.argsort(kind="stable")
    kept = order[place[order] >= 0]
    number = np.full(len(links) + 1, NO_LINK)  # NO_LINK indexes the last.
    number[kept] = np.arange(len(kept))
    rows.link = number[rows.link]
    return Links(forwarder=forwarder[kept], before=number[before[kept]]) if len(kept) else None


def follow_forwards(
    scene: Scene, audience: Audience, pulses: Pulses, heard: Pairs, heads: Pairs, links: list[Link]
) -> Pairs:
    """Each of `heads` followed by its chain's members, who share its locality.

    The heads are those of `heard` whose chain is open.
    """
    head_rows: list[int] = []
    members: list[tuple[int, int]] = []
    taken: set[int] = set()
    current_pulse = ping = -1
    for row in audience.forwards.take(heads.listener).nonzero()[0].tolist():
        if (pulse := int(heads.pulse[row])) != current_pulse:
            current_pulse, ping = pulse, int(pulses.id[pulse])
            # Whoever hears the pulse has a chain of their own, even a closed one.
            start, end = heard.pulse.searchsorted([pulse, pulse + 1])
            taken = set(heard.listener[start:end].tolist())
            if scene.served and pulses.carried[pulse]:
                served = scene.served.serials_with(ping)
                taken.update(
                    np.isin(scene.entities.listeners.id >> INDEX_BITS, served).nonzero()[0]
                )
        reached = _walk(audience.targets, ping, int(heads.listener[row]), taken, links)
        head_rows += [row] * len(reached)
        members += reached
    if not members:
        return heads

    source_rows = np.concatenate([np.arange(heads.size), head_rows])
    chains = heads.take(source_rows)
    chains.listener[heads.size :], chains.link[heads.size :] = np.array(members).T
    chains.is_global = np.isinf(audience.hearers.radius_of.take(chains.listener))
    return chains.take(source_rows.argsort(kind="stable"))


def _walk(
    targets: dict[int, list[int]], ping: int, head: int, taken: set[int], links: list[Link]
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
                links.append((ping, forwarder, arrived_by))
                reached.append((target, link))
                if target in targets:
                    stack.append((target, link, iter(targets[target])))
                    break
        else:
            stack.pop()
    return reached
