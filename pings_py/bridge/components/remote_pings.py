"""Python's copies of the pings that are live in Godot.

The other end is addons/pings/host/components/shared_pings.gd. Each side sends only what it has
changed.
"""

from __future__ import annotations

import itertools
from collections import deque
from collections.abc import Callable
from typing import Any

from ...api.ping import (
    DEFAULTS,
    Acknowledgement,
    Ping,
    check_emittable,
    defaults_of,
    emission_of,
    has_own_position,
    set_emission,
    start_emission,
)
from ...protocol.checks import Point
from ...protocol.enums import Response
from .remote_emission import Exchange, RemoteEmission
from .values import GodotObject, to_godot


class RemotePings:
    def __init__(self, exchange: Exchange, responder_of: Callable[[list[Any]], object]) -> None:
        self.exchange = exchange
        self._responder_of = responder_of
        self.in_hand: RemoteEmission | None = None
        """The ping that is being handled."""
        self.emissions: dict[int, RemoteEmission] = {}
        self._unsent: deque[RemoteEmission] = deque()
        self._own_keys = itertools.count(-1, -1)

    def take_news(self, news: dict[str, Any]) -> None:
        if "lineage" in news:
            self._meet(news)
        if not (emission := self.emissions.get(news["key"])):
            return
        if "source" in news:
            emission.source = GodotObject.described(news["source"])
        emission.start_time = news.get("start_time", emission.start_time)
        if "ends_in_silence" in news:
            emission.end_in_silence()
        if "whole_log" in news:
            emission.log.clear()
        for key, responder, response, *rest in news.get("log", ()):
            emission.log[key] = Acknowledgement(
                self._responder_of(responder), Response(response), *rest
            )
        if emission_of(emission.ping) is not emission:  # It has been emitted afresh.
            return
        for name, value in news.get("built_in", {}).items():
            # An enum's member comes as its number, and a position as a vector.
            vars(emission.ping)[name] = type(DEFAULTS.get(name, value))(value)
        for name, encoded in news.get("own", {}).items():
            self.exchange.guarded(emission.take, name, bytes(encoded))

    def emit(
        self,
        emitter: int,
        ping: Ping,
        source: object,
        place: Point,
        *,
        placed: bool,
        is_sure_of_place: bool,
    ) -> None:
        check_emittable(ping)
        kind, types = type(ping), self.exchange.types
        type_key = types.declare(kind)
        emission = RemoteEmission(self.exchange, next(self._own_keys), ping)
        emission.source, emission.placed = source, placed
        try:
            own = emission.share_all()
            # The fields that are left out take the default of the GDScript type.
            fields = {name: getattr(ping, name) for name in types.overridden[kind]}
            emission.unsent = (
                to_godot(kind.__name__, fields | start_emission(ping, emission, place)) | own
            )
        except TypeError:
            emission.end_in_silence()
            raise
        self.emissions[emission.key] = emission
        at_source = placed and not (is_sure_of_place or has_own_position(ping))
        effect = ["emit", emitter, emission.key, type_key, emission.unsent, placed, at_source]
        self.exchange.effects.append(effect)
        if "ended" in vars(ping):
            emission.watched(emitter)
        self._unsent.append(emission)

    def finish_call(self) -> None:
        """A ping's own fields may still be set after the emit, until the callback returns."""
        while self._unsent:
            emission = self._unsent.popleft()
            if emission.is_live:
                emission.send_edits()
            emission.unsent = {}
        if self.in_hand and emission_of(self.in_hand.ping) is self.in_hand:
            self.in_hand.send_edits()
        self.in_hand, self.exchange.caller = None, 0

    def end(self, key: int) -> None:
        if emission := self.emissions.pop(key, None):
            emission.end()
            emission.let_go()

    def _meet(self, news: dict[str, Any]) -> None:
        kind = self.exchange.types.class_of(news["lineage"])
        ping = object.__new__(kind)
        vars(ping).update(defaults_of(kind) | DEFAULTS)
        emission = self.emissions[news["key"]] = RemoteEmission(self.exchange, news["key"], ping)
        emission.placed = news["placed"]
        set_emission(ping, emission)
