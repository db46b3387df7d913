"""The core's one door: it hands each command to the wing that owns it."""

from collections.abc import Callable
from functools import partial
from typing import Any

from ..protocol import commands as c
from ..protocol import minds as m
from ..protocol import pictures as p
from ..protocol.lights import AskLight, LightsRead, SetAmbientLight, StirLights
from ..protocol.saved import Restore
from ..protocol.tiles import PaintTiles, ReadTileMaps
from . import stepping
from .activation.why import why_awake
from .asking.explain import explain
from .asking.light import light_at
from .asking.preview import audience_of, preview
from .asking.stats import stats
from .minds.revising import clear_mind, revise_mind
from .minds.search.points import search_points
from .minds.wording import raised_by, why_aware
from .planning.rays import AsksHost
from .senses.falloff import attenuation_at
from .state import editing
from .state.history import History
from .state.restoring import restore_save
from .state.state import State

_OF_PICTURES = (p.AskWays, p.AskArea, p.AskTrails, p.AskSearches)


class Engine:
    """Takes commands one at a time. Some replies are questions, which the next command answers."""

    def __init__(self, state: State | None = None) -> None:
        state = self.state = state or State()
        schedule, beliefs = state.schedule, state.beliefs
        self._work: AsksHost[object] | None = None
        self._handlers: dict[type, Callable[[Any], object]] = {
            **editing.puts_and_removes(state),
            c.MoveAnchors: lambda rows: self._resume(editing.move_anchors(state, rows)),
            c.TurnAnchors: partial(editing.turn_anchors, state),
            c.OpenPortals: state.scene.entities.portals.open,
            PaintTiles: state.scene.entities.tiles.paint,
            ReadTileMaps: state.scene.entities.tiles.read_maps,
            c.Configure: state.configure,
            Restore: partial(restore_save, state),
            c.Emit: partial(stepping.emit, state),
            c.Step: lambda order: self._start(stepping.step(state, order)),
            c.Send: partial(stepping.send, state),
            c.RayResults: self._resume,
            c.RayHits: self._resume,
            LightsRead: self._resume,
            StirLights: state.tables.lights.stir,
            SetAmbientLight: lambda order: setattr(state, "ambient_light", order.level),
            AskLight: lambda ask: self._start(light_at(state.scene, ask)),
            c.ReshapePings: schedule.reshape,
            c.Cancel: partial(stepping.cancel, state),
            c.Refuse: lambda rows: schedule.refuse(rows, state.warnings),
            c.Respond: partial(stepping.respond, state),
            c.SetBudget: lambda order: schedule.hub.set_budget(order.pulses, order.category),
            c.SetRayBudget: lambda order: schedule.ray_queue.set_budget(order.rays),
            c.Report: partial(state.tell_history, History.note_outcomes),
            c.DescribePings: partial(state.tell_history, History.note_payloads),
            c.Perceive: lambda rows: state.memories.perceive(rows, state.now),
            c.ReviseTraces: lambda rows: state.memories.revise(rows, state.now),
            c.Recollect: lambda _: state.memories.recollect(state.now),
            m.DescribeReports: lambda rows: beliefs.describe(rows, state.now),
            m.ReviseMind: lambda order: revise_mind(beliefs, order, state.now),
            m.ClearMind: lambda order: clear_mind(beliefs, order, state.now),
            m.SearchFor: lambda order: self._start(
                search_points(state.searches, beliefs, state.scene, state.pings, order, state.now)
            ),
            m.TakeChanges: lambda _: beliefs.take_changes(state.now),
            m.AskTraces: lambda ask: beliefs.states(ask.mind, state.now),
            m.AskRaisedBy: lambda ask: raised_by(beliefs, ask.trace, state.now),
            m.AskWhyAware: lambda ask: why_aware(
                beliefs, state.searches, state.scene.entities, ask.mind, state.now
            ),
            m.AskMindProblems: m.problems_of,
            c.AskAttenuation: lambda ask: attenuation_at(ask.ping, ask.point, ask.listener_radius),
            c.AskPreview: lambda ask: self._start(preview(state, ask.ping)),
            c.AskExplanation: partial(explain, state),
            p.AskAudience: lambda ask: audience_of(state, ask.ping),
            p.AskMisses: self._ask_misses,
            **dict.fromkeys(_OF_PICTURES, self._ask_for_a_picture),
            **dict.fromkeys((p.AskPlaces, p.AskSurvey, p.AskHeat), self._ask_of_places),
            c.AskWhyAwake: lambda ask: why_awake(state.waking, ask.activator, state.now),
            c.AskRegions: lambda _: state.waking.regions(),
            c.AskStats: lambda _: stats(state),
        }

    @property
    def is_busy(self) -> bool:
        """Whether a question waits for its answer."""
        return self._work is not None

    def handle(self, command: object) -> object:
        """Carry out a command and return its reply, which for most is None."""
        return self._handlers[type(command)](command)

    def _ask_for_a_picture(self, ask: object) -> object:
        from .asking.pictures.answering import answer  # Only the editor and the overlay ask.

        return answer(self.state, ask)

    def _ask_misses(self, ask: p.AskMisses) -> object:
        from .asking.pictures.misses import misses_of

        return self._start(misses_of(self.state, ask))

    def _ask_of_places(self, ask: object) -> object:
        from .asking.heat.answering import answer  # No game asks.

        return self._start(answer(self.state.scene, ask))

    def _start(self, work: AsksHost[object]) -> object:
        self._work = work
        return self._resume(None)

    def _resume(self, answer: object) -> object:
        work, self._work = self._work, None
        if work is None:
            return None
        try:
            question = work.send(answer)
        except StopIteration as finished:
            return finished.value
        self._work = work
        return question


class TappedEngine:
    """A host's way to its engine, on which a recorder can listen in."""

    def __init__(self) -> None:
        self.engine = Engine()
        self.tap: Callable[[object, object], None] | None = None
        """Sees each command with its reply."""

    def tell(self, command: object) -> Any:
        reply = self.engine.handle(command)
        if self.tap:
            self.tap(command, reply)
        return reply
