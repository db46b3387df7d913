"""A game in a `World` that has every kind of state. Each step is a quarter of a second.

`Keep()` builds the level, `opening` plays up to the save, and `ending` plays on from there.
"""

import enum
import math
from contextlib import suppress

import numpy as np

from pings_py import (
    BoxOccluder,
    Component,
    Condition,
    Falloff,
    Memory,
    Ping,
    PingLimitError,
    PrePhysics,
    Relation,
    Response,
    World,
    responds_to,
)
from pings_py.bridge import godot_types as g

MOST_PINGS = 24


class Mood(enum.Enum):
    CALM = "calm"
    ANGRY = "angry"


class KeepPing(Ping):
    label: str = ""
    radius: float = 10


class KeepBell(KeepPing):
    mood: Mood = Mood.CALM


class KeepParcel(Ping):
    contents: object = None


class Porter:
    def __init__(self, keep):
        self.keep = keep

    def __repr__(self):
        return "<Porter>"

    @responds_to(KeepPing)
    def hear(self, ping, locality):
        self.keep.note_pulse("Porter", ping, locality)
        if ping.label == "knock":
            self.keep.emit(KeepPing(label="answer", delay=0.25), self.keep.porter)
        return Response.ACKNOWLEDGE


class Patrol(Component):
    def __init__(self):
        self.set_update(1, Condition.VISIBLE_OR_IN_RANGE, needs_ai=False)
        self.set_pre_physics(PrePhysics.WHEN_AI_ACTIVE)


def every_kind_of_value(anchor, attached):
    two, three, four = g.Vector2(0.5, -1.0), g.Vector3(1.0, 2.0, 3.0), g.Vector4(1.0, 2.0, 3.0, 4.0)
    basis = g.Basis(three, three, three)
    return [
        *(None, True, "naïve\n<b>", 0.5, 0.1 + 0.2, -math.inf, math.nan, -3, 2**62 + 1, b"\0\xff"),
        *([1, [2.0]], (1, "a"), {7}, frozenset([8]), {3: None, (1, 2): anchor}, attached),
        *(two, three, four, g.Vector2i(1, 2), g.Vector3i(1, 2, 3), g.Vector4i(1, 2, 3, 4)),
        *(g.Color(1.0, 0.5, 0.0), g.Quaternion(0.0, 0.0, 0.0, 1.0), g.Plane(three, 4.0), basis),
        *(g.Rect2(two, two), g.Rect2i(g.Vector2i(1, 2), g.Vector2i(3, 4)), g.AABB(three, three)),
        *(g.Transform2D(two, two, two), g.Transform3D(basis, three), g.Projection(*[four] * 4)),
        g.PackedStringArray(["a", "b"]),
        *(np.array([1, 0], kind) for kind in ("bool", "uint8", "int32", "int64", "float64")),
        *(np.full((2, width), 0.1, "float32") for width in (2, 3, 4)),
    ]


