"""What a gate is: one test between a pulse and a handler, and the words for its refusal."""

from __future__ import annotations

from abc import ABC, abstractmethod
from enum import IntEnum, auto
from typing import NamedTuple

import numpy as np

from ...protocol.columns import Bools, Floats, as_int64s
from ...protocol.ids import INDEX_MASK
from ...protocol.replies import Explanation
from ..tables.pairs import Pairs, Pulses
from ..tables.scene import Scene


class Stage(IntEnum):
    KIND = auto()
    """Could the listener get this kind of ping at all? Asked once for a type and category."""
    HEAD = auto()
    """Could it hear this kind itself, and not just have it forwarded? Asked once as well."""
    HEAR = auto()
    """Does it hear this pulse? The pairs have their distance and reach."""
    RAY = auto()
    """Does it still, now that the host has cast the rays?"""
    CHAIN = auto()
    """Does its chain run?"""
    HANDLE = auto()
    """Does this handler of the chain want the pulse? The pairs have their attenuation."""


class Gate(ABC):
    """Planning, `preview` and `explain` run the gates listed in planning/gates.py."""

    reason: str
    """Its name in an `Explanation`."""
    stage: Stage
    fields: tuple[str, ...] = ()
    """If given, it is skipped while no ping, type, listener or handler has set one of these."""
    wording = ""
    """Its sentence, with `{who}`, `{what}`, `{responder}` and `{ping}`, or override `explain`."""

    @abstractmethod
    def passes(self, scene: Scene, pulses: Pulses, pairs: Pairs) -> Bools | None:
        """Which pairs go on, or None for all. Until CHAIN it may lower their `transmission`."""

    def explain(self, case: Case, pairs: Pairs) -> Explanation:
        """Why it stopped all of these pairs, which are those of one pulse and one listener."""
        responder = case.responder(pairs) if pairs.has("handler") else ""
        words = {"who": case.who, "what": case.what, "responder": responder, "ping": case.pulse}
        return self.stopped(self.wording.format_map(words))

    def stopped(self, text: str, margin: float | None = None) -> Explanation:
        return not_delivered(self.reason, text, margin)


class HandlerFilter(Gate):
    """A gate for only the handlers that have set its one field."""

    stage = Stage.HANDLE

    @abstractmethod
    def accepts(self, scene: Scene, pulses: Pulses, rows: Pairs) -> Bools: ...

    def passes(self, scene: Scene, pulses: Pulses, pairs: Pairs) -> Bools | None:
        handlers, [option] = scene.entities.handlers, self.fields
        default = handlers.declared[option].default
        asking = as_int64s((handlers.read(option).take(pairs.handler) != default).nonzero()[0])
        if not len(asking):
            return None
        if len(asking) == pairs.size:
            return self.accepts(scene, pulses, pairs)
        passed = np.ones(pairs.size, bool)
        passed[asking] = self.accepts(scene, pulses, pairs.take(asking))
        return passed


class Case(NamedTuple):
    """What is being explained: one pulse, and one listener by index."""

    scene: Scene
    pulse: Pulses
    listener: int

    @property
    def who(self) -> str:
        return self.listener_name(self.listener)

    @property
    def what(self) -> str:
        """The ping's type, and its source if it has one."""
        entities = self.scene.entities
        kind = entities.types.name_of(int(self.pulse.type[0]))
        sources = entities.anchors.indices_of(self.pulse.source)
        return f"{kind} from {entities.anchors.name[sources[0]]}" if len(sources) else kind

    def responder(self, rows: Pairs) -> str:
        """That of the first row, with its listener."""
        return f"{self.responder_name(int(rows.handler[0]))} on {self.who}"

    def listener_name(self, listener: int) -> str:
        return str(self.scene.entities.listeners.name[listener])

    def responder_name(self, handler: int) -> str:
        entities = self.scene.entities
        return str(entities.responders.name[entities.handlers.responder[handler] & INDEX_MASK])

    def length(self, value: float) -> str:
        in_pixels = self.scene.entities.listeners.read("is_2d")[self.listener]
        digits = f"{value:.2g}" if 0 < value < 0.1 else f"{value:.1f}"
        return f"{digits} {'px' if in_pixels else 'm'}"

    def point(self, point: Floats, listener: int) -> str:
        axes = 2 if self.scene.entities.listeners.read("is_2d")[listener] else 3
        return "(" + ", ".join(f"{x:z.2f}" for x in point[:axes].tolist()) + ")"


def decimal(value: float, digits: int = 2) -> str:
    """With more digits where those would show 0 for more than an error of rounding."""
    is_lost = abs(value) > 1e-9 and not round(float(value), digits)
    return f"{value:.2g}" if is_lost else f"{value:.{digits}f}"


def not_delivered(reason: str, text: str, margin: float | None = None) -> Explanation:
    return Explanation(False, reason, text, margin)
