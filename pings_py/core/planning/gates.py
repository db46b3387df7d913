"""The one list of gates, in the order in which they are asked."""

from __future__ import annotations

from ...protocol.replies import Explanation
from ..senses import chance, cones, falloff, filters, responses, subscriptions, teams, walls
from ..senses.gate import Case, Gate, Stage
from ..senses.rooms import layout
from ..tables.pairs import Pairs, Pulses
from ..tables.scene import Scene

GATES = (
    subscriptions.Enabled(),
    subscriptions.InCategory(),
    subscriptions.OfWantedType(),
    subscriptions.Unshielded(),
    filters.InSameWorld(),
    filters.OnSharedLayer(),
    falloff.InRange(),
    layout.ThroughPortals(),
    cones.InCone(),
    walls.ThroughWalls(),
    responses.NotConsumed(),
    responses.NotAcknowledged(),
    filters.FromAncestor(),
    filters.FromAnotherObject(),
    teams.ByTeam(),
    filters.StrongEnough(),
    chance.ByChance(),
)
_OF_STAGE = {stage: [gate for gate in GATES if gate.stage is stage] for stage in Stage}


def run_gates(stage: Stage, scene: Scene, pulses: Pulses, pairs: Pairs) -> Pairs:
    """The pairs that pass every gate of a stage."""
    return _run(stage, scene, pulses, pairs)[0]


def explain_gates(stage: Stage, case: Case, pairs: Pairs) -> Explanation | None:
    """The word of the gate of a stage that stops the last of the pairs, if one does."""
    _, gate, stopped = _run(stage, case.scene, case.pulse, pairs)
    return gate.explain(case, stopped) if gate else None


def _run(
    stage: Stage, scene: Scene, pulses: Pulses, pairs: Pairs
) -> tuple[Pairs, Gate | None, Pairs]:
    """Those that pass; and if none does, the gate that stopped the last of them, with those."""
    listeners, handlers = scene.entities.listeners, scene.entities.handlers
    in_use = {*vars(pulses), *vars(pairs), *vars(listeners), *vars(handlers)}
    for gate in _OF_STAGE[stage] if pairs.size else ():
        if gate.fields and in_use.isdisjoint(gate.fields):
            continue
        if (passed := gate.passes(scene, pulses, pairs)) is not None:
            before, pairs = pairs, pairs.keep(passed)
            if not pairs.size:
                return pairs, gate, before
    return pairs, None, pairs
