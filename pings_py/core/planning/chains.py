"""Chains: a listener that hears a pulse, followed by those that it forwards to."""

from typing import TypeAlias

import numpy as np

from ...protocol.columns import Ints
from ...protocol.ids import INDEX_BITS
from ...protocol.replies import NO_LINK
from ..tables.pairs import Pairs, Pulses
from ..tables.scene import Scene
from .audience import Audience

Link: TypeAlias = tuple[int, int, int]
"""A forward that a ping crossed: the ping, who forwarded, and the link that had reached them."""


def in_order_of(pings: Ints, links: list[Link], rows: Pairs) -> list[Link]:
    """Only these pings' links, numbered by ping, in `rows` too.

    They were made batch by batch, and a replay may cut its batches elsewhere.
    """
    place = {ping: index for index, ping in enumerate(pings.tolist())}
    kept = sorted((place[ping], link) for link, (ping, _, _) in enumerate(links) if ping in place)
    number = [NO_LINK] * (len(links) + 1)  # NO_LINK indexes the last.
    ordered: list[Link] = []
    for _, link in kept:
        ping, forwarder, before = links[link]
        number[link] = len(ordered)
        ordered.append((ping, forwarder, number[before]))
    rows.link = np.array(number)[rows.link]
    return ordered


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
