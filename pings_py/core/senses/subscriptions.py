"""Which kinds of ping each listener takes: by category, and by its handlers and forwards."""

from __future__ import annotations

import numpy as np

from ...protocol.columns import Bools, Ints, as_int64s
from ...protocol.ids import INDEX_MASK
from ...protocol.replies import Explanation
from ..tables.entities import Entities
from ..tables.pairs import Pairs, Pulses
from ..tables.scene import Scene
from .gate import Case, Gate, Stage
from .minds import not_overruled


class Enabled(Gate):
    reason, stage = "disabled", Stage.KIND
    wording = "{who} was disabled or out of the tree."

    def passes(self, scene: Scene, pulses: Pulses, pairs: Pairs) -> Bools:
        return scene.entities.listeners.enabled.take(pairs.listener)


class InCategory(Gate):
    reason, stage, fields = "category", Stage.KIND, ("categories",)
    wording = '{who} keeps to other categories than "{ping.category[0]}".'

    def passes(self, scene: Scene, pulses: Pulses, pairs: Pairs) -> Bools:
        category = pulses.read("category")[0]
        kept = scene.entities.listeners.categories[pairs.listener]
        return np.array([not len(names) or category in names for names in kept], bool)


class OfWantedType(Gate):
    reason, stage = "type", Stage.KIND
    wording = "{who} has no responder for the type of {what}."

    def passes(self, scene: Scene, pulses: Pulses, pairs: Pairs) -> Bools:
        return subscriptions_to(scene, pulses).wanted.take(pairs.listener)


class Unshielded(Gate):
    reason, stage = "shielded", Stage.HEAD

    def passes(self, scene: Scene, pulses: Pulses, pairs: Pairs) -> Bools | None:
        shielded = subscriptions_to(scene, pulses).shielded_by
        return ~np.isin(pairs.listener, list(shielded)) if shielded else None

    def explain(self, case: Case, pairs: Pairs) -> Explanation:
        shield = subscriptions_to(case.scene, case.pulse).shielded_by[case.listener]
        return self.stopped(
            f"{case.who} is shielded by {case.listener_name(shield)}, "
            f"and {case.what} wasn't forwarded to it."
        )


def subscriptions_to(scene: Scene, pulses: Pulses) -> Subscriptions:
    """For pulses of one type."""
    return scene.cached(Subscriptions, int(pulses.type[0]))


class Subscriptions:
    """The handlers and forwards that apply to one ping type, by the listener's index."""

    def __init__(self, entities: Entities, type_id: int) -> None:
        lineage = {int(base) for base in entities.types.lineage[type_id & INDEX_MASK]}
        self.handlers, owners = _handlers_in_order(entities, lineage)
        self.counts = as_int64s(np.bincount(owners, minlength=entities.listeners.size))
        """How many of `handlers` each listener has."""
        self.targets: dict[int, list[int]] = {}
        self.shielded_by: dict[int, int] = {}
        self._find_forwards(entities, lineage)
        self.wanted: Bools = self.counts > 0
        self.wanted[list(self.targets)] = True

    def _find_forwards(self, entities: Entities, lineage: set[int]) -> None:
        forwards, listeners = entities.forwards, entities.listeners
        if not len(indices := forwards.indices_by_age()):
            return
        rows = forwards.take(indices[listeners.holds(forwards.listener[indices])])
        index_of = dict(zip(listeners.id.tolist(), range(listeners.size), strict=True))
        forwarders = (rows.listener & INDEX_MASK).tolist()
        for forwarder, ids, types, shields in zip(
            forwarders, rows.targets, rows.types, rows.shields, strict=True
        ):
            if len(types) and lineage.isdisjoint(types):
                continue
            ids = ids.tolist() if isinstance(ids, np.ndarray) else ids  # noqa: PLW2901
            targets = [index for index in map(index_of.get, ids) if index not in (None, forwarder)]
            self.targets.setdefault(forwarder, []).extend(targets)
            if shields and listeners.enabled[forwarder]:
                for target in targets:
                    self.shielded_by.setdefault(target, forwarder)


def _handlers_in_order(entities: Entities, lineage: set[int]) -> tuple[Ints, Ints]:
    """The indices of the matching handlers, grouped by listener, and each one's listener."""
    handlers, responders = entities.handlers, entities.responders
    matches = np.zeros(handlers.size, bool)
    for type_id in lineage:
        matches |= handlers.type == type_id
    indices = as_int64s((matches & (handlers.id != 0)).nonzero()[0])
    indices = indices[responders.holds(handlers.responder[indices])]
    listeners = responders.listener[handlers.responder[indices] & INDEX_MASK]
    known = entities.listeners.holds(listeners)
    if entities.senses.has("handler"):
        known &= not_overruled(entities, indices)
    indices, owners = indices[known], listeners[known] & INDEX_MASK
    if np.bincount(owners).max(initial=0) <= 1:
        order = as_int64s(owners.argsort())
    else:
        responder = handlers.responder[indices]
        rank = responders.rank[responder & INDEX_MASK]
        keys = handlers.id[indices], handlers.depth[indices], responder, rank, owners
        order = as_int64s(np.lexsort(keys))
    return indices[order], owners[order]
