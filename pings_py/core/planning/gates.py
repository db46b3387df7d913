"""The one list of gates, in the order in which they are asked."""

from ...protocol.replies import Explanation
from ...protocol.typed import native
from ..senses import (
    chance,
    cones,
    falloff,
    filters,
    minds,
    noise,
    responses,
    subscriptions,
    teams,
    walls,
)
from ..senses.gate import Case, Gate, Stage
from ..senses.paths import gate as paths
from ..senses.rooms import layout
from ..senses.scent import gates as scent
from ..senses.sight import gates as sight
from ..tables.pairs import Pairs, Pulses
from ..tables.scene import Scene

GATES = (
    subscriptions.Enabled(),
    subscriptions.InCategory(),
    subscriptions.OfWantedType(),
    subscriptions.Unshielded(),
    sight.ByRightSense(),
    falloff.InSameWorld(),
    filters.OnSharedLayer(),
    teams.AmongFriends(),
    scent.NearTrail(),
    falloff.InRange(),
    layout.ThroughPortals(),
    paths.SparingRays(),
    cones.InCone(),
    sight.InView(),
    paths.ThroughOrRound(),
    walls.ThroughWalls(),
    paths.InConeOfWay(),
    scent.ByFreshness(),
    noise.AboveNoise(),
    responses.NotConsumed(),
    responses.NotAcknowledged(),
    minds.Awake(),
    filters.FromAncestor(),
    filters.FromAnotherObject(),
    teams.ByTeam(),
    filters.StrongEnough(),
    chance.ByChance(),
)


@native
class Gates:
    """Those of each stage, without the ones whose fields nobody has set."""

    of_stage: dict[Stage, list[Gate]]
    # Those that each step asks for.
    hear: list[Gate]
    ray: list[Gate]
    chain: list[Gate]
    handle: list[Gate]

    def __init__(self, set_fields: set[str]) -> None:
        used = [gate for gate in GATES if not gate.fields or set_fields.intersection(gate.fields)]
        self.of_stage = {stage: [gate for gate in used if gate.stage is stage] for stage in Stage}
        self.hear, self.ray = self.of_stage[Stage.HEAR], self.of_stage[Stage.RAY]
        self.chain, self.handle = self.of_stage[Stage.CHAIN], self.of_stage[Stage.HANDLE]


@native
def gates_in_use(scene: Scene, pulses: Pulses) -> Gates:
    key = tuple(pulses.arrays)
    gates: Gates | None = scene.cache.get(key)
    if gates is None:
        entities = scene.entities
        fields = {*key, *entities.types.arrays, *entities.listeners.arrays, *entities.eyes.arrays}
        gates = scene.cache[key] = Gates(fields | set(entities.handlers.arrays))
    return gates


@native
def run_gates(gates: list[Gate], scene: Scene, pulses: Pulses, pairs: Pairs) -> Pairs:
    """The pairs that pass every gate."""
    for gate in gates:
        if pairs.size and (passed := gate.passes(scene, pulses, pairs)) is not None:
            pairs = pairs.keep(passed)
    return pairs


def explain_gates(stage: Stage, case: Case, pairs: Pairs) -> Explanation | None:
    """The word of the gate of a stage that stops the last of the pairs, if one does."""
    for gate in gates_in_use(case.scene, case.pulse).of_stage[stage]:
        if pairs.size and (passed := gate.passes(case.scene, case.pulse, pairs)) is not None:
            if not passed.any():
                return gate.explain(case, pairs)
            pairs = pairs.keep(passed)
    return None
