"""The one list of gates, in the order in which they are asked."""

from functools import lru_cache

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


def gates_in_use(scene: Scene, pulses: Pulses) -> dict[Stage, list[Gate]]:
    """Without those whose fields nobody has set."""
    listeners, handlers = scene.entities.listeners, scene.entities.handlers
    return _gates_for(*vars(pulses), *vars(listeners), *vars(handlers))


def run_gates(gates: list[Gate], scene: Scene, pulses: Pulses, pairs: Pairs) -> Pairs:
    """The pairs that pass every gate."""
    for gate in gates:
        if pairs.size and (passed := gate.passes(scene, pulses, pairs)) is not None:
            pairs = pairs.keep(passed)
    return pairs


def explain_gates(stage: Stage, case: Case, pairs: Pairs) -> Explanation | None:
    """The word of the gate of a stage that stops the last of the pairs, if one does."""
    for gate in gates_in_use(case.scene, case.pulse)[stage]:
        if pairs.size and (passed := gate.passes(case.scene, case.pulse, pairs)) is not None:
            if not passed.any():
                return gate.explain(case, pairs)
            pairs = pairs.keep(passed)
    return None


@lru_cache(maxsize=256)
def _gates_for(*set_fields: str) -> dict[Stage, list[Gate]]:
    used = [gate for gate in GATES if not gate.fields or set(gate.fields) & set(set_fields)]
    return {stage: [gate for gate in used if gate.stage is stage] for stage in Stage}
