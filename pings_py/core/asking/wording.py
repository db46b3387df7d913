"""The sentences of explanations. They describe what the gates decided, and decide nothing."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ...protocol.columns import Floats, Ints
from ...protocol.enums import Ending, Outcome, Relation, Response
from ...protocol.ids import INDEX_MASK
from ...protocol.replies import NO_LINK, Explanation
from ..planning.gates import rolls_and_odds
from ..planning.scene import Scene
from ..senses.cones import degrees_inside
from ..state.history import Moment
from ..tables.pairs import Pairs, Pulses

_MOST_WALLS = 4


class Case(NamedTuple):
    """One pulse and one listener, by slot."""

    scene: Scene
    pulse: Pulses
    listener: int

    @property
    def who(self) -> str:
        return self.listener_name(self.listener)

    @property
    def what(self) -> str:
        """The ping's type, and its source if it has one."""
        entities = self.scene.entities
        kind = entities.types.name_of(int(self.pulse.type[0]))
        sources = entities.anchors.indices_of(self.pulse.source)
        return f"{kind} from {entities.anchors.name[sources[0]]}" if len(sources) else kind

    def listener_name(self, slot: int) -> str:
        return str(self.scene.entities.listeners.name[slot])

    def responder_name(self, handler: int) -> str:
        entities = self.scene.entities
        return str(entities.responders.name[entities.handlers.responder[handler] & INDEX_MASK])

    def length(self, value: float) -> str:
        in_pixels = self.scene.entities.listeners.read("is_2d")[self.listener]
        digits = f"{value:.2g}" if 0 < value < 0.1 else f"{value:.1f}"
        return f"{digits} {'px' if in_pixels else 'm'}"

    def point(self, point: Floats, listener: int) -> str:
        axes = 2 if self.scene.entities.listeners.read("is_2d")[listener] else 3
        return "(" + ", ".join(f"{x:z.2f}" for x in point[:axes].tolist()) + ")"

    def walls(self, listener: int) -> list[tuple[str, float]]:
        """The walls on the way to a listener, each with the point hit, and their transmissions."""
        if self.scene.rays is None:
            return []
        crossed = self.scene.rays.crossings(int(self.pulse.id[0]), listener)
        points = (self.point(point, listener) for point in crossed.point)
        places = (f"{name} at {point}" for name, point in zip(crossed.name, points, strict=True))
        return list(zip(places, crossed.transmission.tolist(), strict=True))

    def arrival(self, row: Pairs) -> str:
        """A sentence to add, if one row's pulse came through portals or walls."""
        head = int(row.head[0])
        walls = self.walls(head)
        parts = [f"{wall}, which lets {share:.2f} pass" for wall, share in walls[:_MOST_WALLS]]
        if len(walls) > _MOST_WALLS:
            parts.append(f"{len(walls) - _MOST_WALLS} more")
        if row.has("origin") and (row.origin[0] != self.pulse.position[0]).any():
            share = float(row.transmission[0]) / math.prod(share for _, share in walls)
            last = self.point(row.origin[0], head)
            parts.insert(0, f"portals, the last at {last}, which let {share:.2f} pass")
        return f" It came through {'; '.join(parts)}." if parts else ""


def not_delivered(reason: str, text: str, margin: float | None = None) -> Explanation:
    return Explanation(False, reason, text, margin)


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


def word_gate(case: Case, gate: str, rows: Pairs) -> Explanation:
    """Of the first of the rows, which the gate has stopped."""
    if gate in _MEASURED:
        text, margin = _MEASURED[gate](case, rows)
        waits = gate == "wall" and margin is None
        return not_delivered("ray_budget" if waits else gate, text, margin)
    shield = case.scene.subscriptions(int(case.pulse.type[0])).shielded_by.get(case.listener)
    text = _PLAIN[gate].format(
        who=case.who,
        what=case.what,
        category=case.pulse.category[0],
        responder=case.responder_name(int(rows.handler[0])) if rows.has("handler") else "",
        shield=case.listener_name(shield) if shield is not None else "",
        head=case.listener_name(int(rows.head[0] if rows.has("head") else case.listener)),
    )
    return not_delivered("type" if gate == "passed_on" else gate, text)


def word_rows(case: Case, moment: Moment, rows: Ints) -> Explanation:
    """Of a listener's rows in a table, which the host may have skipped."""
    outcomes = [moment.outcomes.get(row, 0) for row in rows.tolist()]
    called = [at for at, outcome in enumerate(outcomes) if outcome < Outcome.SKIPPED_DISABLED]
    if not called:
        return _word_skip(case, moment, int(rows[0]), Outcome(outcomes[0]))
    row = moment.rows.take(rows[called[:1]])
    distance = math.sqrt(row.distance_squared[0])
    text = f"{case.who} got {case.what}"
    if row.link[0] != NO_LINK and moment.links:
        text += f", forwarded by {case.listener_name(int(moment.links.forwarder[row.link[0]]))},"
    text += f" at a distance of {case.length(distance)} and attenuation {row.attenuation[0]:.2f}"
    if threshold := case.scene.entities.handlers.min_attenuation[row.handler[0]]:
        text += f" (threshold {threshold:.2f})"
    answers: dict[int, str] = {}  # By responder, which may have several handlers.
    for at in called:
        handler = int(moment.rows.handler[rows[at]])
        responder = int(case.scene.entities.handlers.responder[handler])
        if outcomes[at] or responder not in answers:
            answers[responder] = (
                f"{case.responder_name(handler)} answered {Response(outcomes[at]).name}"
            )
    has_range = row.has("reach") and math.isfinite(row.reach[0]) and case.pulse.placed[0]
    margin = float(row.reach[0]) - distance if has_range else None
    text += f": {', '.join(answers.values())}.{case.arrival(row)}"
    return Explanation(True, "delivered", text, margin)


