"""The sentences for what no gate decides: a delivery, a row that the host skipped, an ending."""

import math

from ...protocol.columns import Ints
from ...protocol.enums import Ending, Outcome, Response
from ...protocol.replies import NO_LINK, Explanation
from ..minds.wording import word_effect
from ..senses.gate import Case, decimal, not_delivered
from ..senses.noise import describe_noise
from ..senses.paths.wording import describe_route
from ..state.history import Planned


def word_ending(why: Ending | None) -> Explanation:
    if why is Ending.MERGED:
        return not_delivered("merged", "The ping was merged into a newer one before it pulsed.")
    if why is Ending.CANCELLED:
        return not_delivered("cancelled", "The ping was cancelled before it pulsed.")
    return not_delivered("forgotten", "History no longer holds a pulse of that ping.")


def word_sequel(explanation: Explanation, ending: Ending | None) -> Explanation:
    """Add why no later pulse made up for the one that was missed."""
    if explanation.delivered or ending not in (Ending.CANCELLED, Ending.CLAIMED):
        return explanation
    verb = "cancelled" if ending is Ending.CANCELLED else "claimed"
    if explanation.reason == verb:
        return explanation
    reason = verb if explanation.reason == "ray_budget" else explanation.reason
    return not_delivered(reason, f"{explanation} The ping was then {verb}.", explanation.margin)


def word_rows(case: Case, planned: Planned, rows: Ints) -> Explanation:
    """Of a listener's rows in a table, which the host may have skipped."""
    outcomes = [planned.outcomes.get(row, 0) for row in rows.tolist()]
    called = [at for at, outcome in enumerate(outcomes) if outcome < Outcome.SKIPPED_DISABLED]
    if not called:
        return _word_skip(case, planned, int(rows[0]), Outcome(outcomes[0]))
    row = planned.rows.take(rows[called[:1]])
    distance = math.sqrt(row.distance_squared[0])
    text = f"{case.who} got {case.what}"
    if row.link[0] != NO_LINK and planned.links:
        text += f", forwarded by {case.listener_name(int(planned.links.forwarder[row.link[0]]))},"
    text += (
        f" at a distance of {case.length(distance)} and attenuation {decimal(row.attenuation[0])}"
    )
    if threshold := case.scene.entities.handlers.min_attenuation[row.handler[0]]:
        text += f" (threshold {decimal(threshold)})"
    answers: dict[int, str] = {}  # By responder, which may have several handlers.
    for at in called:
        handler = int(planned.rows.handler[rows[at]])
        responder = int(case.scene.entities.handlers.responder[handler])
        if planned.effects and (
            effect := word_effect(case.scene, planned.rows, planned.effects, rows[at])
        ):
            answers[responder] = f"{case.responder_name(handler)} {effect}"
        elif outcomes[at] or responder not in answers:
            answers[responder] = (
                f"{case.responder_name(handler)} answered {Response(outcomes[at]).name}"
            )
    has_range = row.has("reach") and math.isfinite(row.reach[0]) and case.pulse.placed[0]
    margin = float(row.reach[0]) - distance if has_range else None
    text += f": {', '.join(answers.values())}.{describe_route(case, row)}"
    text += describe_noise(case, row)
    return Explanation(True, "delivered", text, margin)


def _word_skip(case: Case, planned: Planned, row: int, outcome: Outcome) -> Explanation:
    missed = f"before it reached {case.who}."
    if outcome is Outcome.SKIPPED_CANCELLED:
        return not_delivered("cancelled", f"{case.what} was cancelled {missed}")
    if outcome is Outcome.SKIPPED_DISABLED:
        text = f"{case.who} or its responder was disabled or removed earlier in the same step."
        return not_delivered("disabled", text)
    if outcome is Outcome.SKIPPED_CUT_OFF:
        return not_delivered("disabled", f"A forwarder of {case.what} was disabled {missed}")
    consumed = outcome is Outcome.SKIPPED_CONSUMED
    answer, verb = (Outcome.CONSUME, "consumed") if consumed else (Outcome.CLAIM, "claimed")
    taker = max(
        (at for at, each in planned.outcomes.items() if each == answer and at < row), default=row
    )
    responder = case.responder_name(int(planned.rows.handler[taker]))
    listener = case.listener_name(int(planned.rows.listener[taker]))
    return not_delivered(verb, f"{case.what} was {verb} by {responder} on {listener} {missed}")
