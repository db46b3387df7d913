"""Why listeners wouldn't get a ping: `explain`'s sentence, and a few words for a label."""

from ....protocol.pictures import AskMisses
from ....protocol.replies import Explanation
from ...planning.rays import AsksHost
from ...senses.gate import Case, decimal
from ...state.state import State
from ..explain import Inquest
from ..preview import plan_ahead

# By reason. One that isn't here is shown by its name.
_WORDS = {
    "category": "other category",
    "dark": "too dark",
    "faded": "the trail has faded",
    "hidden": "visibility 0",
    "layers": "other layers",
    "noise": "drowned by noise",
    "own": "its own",
    "ancestor": "not from an ancestor",
    "rooms": "no open portal",
    "team": "ignores that side",
    "type": "no responder for it",
    "view": "out of view",
    "wall": "behind a wall",
    "world": "another world",
}
_WITH_MARGIN = {
    "cone": "{degrees} outside its cone",
    "noise": "{share} under the noise",
    "range": "{length} too far",
    "rooms": "{length} too far by portals",
    "threshold": "{share} too faint",
    "view": "{degrees} out of view",
    "wall": "wall, {length} too far round",
}


def misses_of(state: State, ask: AskMisses) -> AsksHost[dict[int, list[str]]]:
    planned = yield from plan_ahead(state, ask.ping)
    inquest, misses = Inquest(planned, 0, planned.scene), {}
    for listener in map(int, ask.listeners):
        case, explanation = inquest.case_of(listener), inquest.explain(listener)
        if case and explanation and not explanation.delivered:
            misses[listener] = [_in_brief(case, explanation), explanation.text]
    return misses


def _in_brief(case: Case, explanation: Explanation) -> str:
    reason, short = explanation.reason, -(explanation.margin or 0.0)
    if short > 0 and reason in _WITH_MARGIN:
        return _WITH_MARGIN[reason].format(
            length=case.length(short),
            degrees=f"{decimal(short, 0)}°",
            share=f"{decimal(100 * short, 0)}%",
        )
    return _WORDS.get(reason, reason)
