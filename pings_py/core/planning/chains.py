"""Chains: a listener that hears a pulse, followed by those that it forwards to."""

from __future__ import annotations

import numpy as np

from ...protocol.columns import Ints
from ...protocol.ids import INDEX_BITS
from ...protocol.replies import NO_LINK, Links
from ..tables.pairs import Pairs, Pulses
from ..tables.scene import Scene
from .audience import Audience


class LinkList:
    """Collects the forwards that one table crosses."""

    def __init__(self) -> None:
        self.forwarder: list[int] = []
        self.before: list[int] = []
        self._ping: list[int] = []

    def add(self, ping: int, forwarder: int, before: int) -> int:
        self._ping.append(ping)
        self.forwarder.append(forwarder)
        self.before.append(before)
        return len(self.before) - 1

    def put_in_order(self, pings: Ints, rows: Pairs) -> None:
        """Keep only these pings' links, and number them by ping, in `rows` too.

        They were made batch by batch, and a replay may cut its batches elsewhere.
        """
        place = {ping: index for index, ping in enumerate(pings.tolist())}
        kept = [link for link, ping in enumerate(self._ping) if ping in place]
        kept.sort(key=lambda link: place[self._ping[link]])
        number = np.full(len(self._ping) + 1, NO_LINK)  # NO_LINK indexes the last.
        number[kept] = np.arange(len(kept))
        rows.link = number[rows.link]
        self.before = number[[self.before[link] for link in kept]].tolist()
        self.forwarder = [self.forwarder[link] for link in kept]
        self._ping = [self._ping[link] for link in kept]

    def to_columns(self) -> Links | None:
        return Links(forwarder=self.forwarder, before=self.before) if self.before else None


def follow_forwards(
    scene: Scene, audience: Audience, pulses: Pulses, heard: Pairs, heads: Pairs, links: LinkList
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
    targets: dict[int, list[int]], ping: int, head: int, taken: set[int], links: LinkList
) -> list[tuple[int, int]]:
    """Depth first, with a stack, since chains can be deeper than Python recurses."""
    reached = []
    stack = [(head, NO_LINK, iter(targets[head]))]
    while stack:
        forwarder, arrived_by, pending = stack[-1]
        for target in pending:
            if target not in taken:
                taken.add(target)
                link = links.add(ping, forwarder, arrived_by)
                reached.append((target, link))
                if target in targets:
                    stack.append((target, link, iter(targets[target])))
                    break
        else:
            stack.pop()
    return reached
