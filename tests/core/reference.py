"""The rules as plain loops, sharing no code with the engine. It plays scenarios, without chance."""

import math
import struct
from itertools import pairwise
from types import SimpleNamespace

TICKS = 705_600_000
LINEAGE = {
    "Ping": {"Ping"},
    "Noise": {"Noise", "Ping"},
    "Footstep": {"Footstep", "Noise", "Ping"},
    "Blast": {"Blast", "Ping"},
}
CURVES = {
    "LINEAR": lambda x: 1 - x,
    "SMOOTH": lambda x: 1 - x * x * (3 - 2 * x),
    "INVERSE_SQUARE": lambda x: (1 - x * x) / (1 + 25 * x * x),
    "CONSTANT": lambda x: 1.0,
}
FIRMNESS = ["SOFT_ACKNOWLEDGE", "ACKNOWLEDGE", "CONSUME", "CLAIM"]


class Thing(SimpleNamespace):
    __eq__, __ne__, __hash__ = object.__eq__, object.__ne__, object.__hash__


def single(number):
    return struct.unpack("f", struct.pack("f", float(number)))[0]


def ticks(seconds):
    return math.inf if seconds == "inf" else round(seconds * TICKS)


def squared_distance(start, end):
    x, y, z = (single(b) - single(a) for a, b in zip(start, end, strict=True))
    return x * x + y * y + z * z


def attenuation(distance, reach, falloff="LINEAR"):
    return CURVES[falloff](distance / reach) if 0 < reach < math.inf else 1.0


def is_within(thing, root):
    while thing is not None and thing is not root:
        thing = thing.parent
    return thing is not None


def play(scenario):
    model = Model(scenario.get("settings", {}).get("max_deliveries", 1_000_000))
    model.perform(scenario["ops"])
    for ping in model.pings:
        model.log += [["answer", ping.name, who.name, *rest] for who, rest in ping.answers.items()]
    return model.log + [["live", ping.name] for ping in model.live()]


class Stage:
    """What a scenario's operations do, apart from delivering."""

    def __init__(self, max_deliveries):
        self.max_deliveries = max_deliveries
        self.things = {}
        self.listeners, self.responders, self.forwards, self.pings = [], [], [], []
        self.budgets = {}
        self.turns, self.last_turns = 0, {}
        self.now = self.steps = 0
        self.log = []

    def perform(self, ops):
        for op in ops:
            keys = [key for key in ("target", "parent", "source", "listener", "to") if key in op]
            found = {key: self.things.get(op[key]) for key in keys}
            if all(thing and thing.exists for thing in found.values()):
                arguments = op | found
                getattr(self, "do_" + arguments.pop("op"))(**arguments)

    def add(self, name, parent=None, **fields):
        self.things[name] = Thing(name=name, parent=parent, exists=True, **fields)
        return self.things[name]

    def live(self):
        return [ping for ping in self.pings if ping.is_live]

    def end(self, ping):
        if ping.is_live:
            ping.is_live = False
            self.log.append(["ended", self.steps, ping.name])

    def do_anchor(self, name, position, parent=None):
        self.add(name, parent, position=position)

    def do_listener(self, name, position=None, radius=0, parent=None, categories=()):
        radius = math.inf if position is None else single(radius)
        fields = {"position": position, "radius": radius, "categories": categories}
        self.listeners.append(self.add(name, parent, enabled=True, **fields))

    def do_respond(self, name, listener, handlers):
        responder = self.add(name, listener, handlers=[])
        for index, given in enumerate(handlers):
            label = f"{name}/{index}" if len(handlers) > 1 else name
            blank = {"answers": ["NONE"], "then": [], "min_attenuation": 0, "calls": 0}
            blank |= {"ancestors_only": False, "ignore_own": False}
            responder.handlers.append(Thing(label=label, responder=responder, **blank | given))
        self.responders.append(responder)

    def do_forward(self, name, listener, to, types=("Ping",), shields=False):
        self.forwards.append(self.add(name, listener, to=to, types=set(types), shields=shields))

    def do_move(self, target, position):
        target.position = position

    def do_resize(self, target, radius):
        target.radius = single(radius)

    def do_enable(self, target, enabled):
        target.enabled = enabled

    def do_reparent(self, target, parent=None):
        if not is_within(parent, target):
            target.parent = parent

    def do_remove(self, target):
        for thing in self.things.values():
            if is_within(thing, target):
                thing.exists = False

    def do_emit(self, name, source=None, placed=True, **given):
        fields = {"radius": 1, "falloff": "LINEAR", "delay": 0, "duration": 0, "interval": 0}
        fields |= {"follows_source": False, "category": "default", "priority": 0, "merges": False}
        fields |= {"position": (source and source.position) or (0, 0, 0)} | given
        for span in ("delay", "duration", "interval"):
            fields[span] = ticks(fields[span])
        ping = self.add(name, source=source, placed=placed, is_live=True, **fields)
        ping.start, ping.pulses, ping.waits, ping.place = None, 0, False, len(self.pings)
        ping.held, ping.done, ping.closed, ping.answers = False, set(), set(), {}
        self.pings.append(ping)
        return ping

    def do_broadcast(self, **fields):
        self.do_emit(placed=False, **fields)

    def do_cancel(self, target):
        self.end(target)

    def do_cancel_from(self, source, **only):
        for ping in self.live():
            if ping.source is source and only.get("type", "Ping") in LINEAGE[ping.type]:
                self.end(ping)

    def do_clear(self):
        for ping in self.live():
            self.end(ping)

    def do_budget(self, pulses, category=None):
        self.budgets[category] = math.inf if pulses == -1 else pulses


