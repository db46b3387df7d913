"""One engine behind one call: bytes in, bytes out."""

import contextlib
import importlib
import traceback
from collections.abc import Callable
from typing import Any, Protocol

from ..core.engine import Engine, TappedEngine
from ..core.idling import idle_until, take_idle_steps
from ..protocol.commands import MoveAnchors
from ..protocol.variant import WireError, decode, decode_start, encode
from ..protocol.wire import to_command, to_plain

# A command named `service.call` is no business of the core's. Services load on first use.
_SERVICES = {
    "checkpoint": "pings_py.bridge.checkpoint_service",
    "level": "pings_py.bridge.level_service",
    "net": "pings_py.bridge.net.service",
    "save": "pings_py.bridge.save_service",
    "script": "pings_py.bridge.components.service",
    "recording": "pings_py.bridge.recording_service",
}


class Service(Protocol):
    """What each service's module makes with `Service(session)`."""

    def handle(self, call: str, fields: dict[str, Any]) -> object:
        """Return plain values. A ValueError or OSError reaches the game as a one-line failure."""


class Session(TappedEngine):
    def __init__(self) -> None:
        super().__init__()
        self._services: dict[str, Service] = {}

    def handle(self, request: bytes) -> bytes:
        """Run a list of commands, and answer with the last one's reply. Never raises.

        The answer is `[name, value, idle_until]`. Before that time, a game with nothing to tell
        takes its steps by itself, and begins its next request with `session.idle`. A fourth item
        names the pings that it must keep on their sources meanwhile.
        """
        try:
            reply = to_plain(self._run_all(request, self._run))
            # A recording has a frame for every step.
            reply.append(0 if self.tap or self.engine.is_busy else idle_until(self.engine.state))
            if reply[2] and (followers := self.engine.state.schedule.settled_followers()):
                reply.append(followers.for_the_host)
            return encode(reply)
        except (ValueError, OSError) as error:
            return encode(["Failure", str(error), 0])
        except Exception:  # noqa: BLE001
            return encode(["Failure", traceback.format_exc(), 0])

    def _run_all(self, request: bytes, run: Callable[[Any], object]) -> object:
        """The game sends a queued command only once, so none is lost to another's failure.

        The last one is the one that the game waits for, and it runs only if all went well.
        """
        failure: Exception | None = None
        try:
            commands = decode(request)
        except WireError as error:
            commands, failure = [*decode_start(request), None], error
        if not isinstance(commands, list):
            raise WireError("a request must be a list of commands")
        for command in commands[:-1]:
            try:
                run(command)
            except Exception as error:  # noqa: BLE001
                failure = failure or error
        if failure:
            raise failure
        return run(commands[-1]) if commands else None

    def _run(self, plain: Any) -> object:
        match plain:
            case [name, fields] if type(name) is str and "." in name and type(fields) is dict:
                return self._serve(name, fields)
        return self.tell(to_command(plain))

    def _serve(self, name: str, fields: dict[str, Any]) -> object:
        match name, fields:
            case "session.idle", {"steps": int(steps), "time": int(time)}:
                sources = MoveAnchors(**fields["sources"]) if "sources" in fields else None
                take_idle_steps(self.engine.state, steps, time, sources)
            case "session.checkpoint" | "session.restore", _:
                return self._service("checkpoint").handle(name.removeprefix("session."), fields)
            case "session.reset", _:
                self.engine = Engine()
            case "session.replay", {"request": request}:
                # A request that failed then fails now, at the same command.
                with contextlib.suppress(Exception):
                    self._run_all(bytes(request), self._run_again)
            case _:
                service, _, call = name.partition(".")
                return self._service(service).handle(call, fields)
        return None

    def _run_again(self, command: Any) -> object:
        """Of what an earlier session was told, only the core's share."""
        is_the_cores = "." not in command[0] or command[0] in ("session.reset", "session.idle")
        return self._run(command) if is_the_cores else None

    def _service(self, name: str) -> Service:
        if name not in self._services:
            if name not in _SERVICES:
                raise WireError(f"there is no service {name!r}")
            self._services[name] = importlib.import_module(_SERVICES[name]).Service(self)
        return self._services[name]
