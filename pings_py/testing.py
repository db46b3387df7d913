"""For a game's own tests: a spy responder, assertions that explain themselves, and recordings."""

import math
from collections.abc import Iterator
from typing import Unpack

from .api.listener import Listener, Locality, listener_entry
from .api.minds.mind import Mind, entry_of
from .api.ping import Ping, emission_of
from .api.responder import Options
from .api.tables.live_pings import WorldEmission
from .api.world import World
from .core.asking.explain import explain_planned
from .core.state.history import Emitted, Planned
from .formats.recordings.frames import RecordingError
from .protocol import checks
from .protocol.clock import to_seconds
from .protocol.enums import Response
from .protocol.replies import Explanation
from .recordings.differences import Difference, Replay, StageDifference
from .recordings.recording import Recording
from .recordings.records import RecordedDelivery, RecordedPing

__all__ = [
    "Difference",
    "RecordedDelivery",
    "RecordedPing",
    "Recording",
    "RecordingError",
    "Replay",
    "Spy",
    "StageDifference",
    "assert_heard",
    "assert_not_heard",
    "assert_stays",
    "seconds_until",
]

_MOST_EXPLAINED = 8


class Spy:
    """A responder that notes each pulse that it gets, and answers `response`."""

    def __init__(
        self,
        listener: Listener,
        type: type[Ping] = Ping,  # noqa: A002
        response: Response = Response.NONE,
        **options: Unpack[Options],
    ) -> None:
        if not isinstance(listener, Listener):
            raise checks.wrong_type("listener", "a Listener", listener)
        if not isinstance(response, Response):
            raise checks.wrong_type("response", "a Response", response)
        self.response = response
        self.pings: list[Ping] = []
        """One for each pulse, in order, as are `localities` and `times`."""
        self.localities: list[Locality] = []
        self.times: list[float] = []
        self._host = listener_entry(listener).host
        self._responder = listener.on(type, self.hear, **options)

    @property
    def count(self) -> int:
        """The pulses that it has got."""
        return len(self.pings)

    def hear(self, ping: Ping, locality: Locality) -> Response:
        """Its handler."""
        self.pings.append(ping)
        self.localities.append(locality)
        self.times.append(to_seconds(self._host.now))
        return self.response

    def remove(self) -> None:
        """Stop responding."""
        self._responder.remove()


def assert_heard(
    world: World | Recording, ping: Ping | RecordedPing | int, listener: Listener | str
) -> None:
    """Fail, with the explanation, unless some pulse of the ping reached the listener."""
    __tracebackhide__ = True
    explanation = _explain(world, ping, listener)
    if not explanation.delivered:
        raise AssertionError(explanation.text)


def assert_not_heard(
    world: World | Recording,
    ping: Ping | RecordedPing | int,
    listener: Listener | str,
    reason: str | None = None,
) -> None:
    """Fail if any pulse reached the listener, or if the latest was stopped for another reason."""
    __tracebackhide__ = True
    explanation = _explain(world, ping, listener)
    if explanation.delivered or explanation.reason in ("no_history", "forgotten"):
        raise AssertionError(explanation.text)
    if reason not in (None, explanation.reason):
        raise AssertionError(f"The reason is {explanation.reason!r}, not {reason!r}: {explanation}")


def seconds_until(
    world: World, mind: Mind, stage: str, within: float = 120.0, dt: float = 1 / 60
) -> float:
    """Step until the mind is in that stage, or has passed it, and return how long that took.

    If it doesn't `within` that many seconds, fail with what it senses and what it doesn't.
    """
    __tracebackhide__ = True
    wanted, first = _rank(mind, stage), _rank(mind, mind.stage)
    for seconds in _steps(world, checks.seconds("within", within), dt):
        if min(first, rank := _rank(mind, mind.stage)) <= wanted <= max(first, rank):
            return seconds
    raise AssertionError(f'The mind wasn\'t "{stage}" within {within:g} s.\n{_state(world, mind)}')


def assert_stays(world: World, mind: Mind, stage: str, seconds: float, dt: float = 1 / 60) -> None:
    """Step for that long, and fail as soon as the mind is in another stage. "" is none."""
    __tracebackhide__ = True
    _rank(mind, stage)
    for passed in _steps(world, checks.seconds("seconds", seconds), dt):
        if mind.stage != stage:
            found = f'The mind was "{mind.stage}" after {passed:.2f} s, not "{stage}".'
            raise AssertionError(f"{found}\n{_state(world, mind)}")


def _rank(mind: Mind, stage: str) -> int:
    if not isinstance(mind, Mind):
        raise checks.wrong_type("mind", "a Mind", mind)
    entry_of(mind)  # One that is on no listener would stay calm whatever happened.
    names = ["", *(each.name for each in mind.stages)]
    if stage not in names:
        listed = ", ".join(f'"{name}"' for name in names)
        raise ValueError(f"stage must be one of {listed}, not {stage!r}")
    return names.index(stage)


def _steps(world: World, seconds: float, dt: float) -> Iterator[float]:
    """The time that has passed: at the start, and after each step."""
    if not checks.seconds("dt", dt):
        raise ValueError("dt must be above 0")
    start = world.time
    yield 0.0
    for _ in range(math.ceil(round(seconds / dt, 6))):
        world.step(dt)
        yield world.time - start


def _state(world: World, mind: Mind) -> str:
    """What it believes, and what became of the live pings that it has senses for."""
    sensed = tuple(sense.type for sense in mind.senses)
    pings = [ping for ping in world.get_live() if isinstance(ping, sensed)]
    listeners = [seat.responder.listener.owner for seat in entry_of(mind).seats]
    reasons = (world.explain(x, each).text for x in pings[:_MOST_EXPLAINED] for each in listeners)
    return "\n".join([mind.why(), *reasons])


def _explain(world: object, ping: object, listener: object) -> Explanation:
    """Of a pulse that was delivered if there is one, and otherwise of the latest."""
    if isinstance(world, World) and isinstance(ping, Ping) and isinstance(listener, Listener):
        return _explain_live(world, ping, listener)
    if not (
        isinstance(world, Recording)
        and isinstance(ping, (RecordedPing, int))
        and isinstance(listener, str)
    ):
        raise TypeError(
            "the arguments must be a World, a Ping and a Listener, or a Recording, one of its "
            "pings and a listener's name"
        )
    calls = world.deliveries(listener, ping)
    return world.explain(ping, listener, table=calls[0].table if calls else None)


def _explain_live(world: World, ping: Ping, listener: Listener) -> Explanation:
    latest = world.explain(ping, listener)
    entry, emission = listener_entry(listener), emission_of(ping)
    history = entry.host.engine.state.history
    if latest.delivered or history is None:
        return latest
    assert isinstance(emission, WorldEmission)
    is_all_there = len(history.events) == history.event_count
    for event in history.events:
        if isinstance(event, Emitted):
            is_all_there |= emission.id in event.pings.id
        elif isinstance(event, Planned):
            rows = event.rows
            own = event.scene.entities.listeners.id[rows.listener] == entry.first_id
            pulses = rows.pulse[own & (event.pulses.id[rows.pulse] == emission.id)]
            if not len(pulses):
                continue
            earlier = explain_planned(event, int(pulses[0]), entry.first_id)
            if earlier and earlier.delivered:
                return earlier
    if is_all_there:
        return latest
    return Explanation(False, "forgotten", f"History has lost the ping's first pulses. {latest}")
