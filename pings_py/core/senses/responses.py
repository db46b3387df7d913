"""The gates that responders' answers to a ping's earlier pulses have shut."""

from ...protocol.columns import Bools
from ...protocol.replies import Explanation
from ..tables.pairs import Pairs, Pulses
from ..tables.scene import Scene
from .gate import Case, Gate, Stage


class NotConsumed(Gate):
    reason, stage, fields = "consumed", Stage.CHAIN, ("answered",)

    def passes(self, scene: Scene, pulses: Pulses, pairs: Pairs) -> Bools | None:
        if not scene.closed:
            return None
        heads = scene.entities.listeners.id.take(pairs.listener)
        return ~scene.closed.contains(pulses.id.take(pairs.pulse), heads)

    def explain(self, case: Case, pairs: Pairs) -> Explanation:
        head = case.listener_name(int(pairs.head[0]) if pairs.has("head") else case.listener)
        return self.stopped(
            f"{case.what} was consumed in the chain of {head} on an earlier pulse, which closed it."
        )


class NotAcknowledged(Gate):
    reason, stage, fields = "acknowledged", Stage.HANDLE, ("answered",)
    wording = "{responder} had already acknowledged {what}."

    def passes(self, scene: Scene, pulses: Pulses, pairs: Pairs) -> Bools | None:
        if not scene.acknowledged or not pulses.count.any():
            return None
        responders = scene.entities.handlers.responder.take(pairs.handler)
        return ~scene.acknowledged.contains(pulses.id.take(pairs.pulse), responders)