class Keep(World):
    class Whisper(KeepPing):
        occluded: bool = True

    def __init__(self, seed=7, before_building=lambda world: None):
        walls = BoxOccluder()
        walls.add((-1, -5, 102), (9, 5, 103), 0.5)
        super().__init__(seed=seed, occluder=walls, visibility_timeout=2, max_live_pings=MOST_PINGS)
        before_building(self)
        self.story = []
        self.set_budget(1, "talk")
        self.set_budget(1, "song")
        self.set_ray_budget(1)
        self.player = self.add_anchor((0, 0, 0), key="player")
        self._build_the_gate()
        self._build_the_watch()
        self._build_the_sleepers()
        spies = [self._add_ears(f"Spy{index}", (3 * index, 0, 104)) for index in range(3)]
        spies[1].forward_to(spies[0])
        self.rooms = [self.add_room((x, 0, 200), (10, 4, 10)) for x in (0, 10)]
        self.door = self.add_portal((5, 0, 203), *self.rooms, openness=0.5, open_loss=0.25)
        self._add_ears("Cook", (9, 0, 200))
        gossip = self._add_ears("Gossip", (1, 0, 300))
        gossip.categories, gossip.mask, gossip.max_range = ["talk", "song"], 6, 8
        self._add_ears("Thief", (1, 0, 400), Response.CLAIM, min_attenuation=0.25)
        gambler = self.add_listener((5, 0, 500), key="Gambler")
        gambler.on(KeepPing, self._hearing("Gambler"), by_chance=True, sensitivity=0.9)
        self.add_listener((0, 0, 900), key="Post").on(KeepParcel, self._unpack)
        self.add_listener(radius=math.inf, key="Hud").on(self.Whisper, self._hearing("Hud"))

    def _build_the_gate(self):
        self.porter = self.add_listener((2, 0, 0), 1, key="Porter")
        self.porter_job = Porter(self)
        self.porter.attach(self.porter_job, key="the porter")
        self.cart = self._add_ears("Cart", (4, 0, 0), Response.CONSUME)
        self.cart.forward_to(self._add_ears("Passenger", (4, 0, 1)), [KeepPing], shields=True)
        self.clerk = self._add_ears("Clerk", (6, 0, 0), Response.SOFT_ACKNOWLEDGE, key="ledger")
        self.clerk.on(KeepBell, lambda ping, _: self.note("Mood", ping.mood.name))
        self.clerk.forward_to(self._add_ears("Runner", (60, 0, 0)))

    def _build_the_watch(self):
        self.watch = self.add_listener(
            (0, 0, 600), key="Watch", team="keep", cone_angle=120, facing=(1, 0, 0)
        )
        for name, relations in (("foes", Relation.ENEMIES), ("strangers", Relation.NEUTRALS)):
            memory = Memory([KeepPing], span=2, gain=0.5, threshold=0.6, relations=relations)
            self.watch.attach(memory, key=name)
            for signal in ("noticed", "forgotten"):
                getattr(memory, signal).connect(self._remembering(f"{name} {signal}"))
            setattr(self, name, memory)
        self.raiders = [self.add_anchor((x, 0, 600), key=f"raider {x}") for x in (2, 4)]

    def _build_the_sleepers(self):
        self.observer = self.add_observer((0, 0, 700), 10, key="Observer")
        self.sleepers = {}
        for sight in ("Hidden", "Seen", "Fading"):
            for place, x in (("Near", 9), ("Far", 50)):
                name = sight + place
                self.sleepers[name] = self.add_activator((x, 0, 700), key=name)
                self.sleepers[name].attach(Patrol())
                self.sleepers[name].visible = sight == "Seen"
        ears = self.add_listener(parent=self.sleepers["HiddenFar"], key="Dreams")
        ears.on(KeepPing, self._hearing("Dreams"), wakes_for=2, ignore_own=True)

    def _add_ears(self, name, position, answer=None, **options):
        ears = self.add_listener(position, key=name)
        ears.on(KeepPing, self._hearing(name, answer), **options)
        return ears

    def _hearing(self, name, answer=None):
        def hear(ping, locality):
            self.note_pulse(name, ping, locality)
            return answer

        return hear

    def _unpack(self, ping, _):
        for item in ping.contents:
            is_array = isinstance(item, np.ndarray)
            shown = f"{item.dtype} {item.tolist()}" if is_array else repr(item)
            self.note("Post gets", type(item).__name__, shown)

    def _remembering(self, what):
        return lambda trace: self.note(what, trace.source and trace.source.name, trace.position)

    def note(self, *words):
        shown = (f"{each:.3f}" if isinstance(each, float) else str(each) for each in words)
        self.story.append(" ".join([f"{self.time:.2f}", *shown]))

    def note_pulse(self, name, ping, locality):
        log = [f"{each.response.name}*{each.count}" for each in ping.acknowledgements]
        source = ping.source and ping.source.name
        facts = (source, ping.age, locality.distance, locality.attenuation, *log)
        self.note(name, "hears", type(ping).__name__, ping.label, *facts)

    def opening(self):
        lasting = {"duration": 2, "interval": 0.5}
        bell = KeepBell(label="bell", mood=Mood.ANGRY, follows_source=True, **lasting)
        self.emit(bell, self.player)
        self.emit(KeepPing(label="dice", position=(0, 0, 500), duration=2.5))
        clang = KeepPing(label="clang", position=(1, 0, 200), radius=20, **lasting)
        clang.through_portals, clang.falloff = True, Falloff.SMOOTH
        self.emit(clang)
        self.emit(KeepPing(label="coin", position=(0, 0, 400), duration=math.inf))
        self.emit(KeepPing(label="thunder", position=(50, 0, 701)))
        self.emit(KeepPing(label="wind", position=(5, 0, 600)))
        self.emit(KeepPing(label="raid", team="raiders", duration=0.5), self.raiders[0])
        self.emit(KeepPing(label="scout", team="raiders", **lasting), self.raiders[1])
        gone = self.add_anchor((1, 0, 400), key="gone")
        self.emit(KeepPing(label="fuse", delay=1.5), gone)
        for name in ("FadingNear", "FadingFar"):
            self.sleepers[name].visible = True
        self.step(0.25)

        gone.remove()
        self.sleepers["FadingNear"].visible = self.sleepers["FadingFar"].visible = False
        self.player.position, bell.radius = (0, 0, 1), 12
        self.watch.facing = (1, 0, 0.25)
        self.observer.position = (-8, 0, 700)
        self.send(KeepPing(label="letter"), self.cart, self.player)
        self.step(0.25)
        self._ask(bell)

        self.emit(KeepPing(label="knock", position=(0, 0, 0), radius=1.5))
        self.emit(self.Whisper(label="plot", position=(0, 0, 100), wall_mask=3))
        talk = {"position": (0, 0, 300), "layers": 2}
        for label, priority in (("first", 0), ("second", 0), ("urgent", 5), ("third", -1)):
            self.emit(KeepPing(label=label, category="talk", priority=priority, **talk))
        for label in ("verse", "chorus"):
            self.emit(KeepBell(label=label, category="song", **talk))
        self.emit(KeepPing(label="old news", category="talk", merges=True, **talk), self.player)
        self.step(0.25)

        contents = every_kind_of_value(self.player, self.porter_job)
        self.broadcast(KeepParcel(contents=contents))

    def _ask(self, bell):
        for ears, locality in self.preview(KeepPing(), self.player):
            self.note("preview", ears.name, locality.attenuation)
        for ears in (self.porter, self.cart, self.watch):
            self.note("explain", ears.name, self.explain(bell, ears).reason)
        self.note("attenuation", bell.attenuation_at((3, 0, 1), 1))
        self.note("why", "awake" in self.sleepers["SeenFar"].why())
        stats = self.get_stats()
        self.note("stats", stats.live_pings, stats.listeners, stats.awake, stats.backlog)

    def ending(self):
        self.story = []
        self.player.position = (0, 0, 1)
        self.observer.position = (-8, 0, 700)
        self.watch.facing = (1, 0, 0.25)
        news = KeepPing(label="news", category="talk", merges=True, position=(0, 0, 300), layers=2)
        self.emit(news, self.player)
        self.emit(KeepPing(label="more dice", position=(0, 0, 500), duration=1))
        for number in range(10):
            self.set_budget(1 if number == 0 else -1)
            self.step(0.25)
            self.note("awake", *(name for name, each in self.sleepers.items() if each.active))
            traces = self.foes.get_traces() + self.strangers.get_traces()
            self.note("traces", *(x for t in traces for x in (t.awareness, t.strength, t.age)))
        return self.story

    def demolition(self):
        with suppress(PingLimitError):
            while True:
                self.emit(KeepPing(position=(0, 0, -900), delay=9))
        self.clear()
        for thing in (self.cart, self.watch, self.observer, self.door, *self.rooms):
            thing.remove()
        self.sleepers["HiddenFar"].remove()
        self.step(0.25)
