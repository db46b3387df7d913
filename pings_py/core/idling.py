"""Steps in which nothing is due, which a host may take by itself and tell of afterwards."""

from ..protocol.clock import MAX_TIME, TICKS_PER_SECOND
from ..protocol.commands import MoveAnchors
from .state.editing import move_anchors
from .state.state import State

# So that a host soon notices if the engine's process has died.
_LONGEST_IDLE = TICKS_PER_SECOND


def idle_until(state: State) -> int:
    """Unless the core is told more, a step that ends before this time only moves the clock.

    Pings that follow their sources also move, which the host does for those that are polled.
    """
    if state.warnings or (until := state.schedule.idle_until()) <= state.now:
        return 0
    if state.has_activation() and state.waking.has_work():
        return 0
    if state.beliefs.is_used:
        until = min(until, state.beliefs.idle_until(), state.searches.idle_until())
    return min(until, state.now + _LONGEST_IDLE, MAX_TIME)


def take_idle_steps(
    state: State, count: int, time: int, sources: MoveAnchors | None = None
) -> None:
    """Leave the state as `count` such steps would, the last of which ends at `time`."""
    if not (count > 0 and state.now <= time <= MAX_TIME):
        raise ValueError(f"{count} idle steps can't lead from tick {state.now} to {time}")
    state.now, state.last_deliveries = time, 0
    state.schedule.idle(count, state.warnings)
    if sources is not None:
        move_anchors(state, sources)
        if followers := state.schedule.followers():
            followers.move()
