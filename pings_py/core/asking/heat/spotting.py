"""How long a thief can stand still: a mind's own trace is fed his sight, until it gets there."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from ....protocol.clock import FOREVER, to_seconds, to_ticks
from ....protocol.columns import Floats, indices_where
from ....protocol.ids import INDEX_MASK, NO_ID
from ...minds.trace import Contact, Mind, Trace
from ...senses.minds import minds_by_listener
from ...tables.scene import Scene
from .survey import Survey

# A sense with a gain that needs more looks than this is taken never to get there.
_MOST_LOOKS = 1000
_USUAL_STEP = 1 / 60
_FULLY_AWARE = ({"name": "", "at": 1.0},)


def check_stage(scene: Scene, stage: str) -> None:
    minds = scene.entities.minds
    used = minds.read("stages")[minds.used_indices()] if stage else ()
    names = dict.fromkeys(each["name"] for stages in used for each in stages)
    if stage and stage not in names:
        raise ValueError(
            f"no mind has the stage {stage!r}; they have: {', '.join(names) or 'none'}"
        )


def seconds_to_spot(scene: Scene, rows: Survey, stage: str, interval: float) -> Floats:
    """For each row, from the first look until its mind is in that stage, or else in its first.

    Eyes with no mind spot at once.
    """
    seconds, minds = np.full(rows.size, math.inf, np.float64), scene.entities.minds
    plain = indices_where(rows.mind == NO_ID)
    with_minds = np.array([*scene.cached(minds_by_listener)], np.int64)
    seconds[plain[~np.isin(rows.listener[plain] & INDEX_MASK, with_minds)]] = 0.0

    sensed = indices_where(minds.holds(rows.mind))
    senses = (rows.cap, rows.gain, rows.rate, rows.mind)
    sensed = sensed[np.lexsort([each[sensed] for each in (rows.strength, *senses)])]
    is_new = np.any([np.diff(each[sensed]) != 0 for each in senses], axis=0)
    for own in np.split(sensed, indices_where(is_new) + 1) if len(sensed) else ():
        cap, gain, rate, mind = (each.item(own[0]) for each in senses)
        stages, decay = (minds.read(name)[int(mind) & INDEX_MASK] for name in ("stages", "decay"))
        watch = partial(_watch, stages, float(decay), stage, cap)
        if rate > 0:
            seconds[own] = watch(rate, 0.0, FOREVER) / rows.strength[own]
        else:
            look = partial(watch, 0.0, ticks=to_ticks(interval or _USUAL_STEP))
            seconds[own] = _stepwise(look, gain * rows.strength[own])
    return seconds


def _watch(
    stages: Sequence[Mapping[str, Any]],
    decay: float,
    stage: str,
    cap: float,
    rate: float,
    gain: float,
    ticks: int,
) -> float:
    """With a look every so many ticks."""
    mind = Mind(NO_ID, [])
    mind.decay = decay
    mind.set_stages(stages or _FULLY_AWARE)
    goal = next((each for each in mind.stages[1:] if stage in ("", each.name)), None)
    trace, level = Trace(1, mind, NO_ID, 0), 0.0
    contact = Contact(trace, NO_ID, "")
    contact.cap = cap
    trace.watch(contact, rate)
    for look in range(_MOST_LOOKS if goal else 0):
        trace.held_from = look * ticks
        trace.add(gain, cap, "", look * ticks)
        trace.aim()
        trace.advance(min((look + 1) * ticks, FOREVER - 1))
        for change in mind.changes:
            if change.after is goal:
                return to_seconds(change.time)
        if rate > 0 or trace.is_forgotten or trace.level <= level:
            break
        level = trace.level
        mind.changes.clear()
    return math.inf


def _stepwise(function: Callable[[float], float], rising: Floats) -> Floats:
    """Of a function that never rises, and so is the same between two values where it is."""
    results = np.empty(len(rising), np.float64)
    results[0], results[-1] = function(rising.item(0)), function(rising.item(-1))
    spans = [(0, len(rising) - 1)]
    while spans:
        low, high = spans.pop()
        if results[low] == results[high]:
            results[low:high] = results[low]
        elif (middle := (low + high) // 2) > low:
            results[middle] = function(rising.item(middle))
            spans += [(low, middle), (middle, high)]
    return results