def _word_skip(case: Case, moment: Moment, row: int, outcome: Outcome) -> Explanation:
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
        (at for at, each in moment.outcomes.items() if each == answer and at < row), default=row
    )
    responder = case.responder_name(int(moment.rows.handler[taker]))
    listener = case.listener_name(int(moment.rows.listener[taker]))
    return not_delivered(verb, f"{case.what} was {verb} by {responder} on {listener} {missed}")


def _range(case: Case, pair: Pairs) -> tuple[str, float | None]:
    distance, reach = math.sqrt(pair.distance_squared[0]), float(pair.reach[0])
    if math.isnan(distance):
        return f"{case.who} was out of range of {case.what}: its position was not finite.", None
    text = (
        f"{case.who} was {case.length(distance - reach)} out of range of {case.what}: "
        f"{case.length(distance)} away, with a reach of {case.length(reach)}."
    )
    return text, reach - distance


def _rooms(case: Case, pair: Pairs) -> tuple[str, float | None]:
    length = case.scene.layout.shortest_way(
        case.scene.entities, case.pulse, case.listener, case.scene.has_old_room_rules
    )
    pair.distance_squared[0] = length * length
    if math.isinf(length):
        return f"No open way led from {case.what} to the room of {case.who}.", None
    text, margin = _range(case, pair)
    return f"By way of the portals, {text}", margin


def _cone(case: Case, pair: Pairs) -> tuple[str, float | None]:
    inside = float(degrees_inside(case.scene.entities, case.pulse, pair)[0])
    return f"{case.what} was {-inside:.1f} degrees outside the cone of {case.who}.", inside


def _wall(case: Case, pair: Pairs) -> tuple[str, float | None]:
    rays = case.scene.rays
    if rays and rays.were_cast(case.pulse.id, pair.listener)[0]:
        solid = [f" It was {wall}." for wall, share in case.walls(case.listener) if not share]
        return f"A wall blocked {case.what} on its way to {case.who}.{''.join(solid[:1])}", 0.0
    text = f"{case.who} was waiting on the ray budget for {case.what}"
    return f"{text}, or on colliders that had only just been added.", None


def _team(case: Case, rows: Pairs) -> tuple[str, float | None]:
    relation = Relation(int(case.scene.teams.relations(case.scene.entities, case.pulse, rows)[0]))
    responder = case.responder_name(int(rows.handler[0]))
    side = str(relation.name).lower()
    return f"{responder} on {case.who} filtered out {case.what}: it ignores {side}.", None


def _threshold(case: Case, rows: Pairs) -> tuple[str, float | None]:
    thresholds = case.scene.entities.handlers.min_attenuation[rows.handler]
    nearest = int(np.argmin(thresholds))
    responder = case.responder_name(int(rows.handler[nearest]))
    attenuation, threshold = float(rows.attenuation[nearest]), float(thresholds[nearest])
    text = (
        f"{responder} on {case.who} filtered out {case.what}: "
        f"attenuation {attenuation:.2f} is under its threshold of {threshold:.2f}."
    )
    return text + case.arrival(rows.take(np.array([nearest]))), attenuation - threshold


def _chance(case: Case, rows: Pairs) -> tuple[str, float | None]:
    rolls, odds = rolls_and_odds(case.scene, case.pulse, rows)
    text = (
        f"{case.responder_name(int(rows.handler[0]))} on {case.who} missed {case.what} by chance: "
        f"it rolled {rolls[0]:.2f}, and needed under {odds[0]:.2f}."
    )
    return text, float(odds[0] - rolls[0])


_MEASURED: dict[str, Callable[[Case, Pairs], tuple[str, float | None]]] = {
    "range": _range,
    "rooms": _rooms,
    "cone": _cone,
    "wall": _wall,
    "team": _team,
    "threshold": _threshold,
    "chance": _chance,
}
_PLAIN = {
    "disabled": "{who} was disabled or out of the tree.",
    "category": '{who} keeps to other categories than "{category}".',
    "type": "{who} has no responder for the type of {what}.",
    "passed_on": "{who} has no responder for the type of {what}, and only forwards it.",
    "shielded": "{who} is shielded by {shield}, and {what} wasn't forwarded to it.",
    "sent_elsewhere": "{what} was sent directly, and not to a chain with {who} in it.",
    "world": "{who} was in another world than {what}.",
    "layers": "The mask of {who} has none of the layers of {what}.",
    "consumed": "{what} was consumed in the chain of {head} on an earlier pulse, which closed it.",
    "acknowledged": "{responder} on {who} had already acknowledged {what}.",
    "ancestor": "{responder} on {who} filtered out {what}: its source is not an ancestor.",
    "own": "{responder} on {who} filtered out {what}: it ignores its own object's pings.",
}
