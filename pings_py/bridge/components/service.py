"""Runs the calls that addons/pings/host/components/python_components.gd carries."""

import importlib
import inspect
import traceback
from collections import deque
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from ...api.component import Component
from ...api.listener import Locality
from ...api.ping import Ping, ping_type
from ...api.remote import takes
from ...api.stepping.calling import add_blame, call_on_thread, response_of
from ...api.stepping.workers import Workers
from ...protocol.clock import to_ticks
from ...protocol.replies import PRE_PHYSICS_FLAG
from ...protocol.variant import WireError
from . import imports
from .loading import find_class, load_module
from .node_attachment import Moves, NodeAttachment
from .remote_pings import RemotePings
from .values import Effects, GodotObject, from_godot

_OWN_FOLDER = str(Path(__file__).parents[2])
_IMPORTING = ("<frozen", importlib.__file__, imports.__file__)
Message = dict[str, Any]


class Service:
    def __init__(self, _session: object) -> None:
        self._effects: Effects = deque()
        self._moves: Moves = {}
        self._pings = RemotePings(self._effects, self._guarded)
        self._attachments: dict[int, NodeAttachment] = {}
        self._workers = Workers()
        self._modules: dict[tuple[str, str], ModuleType] = {}
        self._calls: dict[str, Callable[[Message], object]] = {
            "create": self._create,
            "declare": self._declare,
            "deliver": self._deliver,
            "tick": self._tick,
            "answer": self._answer,
            "find_type": lambda message: self._pings.types.find(message["name"]),
            "locate": lambda _: None,
            "settle": lambda _: self._pings.send_all_edits(),
        }

    def handle(self, call: str, message: Message) -> object:
        # Godot doesn't wait for these two, so they must take no effects along.
        if call == "rehome":
            if attachment := self._attachments.get(message["key"]):
                attachment.body = GodotObject.described(message["body"])
            return None
        if call == "remove":
            if attachment := self._attachments.pop(message["key"], None):
                attachment.detach()
            return None
        if call not in self._calls:
            raise WireError(f"there is no call script.{call}")
        # Held for the call, so that the nodes in its values have their names.
        _named = [GodotObject.described(each) for each in message.get("objects", ())]
        self._catch_up(message)
        self._pings.caller = message.get("key", 0)
        reply = {"result": self._guarded(self._calls[call], message)}
        for failure in self._workers.take_failures():
            self._report(failure)
        self._pings.finish_call()
        if self._pings.editable:
            reply["may_edit"] = True
        reply["effects"] = [self._effects.popleft() for _ in range(len(self._effects))]
        if moves := [self._moves.popitem()[1] for _ in range(len(self._moves))]:
            reply["moved"] = np.array([key for key, _ in moves], np.int64)
            reply["positions"] = np.array([place for _, place in moves], np.float32)
        return reply

    def _catch_up(self, message: Message) -> None:
        """Take in what has happened in Godot, before any of the game's code looks."""
        self._pings.now = to_ticks(message["time"])
        if "keys" in message:
            places = zip(message["keys"].tolist(), message["positions"].tolist(), strict=True)
            for key, position in places:
                if attachment := self._attachments.get(key):
                    attachment.reported_position = tuple(position)
        elif attachment := self._attachments.get(message.get("key", 0)):
            attachment.reported_position = tuple(message["position"])
        for news in message.get("news", ()):
            self._pings.take_news(news, self._responder)
        for key in message["ended"].tolist() if "ended" in message else ():
            self._pings.end(key)

    def _create(self, message: Message) -> None:
        thing = find_class(self._module(message), message["path"], message["name"])()
        for name, value in message["properties"].items():
            if not (hasattr(thing, name) or name in _annotated(type(thing))):
                raise AttributeError(f"{type(thing).__name__} has no attribute {name} to set")
            setattr(thing, name, from_godot(value))
        attachment = self._attachments[message["key"]] = NodeAttachment(
            message["key"], thing, self._pings, self._moves
        )
        attachment.body = GodotObject.described(message["body"])
        attachment.reported_position = tuple(message["position"])
        if not (isinstance(thing, Component) or attachment.handlers):
            raise ValueError(
                f"{attachment} is no Component, and has no method marked with @responds_to"
            )
        attachment.start(message["rules"])

    def _declare(self, message: Message) -> str:
        found = getattr(self._module(message), message["name"], None)
        where = f"{message['name']} in res://{message['path']}"
        return self._pings.types.declare(ping_type(where, found))

    def _module(self, message: Message) -> ModuleType:
        key = message["root"], message["path"]
        if key not in self._modules:
            self._pings.types.root = Path(message["root"])
            module = self._modules[key] = load_module(*key)
            for kind in list(vars(module).values()):
                if inspect.isclass(kind) and issubclass(kind, Ping):
                    self._guarded(self._pings.types.declare, kind)
        return self._modules[key]

    def _deliver(self, message: Message) -> int:
        if not (attachment := self._attachments.get(message["key"])):
            return 0
        function, spec = attachment.handlers[message["handler"]]
        emission = self._pings.emissions[message["ping"]]
        distance_squared, attenuation, forwarder, origin = message["locality"]
        node: Any = GodotObject.described(forwarder)  # It is what Godot has for a Listener.
        locality = Locality(distance_squared, attenuation, node, origin)
        threaded = bool(spec.options.get("threaded"))
        self._pings.in_hand = None if threaded else emission
        ping = emission.seen_as(spec.kind)
        if threaded:
            return call_on_thread(function, ping, locality, self._workers, attachment)
        try:
            answer = function(ping, locality)
        except Exception as error:
            add_blame(error, attachment, ping)
            raise
        return 0 if answer is None else response_of(answer, ping, self._workers, attachment)

    def _answer(self, message: Message) -> bool:
        attachment = self._attachments.get(message["key"])
        method, arguments = message["method"], from_godot(message["arguments"])
        if not (attachment and takes(getattr(attachment.thing, method), arguments)):
            return False
        attachment.answer(method, arguments, message["caller"])
        return True

    def _tick(self, message: Message) -> None:
        wanted, dt = message["wanted"], message["dt"]
        # Every state is set first, so that each callback sees them all.
        calls = [
            call
            for key, flags in zip(message["keys"].tolist(), message["flags"].tolist(), strict=True)
            if (attachment := self._attachments.get(key))
            for call in attachment.take_flags(flags) + attachment.due_updates(wanted, dt)
        ]
        for attachment, *call in calls:
            self._pings.caller = attachment.key
            self._guarded(*call)
        if wanted == PRE_PHYSICS_FLAG:  # Other ticks are followed by a settle.
            self._pings.send_all_edits()

    def _responder(self, description: list[Any]) -> object:
        """What a ping's log names: a Python object as itself, and any other as a GodotObject."""
        attachment = self._attachments.get(description[0]) if description else None
        return attachment.thing if attachment else GodotObject.described(description)

    def _guarded(self, function: Callable[..., Any], *arguments: object) -> Any:
        try:
            return function(*arguments)
        except (Exception, SystemExit) as error:  # noqa: BLE001
            self._report(error)
            return None

    def _report(self, error: BaseException) -> None:
        """The traceback starts at the game's own code, and leaves out how its imports are run."""
        frames = error.__traceback__
        while frames and frames.tb_frame.f_code.co_filename.startswith((_OWN_FOLDER, *_IMPORTING)):
            frames = frames.tb_next
        told = traceback.TracebackException(type(error), error, frames)
        told.stack[:] = [each for each in told.stack if not each.filename.startswith(_IMPORTING)]
        self._effects.append(["error", "".join(told.format()).rstrip()])


def _annotated(kind: type) -> set[str]:
    return {name for base in kind.__mro__ for name in inspect.get_annotations(base)}