class Model(Stage):
    def do_step(self, dt, times=1):
        for _ in range(times):
            self.steps += 1
            self.now += ticks(dt)
            over = self.schedule()
            pulses = self.plan_step()
            for ping in over:
                self.end(ping)
            for ping, rows, last in pulses:
                self.run(ping, rows)
                if last:
                    self.end(ping)

    def do_send(self, listener=None, **fields):
        ping = self.do_emit(placed=False, **fields)
        if listener:
            heads = [listener] if self.admits(listener, ping) else []
        else:
            heads = [each for each in self.who_hears(ping) if each.radius == math.inf]
        consumed = self.run(ping, self.plan(ping, heads))
        self.end(ping)
        self.log.append(["sent", self.steps, ping.name, consumed])

    def schedule(self):
        """Mark the pings whose pulse is due as waiting. Returns those that end with no pulse."""
        over, newcomers = [], []
        for ping in self.live():
            source = ping.source
            if ping.follows_source and source and source.exists and source.position:
                ping.position = source.position
            if ping.start is None:
                ping.start = ping.due = self.now + ping.delay
            if ping.duration == math.inf and source and not source.exists:
                ping.duration = 0
            if ping.waits:
                continue
            if ping.pulses and ping.interval == 0:
                ping.due = self.now
            if ping.pulses and ping.due - ping.start >= ping.duration:
                over.append(ping)
            elif ping.due <= self.now:
                newcomers.append(ping)
        for ping in sorted(newcomers, key=lambda ping: ping.due):
            for older in self.live():
                if older.waits and self.merge(older, ping):
                    older.waits, ping.due, ping.place = False, older.due, older.place
                    over.append(older)
            ping.waits = True
        return [ping for ping in self.pings if ping in over]

    def merge(self, older, newer):
        alike = older.type == newer.type and older.source is newer.source
        return alike and older.merges and newer.merges and not older.pulses and not newer.pulses

    def choose(self, contended):
        waiting = [ping for ping in self.live() if ping.waits]
        waiting.sort(key=lambda ping: (-ping.priority, ping.due, ping.place))
        if not contended:
            return waiting
        for ping in waiting:
            # A new category lines up just ahead of the one served last.
            self.last_turns.setdefault(ping.category, self.turns - 0.5)
        chosen = []
        while len(chosen) < self.budgets.get(None, math.inf):
            taken = [ping.category for ping in chosen]
            fronts = {}
            for ping in waiting:
                room = taken.count(ping.category) < self.budgets.get(ping.category, math.inf)
                if room and ping not in chosen:
                    fronts.setdefault(ping.category, ping)
            if not fronts:
                break
            category = min(sorted(fronts), key=self.last_turns.get)
            chosen.append(fronts[category])
            self.turns += 1
            self.last_turns[category] = self.turns
        return [ping for ping in waiting if ping in chosen]

    def plan_step(self):
        # Turns are only counted while there is something to take turns for.
        backlog = any(ping.held and ping.waits for ping in self.live())
        contended = backlog or any(budget < math.inf for budget in self.budgets.values())
        pulses, planned = [], 0
        for ping in self.choose(contended):
            rows = self.plan(ping, self.who_hears(ping))
            if planned and planned + len(rows) > self.max_deliveries:
                break
            planned += len(rows)
            ping.waits, ping.pulses, ping.due = False, ping.pulses + 1, self.now
            if ping.interval:
                ping.due = ping.start
                while ping.due <= self.now:
                    ping.due += ping.interval
            pulses.append((ping, rows, ping.due - ping.start >= ping.duration))
        for ping in self.live():
            ping.held = ping.waits
        return pulses

    def admits(self, listener, ping):
        wanted = not listener.categories or ping.category in listener.categories
        return listener.exists and listener.enabled and wanted

    def forwards_of(self, ping):
        return [each for each in self.forwards if each.exists and each.types & LINEAGE[ping.type]]

    def measure(self, ping, listener):
        """The squared distance and the reach."""
        if not ping.placed:
            return 0.0, math.inf
        squared = squared_distance(ping.position, listener.position or ping.position)
        return squared, single(ping.radius) + listener.radius

    def who_hears(self, ping):
        shields = [each for each in self.forwards_of(ping) if each.shields and each.parent.enabled]
        nearness = {}
        for listener in self.listeners:
            if self.admits(listener, ping) and all(each.to is not listener for each in shields):
                squared, reach = self.measure(ping, listener)
                if math.sqrt(squared) <= reach:
                    nearness[listener] = math.inf if listener.radius == math.inf else squared
        return sorted(nearness, key=nearness.get)

    def plan(self, ping, heads):
        """A row for each call of a handler, with the path of listeners that leads to it."""
        taken, rows = set(heads), []

        def walk(path, distance, strength):
            listener = path[-1]
            for responder in self.responders:
                if responder.exists and responder.parent is listener:
                    rows.extend(
                        (handler, path, distance, strength, listener.radius == math.inf)
                        for handler in responder.handlers
                        if self.wants(handler, listener, ping, strength)
                    )
            for each in self.forwards_of(ping):
                if each.parent is listener and each.to not in taken and self.admits(each.to, ping):
                    taken.add(each.to)
                    walk([*path, each.to], distance, strength)

        for head in heads:
            if head not in ping.closed:
                squared, reach = self.measure(ping, head)
                distance = math.sqrt(squared)
                walk([head], distance, attenuation(distance, reach, ping.falloff))
        return rows

    def wants(self, handler, listener, ping, strength):
        source = ping.source if ping.source and ping.source.exists else None
        return (
            handler.type in LINEAGE[ping.type]
            and handler.responder not in ping.done
            and strength >= handler.min_attenuation
            and (not handler.ancestors_only or is_within(listener, source))
            and not (handler.ignore_own and is_within(source, listener.parent or listener))
        )

    def run(self, ping, rows):
        """Call the handlers that still count. Returns whether one consumed or claimed the ping."""
        claimed = False
        crossed, answered = {}, set()
        closed_before = len(ping.closed)
        for handler, path, distance, strength, is_global in rows:
            responder, listener = handler.responder, path[-1]
            if not (ping.is_live and responder.exists and listener.enabled):
                continue
            if path[0] in ping.closed or (claimed and not is_global):
                continue
            for forwarder, target in pairwise(path):
                crossed.setdefault(target, forwarder.exists and forwarder.enabled)
            if not all(crossed[target] for target in path[1:]):
                continue
            forwarder = path[-2].name if len(path) > 1 else None
            who = [ping.name, listener.name, handler.label]
            self.log.append(["heard", self.steps, *who, distance, strength, forwarder])
            answer = handler.answers[handler.calls % len(handler.answers)]
            handler.calls += 1
            if handler.calls == 1:
                self.perform(handler.then)
            if answer != "NONE":
                self.note(ping, responder, answer, is_new=responder not in answered)
                answered.add(responder)
            if answer == "CONSUME":
                ping.closed.add(path[0])
            claimed |= answer == "CLAIM"
        if claimed:
            self.end(ping)
        return claimed or len(ping.closed) > closed_before

    def note(self, ping, responder, answer, is_new):
        time = self.now / TICKS
        earlier, first, _, count = ping.answers.get(responder, [answer, time, time, 0])
        firmest = max(earlier, answer, key=FIRMNESS.index)
        ping.answers[responder] = [firmest, first, time, count + is_new]
        if answer != "SOFT_ACKNOWLEDGE":
            ping.done.add(responder)
