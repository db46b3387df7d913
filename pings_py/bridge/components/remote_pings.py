"""Python's copies of the pings that are live in Godot.

The other end is addons/pings/host/components/shared_pings.gd. Each side sends only what it has
changed.
"""

from __future__ import annotations

import dataclasses
import itertools
from collections import defaultdict, deque
from collections.abc import Callable
from typing import Any

from ...api.ping import Acknowledgement, Ping, default_of
from ...protocol.enums import Falloff, Response
from .remote_emission import RemoteLife
from .remote_types import BLANK, RemoteTypes, chosen_fields
from .values import Effects, GodotObject, to_godot


class RemotePings:
    def __init__(
        self,
        effects: Effects,
        types: RemoteTypes,
        guarded: Callable[..., Any],
        responder_of: Callable[[list[Any]], object],
    ) -> None:
        self.effects, self.types, self.guarded = effects, types, guarded
        self._responder_of = responder_of
        self.time = 0.0
        self.caller = 0
        """The node whose Python is running."""
        self.in_hand: RemoteLife | None = None
        """The ping that is being handled."""
        self.lives: dict[int, RemoteLife] = {}
        self.editable: dict[RemoteLife, None] = {}
        """The live ones with a field that can be changed in place."""
        self.godots_fields: defaultdict[type[Ping], set[str]] = defaultdict(set)
        """The fields that Godot has sent for each class, which needn't declare them."""
        self._unsent: deque[RemoteLife] = deque()
        self._own_keys = itertools.count(-1, -1)

    def take_news(self, news: dict[str, Any]) -> None:
        if "lineage" in news:
            self._meet(news)
        if not (life := self.lives.get(news["key"])):
            return
        if "source" in news:
            life.source = GodotObject.described(news["source"])
        life.start_time = news.get("start_time", life.start_time)
        if "ends_in_silence" in news:
            life.end_in_silence()
        if "whole_log" in news:
            life.log.clear()
        for key, responder, response, *rest in news.get("log", ()):
            life.log[key] = Acknowledgement(
                self._responder_of(responder), Response(response), *rest
            )
        if life.ping._life is not life:  # It has been emitted afresh.
            return
        for name, value in news.get("built_in", {}).items():
            kind = Falloff if name == "falloff" else tuple if name == "position" else None
            vars(life.ping)[name] = kind(value) if kind else value
        for name, encoded in news.get("own", {}).items():
            self.guarded(life.take, name, bytes(encoded))

    def emit(
        self,
        emitter: int,
        ping: Ping,
        source: object,
        place: object,
        *,
        placed: bool,
        is_sure_of_place: bool,
    ) -> None:
        if not isinstance(ping, Ping):
            raise TypeError(f"ping must be an instance of Ping, not {type(ping).__name__}")
        if ping.is_live:
            raise ValueError(f"ping {type(ping).__name__} is still live; emit a new one")
        kind = type(ping)
        type_key = self.types.declare(kind)
        takes_place = placed and not ping._has_own_position
        if takes_place:
            vars(ping)["position"] = place
        fields = to_godot(kind.__name__, chosen_fields(kind, vars(ping)))
        life = RemoteLife(self, next(self._own_keys), ping)
        try:
            fields |= life.share_all()
        except TypeError:
            self.editable.pop(life, None)
            raise
        life.source, life.placed, life.unsent = source, placed, fields
        ping._life = self.lives[life.key] = life
        at_source = takes_place and not is_sure_of_place
        self.effects.append(["emit", emitter, life.key, type_key, fields, placed, at_source])
        if "ended" in vars(ping):
            life.watched(emitter)
        self._unsent.append(life)

    def send_all_edits(self) -> None:
        for life in list(self.editable):
            life.send_edits()

    def finish_call(self) -> None:
        """A ping's own fields may still be set after the emit, until the callback returns."""
        while self._unsent:
            life = self._unsent.popleft()
            if life.is_live:
                life.send_edits()
            life.unsent = {}
        if self.in_hand and self.in_hand.ping._life is self.in_hand:
            self.in_hand.send_edits()
        self.in_hand, self.caller = None, 0

    def end(self, key: int) -> None:
        if life := self.lives.pop(key, None):
            life.end()
            life.let_go()

    def _meet(self, news: dict[str, Any]) -> None:
        kind = self.types.class_of(news["lineage"])
        ping = object.__new__(kind)
        vars(ping).update({each.name: default_of(each) for each in dataclasses.fields(kind)})
        vars(ping).update(BLANK)
        life = ping._life = self.lives[news["key"]] = RemoteLife(self, news["key"], ping)
        life.placed = news["placed"]
