"""What a mind made of a pulse, and why it is as aware as it is."""

from collections.abc import Sequence

import numpy as np

from ...protocol.clock import FOREVER, to_seconds
from ...protocol.columns import Objects, indices_where
from ...protocol.ids import INDEX_MASK
from ..senses.gate import decimal
from ..senses.minds import NO_SENSE, senses_by_handler
from ..tables.entities import Entities
from ..tables.minds import Effect, Effects
from ..tables.pairs import Pairs
from ..tables.scene import Scene
from .beliefs import Beliefs
from .search.searches import Searches
from .trace import Errand, Trace

_WORDS = {
    Effect.NONE: "took no notice of so weak a pulse",
    Effect.ADDED: "added {change} to its awareness, now {after}{capped}",
    Effect.RISING: "adds {rate} a second to its awareness while it keeps arriving, now "
    "{after}{capped}",
    Effect.TOO_BRIEF: "added nothing for it, since a rate counts only until a ping's last pulse. "
    "For single pulses, give the sense a gain",
    Effect.COUNTED: "had counted it already, through another listener",
    Effect.TOLD: "was told of it, which added {change} to its awareness, now {after}",
    Effect.OLD_NEWS: "learnt nothing new from it",
    Effect.NO_CONCERN: "ignored it, being about itself, a side it doesn't mind or a past level",
}
_BRIEF_WORDS = {
    Effect.ADDED: "awareness {after:.2f} ({change:+.2f})",
    Effect.RISING: "awareness {after:.2f}, sensing",
    Effect.COUNTED: "counted already",
    Effect.TOLD: "awareness {after:.2f} ({change:+.2f}), told",
    Effect.OLD_NEWS: "old news",
    Effect.NO_CONCERN: "no concern",
}
_ERRANDS = {
    Errand.NONE: "",
    Errand.SENT: ", and sent to {goal}",
    Errand.DONE: ", and {goal} has been looked at",
    Errand.NOWHERE_LEFT: ", but every place is in view, ruled out or another's",
    Errand.OFF_THE_MAP: ", which is on no map",
    Errand.SHUT_OUT: ", but no open way leads there",
}


def word_effect(scene: Scene, rows: Pairs, effects: Effects, row: int) -> str:
    """It follows the mind's name. Empty if the row is no mind's."""
    entities, sense = scene.entities, scene.cached(senses_by_handler)[rows.handler[row]]
    if sense == NO_SENSE:
        return ""
    rate, cap = entities.senses.rate[sense], entities.senses.cap[sense]
    before, after = effects.before[row], effects.after[row]
    return _WORDS[Effect(effects.effect[row])].format(
        change=decimal(after - before),
        after=decimal(after),
        rate=decimal(rate * rows.attenuation[row]),
        capped=f" (that sense's cap is {decimal(cap)})" if cap <= after and cap < 1 else "",
    )


def brief_effects(effects: Effects | None, size: int) -> Objects:
    """For each row of a plan, as a list shows it. Empty where no mind took notice."""
    words = np.full(size, "", object)
    if effects:
        rows = indices_where(effects.effect != Effect.NONE)
        columns = (each[rows].tolist() for each in (effects.effect, effects.before, effects.after))
        words[rows] = [
            _BRIEF_WORDS[effect].format(after=after, change=after - before)
            for effect, before, after in zip(*columns, strict=True)
        ]
    return words


def raised_by(beliefs: Beliefs, trace_id: int, now: int) -> dict[str, float]:
    trace = beliefs.traces.get(trace_id)
    amounts = trace.raised_by_then(now) if trace else {}
    return dict(sorted(amounts.items(), key=lambda item: -item[1]))


def why_aware(
    beliefs: Beliefs, searches: Searches, entities: Entities, mind_id: int, now: int
) -> str:
    if mind_id not in beliefs.minds:
        return "The mind is on no listener."
    name, is_2d = (entities.minds.read(each)[mind_id & INDEX_MASK] for each in ("name", "is_2d"))
    lines = []
    for trace_id in beliefs.states(mind_id, now).id.tolist():
        trace = beliefs.traces[trace_id]
        place = word_point((trace.x, trace.y, trace.z), is_2d)
        stage = f" ({trace.stage.name})" if trace.stage.rank else ""
        told = f", told by {name_of_anchor(entities, trace.told_by)}" if trace.told_by else ""
        amounts = raised_by(beliefs, trace_id, now).items()
        causes = ", ".join(f"{cause} {decimal(by)}" for cause, by in amounts)
        lines.append(
            f"{name} is {decimal(trace.awareness(now))} aware{stage} of "
            f"{name_of_anchor(entities, trace.source)}, {course_of(trace, now)}. "
            f"Last at {place}, {to_seconds(now - trace.sensed_at):.1f} s ago{told}. "
            f"Raised by {causes or 'nothing yet'}." + _of_search(beliefs, searches, trace, is_2d)
        )
    return "\n".join(lines) or f"{name} is aware of nothing."


def _of_search(beliefs: Beliefs, searches: Searches, trace: Trace, is_2d: bool) -> str:
    search = searches.by_id.get(trace.search)
    if search is None or search.since < trace.moved_at:
        return ""
    others = sum(each.search == search.id for each in beliefs.traces.values()) - 1
    company = f" with {others} other{'s' * (others > 1)}" if others else ""
    errand = _ERRANDS[Errand(trace.errand)].format(goal=word_point(trace.goal, is_2d))
    return (
        f" Searching{company} up to {search.front(search.ticks):.1f} {'px' if is_2d else 'm'} "
        f"from {word_point(search.start, is_2d)}{errand}."
    )


def word_point(point: Sequence[float], is_2d: bool) -> str:
    return f"({', '.join(f'{x:z.1f}' for x in point[: 2 if is_2d else 3])})"


def course_of(trace: Trace, now: int) -> str:
    if trace.watched:
        return f"rising by {decimal(trace.rise)} a second" if trace.rise else "and still senses it"
    if trace.due >= FOREVER:
        return "holding for ever"
    left = to_seconds(trace.falls_at() - now)
    return f"holding for {left:.1f} s" if left > 0 else "falling"


def name_of_anchor(entities: Entities, anchor: int) -> str:
    anchors = entities.anchors
    index = anchor & INDEX_MASK
    is_here = anchor and index < anchors.size and anchors.id[index] == anchor
    return str(anchors.name[index]) if is_here else "something unknown"
