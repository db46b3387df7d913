"""What the game itself does to a mind."""

import numpy as np

from ...protocol.mind_replies import TraceChanges
from ...protocol.minds import ClearMind, ReviseMind
from ..senses.memory import ROUNDING
from .beliefs import Beliefs
from .trace import Trace

BY_SCRIPT = "script"


def clear_mind(beliefs: Beliefs, order: ClearMind, now: int) -> TraceChanges | None:
    if mind := beliefs.minds.get(order.mind):
        beliefs.clear(mind, now)
    return beliefs.take_changes(now)


def revise_mind(beliefs: Beliefs, order: ReviseMind, now: int) -> TraceChanges | None:
    if mind := beliefs.minds.get(order.mind):
        # As a save would round it.
        x, y, z = place = np.array(order.position or (0, 0, 0), np.float32).tolist()
        if order.trace:
            trace = mind.traces.get(order.trace)
        elif order.change > 0:
            trace = beliefs.trace_of(mind, order.source, x, y, z, now)
        else:
            trace = beliefs.find(mind, order.source, x, y, z)
        if trace:
            beliefs.touch(trace, now)
        if trace and not trace.is_forgotten:
            _revise(trace, order, place, now)
    return beliefs.take_changes(now)


def _revise(trace: Trace, order: ReviseMind, place: list[float], now: int) -> None:
    if order.position is not None:
        trace.move(place[0], place[1], place[2], "", now)
        trace.search = 0
    if order.strength is not None:
        trace.strength = order.strength
    if order.is_noticed is not None:
        trace.is_noticed = order.is_noticed
    if order.change > 0:
        trace.sensed_at, trace.held_from, trace.strength, trace.told_by = now, now, 1.0, 0
        trace.add(order.change, 1.0, BY_SCRIPT, now)
    elif order.change < 0:
        _lower(trace, trace.level + order.change, now)
    elif order.awareness is not None and order.awareness < trace.level:
        _lower(trace, order.awareness, now)
    elif order.awareness is not None:
        trace.held_from = now
        trace.lift(min(order.awareness, 1.0), BY_SCRIPT, now)


def _lower(trace: Trace, level: float, now: int) -> None:
    trace.level = level if level > ROUNDING else 0.0
    trace.restage(now)
    if not (trace.level or trace.watched):
        trace.forget(now)
