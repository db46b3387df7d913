"""Why an object is awake or asleep, in words."""

from ...protocol.clock import FOREVER, to_seconds
from ...protocol.columns import indices_where
from ...protocol.constants import UPDATE_SLOTS
from ...protocol.enums import AiMode, Condition, PrePhysics, WakeReason
from ...protocol.ids import INDEX_MASK
from ...protocol.replies import PRE_PHYSICS_FLAG
from .states import State
from .vote_table import condition_of
from .waking import Waking

_HEADLINES = {
    WakeReason.ASLEEP: "asleep: nothing votes for it",
    WakeReason.ALWAYS: "awake: a rule says always",
    WakeReason.VISIBLE: "awake: it is visible",
    WakeReason.IN_RANGE: "awake: it is in range of an observer",
    WakeReason.PING: "awake: a ping woke it",
}
_SIGHT = {"HIDDEN": "not visible", "SEEN": "visible", "FADING": "visible until its timeout"}
_RANGE = {"FAR": "out of range", "NEAR": "in range"}


def why_awake(waking: Waking, activator_id: int, now: int) -> str:
    verdict = waking.verdict(now)
    activators, votes, index = waking.activators, waking.votes, activator_id & INDEX_MASK
    rows = indices_where(activators.id[votes.activators] == activator_id)
    if not len(rows):
        return "It is not in the tree, so it is neither awake nor asleep."
    row = int(rows[0])
    sight, reach = State(activators.state[index]).name.split("_")
    facts = f"{_SIGHT[sight]}, {_RANGE[reach]}"
    if (left := int(activators.woken_until[index]) - now) > 0:
        type_id = int(activators.woken_by[index])  # A save doesn't hold it.
        kind = waking.scene.entities.types.name_of(type_id) if type_id else "a ping"
        span = "good" if left + now >= FOREVER else f"{to_seconds(left):.1f} s more"
        facts += f", woken by {kind} for {span}"
    ai = "active" if verdict.ai_active[row] else "inactive"
    lines = [
        f"{activators.name[index]} is {_HEADLINES[WakeReason(verdict.reason[row])]}.",
        f"It is {facts}.",
        f"AI, {AiMode(activators.ai_mode[index]).name}: {ai}",
    ]
    own = indices_where(votes.owner == row)
    components = waking.components.take(votes.components[own])
    for at, flags in enumerate(votes.flags[own, verdict.situation[row]].tolist()):
        name = components.name[at]
        for update in range(UPDATE_SLOTS):
            if condition := Condition(condition_of(components.conditions, update)[at]):
                ai_rule = "ignores AI" if components.ignores_ai[at] >> update & 1 else "needs AI"
                vote = "yes" if flags >> update & 1 else "no"
                lines.append(f"{name} slot {update}, {condition.name}, {ai_rule}: votes {vote}")
        if rule := PrePhysics(components.pre_physics[at]):
            ticked = "ticks" if flags & PRE_PHYSICS_FLAG else "doesn't tick"
            lines.append(f"{name} pre-physics, {rule.name}: {ticked}")
    if not components.conditions.any():
        lines.append("No update slot is in use, so it is awake while its AI is active.")
    return "\n".join(lines)
