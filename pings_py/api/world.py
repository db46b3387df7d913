"""The Python host's front."""

from __future__ import annotations

import inspect
import math
import os
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, TypeVar, cast, overload

from ..protocol import checks
from ..protocol import commands as c
from ..protocol.clock import to_seconds
from ..protocol.enums import AiMode
from ..protocol.ids import INDEX_MASK
from ..protocol.replies import Explanation, Stats
from .activator import Activator, Observer
from .anchor import Anchor, anchor_record, inner_source, member
from .component import Component
from .listener import Listener
from .locality import Locality
from .ping import Ping, check_emittable, ping_type
from .rooms import Portal, Room
from .saving import load_state, save_state
from .stepping.runner import Runner
from .stepping.walls import Occluder
from .tables.host import Host
from .tables.live_pings import LivePings, WorldEmission

if TYPE_CHECKING:
    from ..formats.recordings.recorder import Recorder

_Ping = TypeVar("_Ping", bound=Ping)
_Anchor = TypeVar("_Anchor", bound=Anchor)


class World:
    """Pings, listeners and a clock. Only `emit` and `broadcast` are safe from other threads."""

    def __init__(
        self,
        *,
        seed: int = 0,
        history: bool = True,
        occluder: Occluder | None = None,
        visibility_timeout: float = 5.0,
        region_interval: float = 1.0,
        max_live_pings: int = 100_000,
        max_deliveries: int = 1_000_000,
    ) -> None:
        """`history` keeps recent pulses for `explain`.

        `occluder(starts, ends)` maps two (n, 3) arrays to the n shares that walls let through.
        """
        settings = c.Configure(
            seed=checks.whole("seed", seed, -(2**63), 2**63 - 1),
            max_deliveries=checks.whole("max_deliveries", max_deliveries, 1),
            history=checks.flag("history", history),
            visibility_timeout=checks.seconds("visibility_timeout", visibility_timeout),
            region_interval=checks.seconds("region_interval", region_interval),
        )
        if occluder is not None:
            checks.callback("occluder", occluder, "starts", "ends")
        limit = checks.whole("max_live_pings", max_live_pings, 1, INDEX_MASK // 4)
        self._host = Host()
        self._host.tell(settings)
        self._live = LivePings(self._host, limit)
        self._runner = Runner(self._live, occluder)
        self._recorder: Recorder | None = None
        self._component_types: dict[str, type[Component]] = {}

    @property
    def time(self) -> float:
        """The sum of all steps, in seconds."""
        return to_seconds(self._host.now)

    def add_anchor(
        self,
        position: Sequence[float] | None = None,
        parent: Anchor | None = None,
        *,
        name: str | None = None,
        key: str | None = None,
    ) -> Anchor:
        """Add something to emit from or to group listeners under, by default at its parent."""
        return self._add(Anchor, position, parent, name, key)

    def add_listener(
        self,
        position: Sequence[float] | None = None,
        radius: float = 0.0,
        parent: Anchor | None = None,
        *,
        name: str | None = None,
        key: str | None = None,
        enabled: bool = True,
        categories: Iterable[str] = (),
        mask: int = c.ALL_LAYERS,
        team: str = "",
        max_range: float = math.inf,
        cone_angle: float = 360.0,
        facing: Sequence[float] = (0, 0, -1),
    ) -> Listener:
        """Add a listener, by default at its parent. It hears from the next step on."""
        return self._add(
            Listener,
            position,
            parent,
            name,
            key,
            facing,
            radius=radius,
            enabled=enabled,
            categories=categories,
            mask=mask,
            team=team,
            max_range=max_range,
            cone_angle=cone_angle,
        )

    def add_activator(
        self,
        position: Sequence[float] | None = None,
        ai_mode: AiMode = AiMode.VISIBLE_OR_IN_RANGE,
        parent: Anchor | None = None,
        *,
        name: str | None = None,
        key: str | None = None,
    ) -> Activator:
        """Add an object that sleeps and wakes. Give it listeners as children."""
        return self._add(Activator, position, parent, name, key, ai_mode)

    def add_observer(
        self,
        position: Sequence[float] | None = None,
        radius: float = 30.0,
        parent: Anchor | None = None,
        *,
        name: str | None = None,
        key: str | None = None,
        grid: float = 2.0,
    ) -> Observer:
        """Add something, such as a player, round which objects are in range."""
        return self._add(
            Observer, position, parent, name, key, radius=radius, grid=grid, enabled=True
        )

    def add_room(self, position: Sequence[float], size: Sequence[float]) -> Room:
        """Add a box, by its centre, that `through_portals` pings leave only by portals."""
        return Room(self._host, position=position, size=size)

    def add_portal(
        self,
        position: Sequence[float],
        room_a: Room | None,
        room_b: Room | None = None,
        *,
        openness: float = 1.0,
        open_loss: float = 0.0,
        shut_loss: float = 1.0,
    ) -> Portal:
        """Join two rooms. None is the outside."""
        losses = {"open_loss": open_loss, "shut_loss": shut_loss}
        return Portal(self._host, room_a, room_b, position=position, openness=openness, **losses)

    def register_component(self, name: str, type: type[Component]) -> None:  # noqa: A002
        """Give a component class a name to be spawned by."""
        if not (inspect.isclass(type) and issubclass(type, Component)):
            raise checks.wrong_type("type", "a subclass of Component", type)
        if self._component_types.setdefault(checks.name("name", name), type) is not type:
            raise ValueError(f"name {name!r} is taken by {self._component_types[name].__name__}")

    def spawn_component(self, name: str, parent: Anchor) -> Component:
        """Make a registered component, and attach it."""
        if checks.name("name", name) not in self._component_types:
            known = ", ".join(sorted(self._component_types)) or "none"
            raise ValueError(f"no component has the name {name!r}; the known ones: {known}")
        member(self._host, "parent", parent)
        parent.attach(component := self._component_types[name]())
        return component

    def emit(self, ping: _Ping, source: object = None) -> _Ping:
        """Make a ping live, for the next step to admit. No responder is called yet."""
        self._live.emit(ping, self._source(source), placed=True)
        return ping

    def broadcast(self, ping: _Ping, source: object = None) -> _Ping:
        """Emit a ping with no place, which reaches everyone with a responder for it."""
        self._live.emit(ping, self._source(source), placed=False)
        return ping

    def broadcast_now(self, ping: Ping, source: object = None) -> bool:
        """Deliver one pulse of a broadcast before returning. Returns whether it was consumed."""
        check_emittable(ping)
        return self._runner.send(ping, None, self._source(source), to_all=True)

    def send(self, ping: Ping, listener: Listener | None = None, source: object = None) -> bool:
        """Run a listener's chain now, or every global one's. Returns whether it was consumed."""
        check_emittable(ping)
        source = self._source(source)
        if listener is not None:
            member(self._host, "listener", listener, Listener)
        return self._runner.send(ping, listener, source)

    def step(self, dt: float) -> None:
        """Advance the clock and deliver what is due.

        Responders' errors are raised afterwards, together, as an `ExceptionGroup`.
        """
        self._runner.step(checks.seconds("dt", dt))

    def preview(self, ping: Ping, source: object = None) -> list[tuple[Listener, Locality]]:
        """Who would get the ping if it pulsed now, in order. Nothing changes."""
        if not (isinstance(ping, Ping) and ping.is_live):
            check_emittable(ping)
            source = self._source(source)
        return self._runner.preview(ping, inner_source(source))

    def explain(self, ping: Ping, listener: Listener) -> Explanation:
        """Why a listener did or didn't get the latest pulse of a live or recent ping."""
        return self._runner.explain(ping, listener)

    def start_recording(self, path: str | os.PathLike[str]) -> None:
        """Write everything from now on to a file, for `pings replay` and `pings history`."""
        from ..formats.recordings.recorder import Recorder

        if self._recorder:
            raise RuntimeError("a recording is running; call stop_recording first")
        if self._host.calls_running:
            raise RuntimeError("start_recording can't be called from a responder")
        self._live.flush()
        self._recorder = Recorder(path, self._host.engine)
        self._host.tap, self._live.describes = self._recorder.saw, True

    def stop_recording(self) -> None:
        """Finish the recording, if one is running."""
        if self._recorder:
            self._live.flush()
            recorder, self._recorder = self._recorder, None
            self._host.tap, self._live.describes = None, False
            recorder.close()

    def save_state(self) -> dict[str, Any]:
        """The live pings and all that hangs on them, as data that survives strict JSON."""
        return save_state(self._live)

    def load_state(self, data: dict[str, Any]) -> list[str]:
        """Replace the live pings and the clock with a save's. Returns the keys that it can't match.

        It fires `ended` and `forgotten` for what it replaces, and then `noticed` for loaded traces.
        A bad save raises `SaveError` and changes nothing.
        """
        return load_state(self._live, data)

    def set_ray_budget(self, rays: int) -> None:
        """Cap the rays of a step. Pairs wait, oldest first. 0 holds them all; -1 lifts the cap."""
        self._host.tell(c.SetRayBudget(checks.whole("rays", rays, c.NO_BUDGET)))

    def set_budget(self, pulses: int, category: str | None = None) -> None:
        """Cap the pulses of a step, for a category or for all. 0 holds everything; -1 lifts it."""
        category = None if category is None else checks.name("category", category)
        self._host.tell(c.SetBudget(checks.whole("pulses", pulses, c.NO_BUDGET), category))

    @overload
    def get_live(self, *, source: object = None) -> list[Ping]: ...
    @overload
    def get_live(self, type: type[_Ping], source: object = None) -> list[_Ping]: ...
    def get_live(self, type: type[Ping] | None = None, source: object = None) -> Sequence[Ping]:  # noqa: A002
        """The live pings, oldest first, optionally of one type and from one source."""
        return [emission.ping for emission in self._matching(type, source)]

    def cancel_from(self, source: object, type: type[Ping] | None = None) -> None:  # noqa: A002
        """Cancel a source's live pings, optionally of one type."""
        if source is None:
            raise TypeError("source must not be None; clear() cancels every ping")
        self._live.cancel(self._matching(type, source))

    def clear(self) -> None:
        """Cancel every live ping. Listeners and the clock stay."""
        self._live.cancel(self._matching(None, None))

    def get_stats(self) -> Stats:
        """Counts of what the engine holds, and the state of each category's queue."""
        self._live.flush()
        return cast("Stats", self._host.tell(c.AskStats()))

    def wait_for_threads(self) -> None:
        """Wait until the threaded responders are done, and raise their errors."""
        self._runner.wait_for_threads()

    def _add(
        self,
        kind: type[_Anchor],
        position: Sequence[float] | None,
        parent: Anchor | None,
        name: str | None,
        key: str | None,
        *arguments: Any,
        **settings: Any,
    ) -> _Anchor:
        """Make an anchor that a save knows by `key`, or with none by its name."""
        key = checks.key(key)
        name = key if name is None else name
        anchor = kind(self._host, position, parent, name, *arguments, **settings)
        anchor_record(anchor).key = key or anchor.name
        return anchor

    def _source(self, source: object) -> object:
        return member(self._host, "source", source) if isinstance(source, Anchor) else source

    def _matching(self, kind: type[Ping] | None, source: object) -> list[WorldEmission]:
        kind = Ping if kind is None else ping_type("type", kind)
        return self._live.matching(kind, inner_source(source))
