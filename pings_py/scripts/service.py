"""Runs the calls that addons/pings/python/scripts.gd carries, and reports what they did."""

from __future__ import annotations

import inspect
import traceback
from collections import deque
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from ..api.answers import call_handler
from ..api.locality import Locality
from ..api.ping import Ping, ping_type
from ..api.remote import takes
from ..api.workers import Workers
from ..bridge.variant import WireError
from .loading import find_class, load_module
from .node_home import Moves, NodeHome
from .remote_pings import Effects, RemotePings
from .values import GodotObject, from_godot

if TYPE_CHECKING:
    from ..bridge.session import Session

_OWN_FOLDER = str(Path(__file__).parents[1])
Message = dict[str, Any]


class Service:
    def __init__(self, _session: Session) -> None:
        self._effects: Effects = deque()
        self._moves: Moves = {}
        self._last_call: tuple[object, int] = None, 0
        self._pings = RemotePings(self._effects)
        self._homes: dict[int, NodeHome] = {}
        self._workers = Workers()
        self._modules: dict[tuple[str, str], ModuleType] = {}
        self._calls: dict[str, Callable[[Message], object]] = {
            "create": self._create,
            "declare": self._declare,
            "deliver": self._deliver,
            "tick": self._tick,
            "answer": self._answer,
            "settle": lambda _: None,
        }

    def handle(self, call: str, message: Message) -> object:
        # Godot doesn't wait for these two, so they must take no effects along.
        if call == "rehome":
            if home := self._homes.get(message["key"]):
                home.body = GodotObject.described(message["body"])
            return None
        if call == "remove":
            if (home := self._homes.pop(message["key"], None)) and home.component:
                home.component._home = None
            return None
        if call not in self._calls:
            raise WireError(f"there is no call script.{call}")
        self._pings.time = message["time"]
        for key in message["ended"].tolist() if "ended" in message else ():
            ping = self._pings.end(key)
            for callback in vars(ping).get("ended", ()) if ping else ():
                self._guarded(callback)
        reply = {"result": self._guarded(self._calls[call], message)}
        for failure in self._workers.take_failures():
            self._report(failure)
        self._guarded(self._pings.finish_emits)
        reply["effects"] = [self._effects.popleft() for _ in range(len(self._effects))]
        if moves := [self._moves.popitem()[1] for _ in range(len(self._moves))]:
            reply["moved"] = np.array([key for key, _ in moves])
            reply["positions"] = np.array([place for _, place in moves], np.float32)
        return reply

    def _create(self, message: Message) -> None:
        thing = find_class(self._module(message), message["path"], message["name"])()
        for name, value in message["properties"].items():
            if not (hasattr(thing, name) or name in _annotated(type(thing))):
                raise AttributeError(f"{type(thing).__name__} has no attribute {name} to set")
            setattr(thing, name, from_godot(value))
        home = self._homes[message["key"]] = NodeHome(
            message["key"], thing, self._pings, self._moves
        )
        home.body = GodotObject.described(message["body"])
        home.reported_position = message["position"]
        if not (home.component or home.handlers):
            raise ValueError(f"{home} is no Component, and has no method marked with @responds_to")
        home.settle_in(message["rules"])
        if home.component:
            home.component.ready()

    def _declare(self, message: Message) -> bool:
        found = getattr(self._module(message), message["name"], None)
        self._pings.declare(ping_type(f"{message['name']} in res://{message['path']}", found))
        return True

    def _module(self, message: Message) -> ModuleType:
        key = message["root"], message["path"]
        if key not in self._modules:
            module = self._modules[key] = load_module(*key)
            for kind in vars(module).values():
                if inspect.isclass(kind) and issubclass(kind, Ping):
                    self._guarded(self._pings.declare, kind)
        return self._modules[key]

    def _deliver(self, message: Message) -> int:
        ping = self._pings.receive(message)
        if not (home := self._homes.get(message["key"])):
            return 0
        home.reported_position = message["position"]
        function, wish = home.handlers[message["handler"]]
        # A method that is marked for several of a ping's types still runs once a pulse.
        pulse = message["key"], message["ping"], message["time"], id(function)
        earlier, self._last_call = self._last_call, (pulse, message["handler"])
        if earlier[0] == pulse and earlier[1] < message["handler"]:
            return 0
        distance_squared, attenuation, forwarder, origin = message["locality"]
        forwarded_by = cast("Any", GodotObject.described(forwarder))
        locality = Locality(distance_squared, attenuation, forwarded_by, origin)
        threaded = bool(wish.options.get("threaded"))
        response = call_handler(function, ping, locality, self._workers, home, threaded=threaded)
        if not threaded:
            self._guarded(self._pings.write_back, ping, message)
        return response

    def _answer(self, message: Message) -> bool:
        home = self._homes.get(message["key"])
        method, arguments = message["method"], from_godot(message["arguments"])
        if not (home and home.component and takes(getattr(home.component, method), arguments)):
            return False
        home.reported_position = message["position"]
        home.component._answer(method, arguments, message["caller"])
        return True

    def _tick(self, message: Message) -> None:
        columns = (message[name].tolist() for name in ("keys", "flags", "positions"))
        for key, flags, position in zip(*columns, strict=True):
            if home := self._homes.get(key):
                home.reported_position = tuple(position)
                for call in home.calls(flags, message["wanted"], message["dt"]):
                    self._guarded(*call)

    def _guarded(self, function: Callable[..., Any], *arguments: object) -> Any:
        try:
            return function(*arguments)
        except (Exception, SystemExit) as error:  # noqa: BLE001
            self._report(error)
            return None

    def _report(self, error: BaseException) -> None:
        """The traceback starts at the game's own code, if that is where it went wrong."""
        frames = error.__traceback__
        while frames and frames.tb_frame.f_code.co_filename.startswith((_OWN_FOLDER, "<frozen")):
            frames = frames.tb_next
        text = "".join(traceback.format_exception(type(error), error, frames))
        self._effects.append(["error", text.rstrip()])


def _annotated(kind: type) -> set[str]:
    return {name for base in kind.__mro__ for name in inspect.get_annotations(base)}
