"""Plays a scenario on `World`. README.md in this folder describes the format and the log."""

import numpy as np

from pings_py import (
    AiMode,
    BoxOccluder,
    Component,
    Condition,
    Falloff,
    Memory,
    Mind,
    Ping,
    Relation,
    Report,
    Response,
    Sense,
    Stage,
    World,
    responds_to,
)


class Noise(Ping):
    pass


class Footstep(Noise):
    pass


class Blast(Ping):
    pass


class Diarist(Component):
    def __init__(self, note):
        self.note = note

    def update(self, slot, dt):
        self.note("update", slot)

    def activation_changed(self, active):
        self.note("active", active)

    def ai_changed(self, active):
        self.note("ai", active)


TYPES = {kind.__name__: kind for kind in (Ping, Noise, Footstep, Blast, Report)}
REFERENCES = ("target", "parent", "source", "listener", "to", "room_a", "room_b")


def float32(number):
    return float(np.float32(number))


def play(scenario):
    return Runner(scenario).play()


class Runner:
    """An operation `x` is the method `do_x`."""

    def __init__(self, scenario):
        self.scenario = scenario
        self.walls = BoxOccluder()
        self.world = World(occluder=self.walls, **scenario.get("settings", {}))
        self.things = {}
        self.pings = {}
        self.names = {}
        self.owners = {}
        self.steps = 0
        self.log = []

    def play(self):
        self.perform(self.scenario["ops"])
        for name, ping in self.pings.items():
            for entry in ping.acknowledgements:
                who, times = self.names[entry.responder], [entry.first_time, entry.last_time]
                self.log.append(["answer", name, who, entry.response.name, *times, entry.count])
        self.log += [["live", self.names[ping]] for ping in self.world.get_live()]
        return self.log

    def perform(self, ops):
        for op in ops:
            arguments = {key: value for key, value in op.items() if key != "op"}
            found = {key: self.find(op[key]) for key in REFERENCES if key in op}
            if None not in found.values():
                getattr(self, "do_" + op["op"])(**arguments | found)

    def find(self, name):
        return self.things.get(name) or self.pings.get(name)

    def keep(self, name, thing, *owners):
        self.things[name], self.names[thing], self.owners[name] = thing, name, owners

    def do_anchor(self, name, position, parent=None, team=""):
        self.keep(name, self.world.add_anchor(position, parent, name=name, team=team), parent)

    def do_listener(self, name, position=None, radius=0, parent=None, **settings):
        radius = float("inf" if position is None else radius)
        ears = self.world.add_listener(position, radius, parent, name=name, **settings)
        self.keep(name, ears, parent)

    def do_respond(self, name, listener, handlers):
        if len(handlers) == 1:
            call, options = self.handler(listener, name, **handlers[0])
            responder = listener.on(TYPES[handlers[0]["type"]], call, **options)
        else:
            methods = {}
            for index, handler in enumerate(handlers):
                call, options = self.handler(listener, f"{name}/{index}", **handler)
                mark = responds_to(TYPES[handler["type"]], **options)
                methods[f"handle_{index}"] = staticmethod(mark(call))
            component = type(name, (), methods)()
            self.names[component] = name
            responder = listener.attach(component)
        self.keep(name, responder, listener)

    def handler(self, listener, label, answers=("NONE",), then=(), **options):
        del options["type"]
        if "relations" in options:
            options["relations"] = Relation(options["relations"])
        calls = 0

        def call(ping, locality):
            nonlocal calls
            turn, calls = calls, calls + 1
            forwarder = locality.forwarded_by and locality.forwarded_by.name
            who = [self.names[ping], listener.name, label]
            how = [locality.distance, locality.attenuation, forwarder]
            self.log.append(["heard", self.steps, *who, *how])
            if ping.through_portals:
                self.log.append(["from", self.steps, *map(float32, locality.origin)])
            if turn == 0:
                self.perform(then)
            return Response[answers[turn % len(answers)]]

        return call, options

    def do_forward(self, name, listener, to, types=None, shields=False):
        kinds = types and [TYPES[kind] for kind in types]
        self.keep(name, listener.forward_to(to, kinds, shields), listener, to)

    def do_move(self, target, position):
        target.position = position

    def do_resize(self, target, radius):
        target.radius = float(radius)

    def do_enable(self, target, enabled):
        target.enabled = enabled

    def do_reparent(self, target, parent=None):
        ancestor = parent
        while ancestor not in (None, target):
            ancestor = ancestor.parent
        if ancestor is None:
            target.parent = parent
            self.owners[target.name] = (parent,)

    def do_remove(self, target):
        target.remove()
        gone = [target]
        for thing in gone:
            self.things.pop(self.names[thing], None)
            gone += [each for name, each in self.things.items() if thing in self.owners[name]]

    def make_ping(self, name, fields):
        kind = TYPES[fields.pop("type")]
        fields = {key: float(value) if value == "inf" else value for key, value in fields.items()}
        ping = self.pings[name] = kind(falloff=Falloff[fields.pop("falloff", "LINEAR")], **fields)
        self.names[ping] = name
        ping.ended.connect(lambda: self.log.append(["ended", self.steps, name]))
        return ping

    def do_emit(self, name, source=None, **fields):
        self.world.emit(self.make_ping(name, fields), source)

    def do_broadcast(self, name, source=None, **fields):
        self.world.broadcast(self.make_ping(name, fields), source)

    def do_send(self, name, listener=None, source=None, **fields):
        consumed = self.world.send(self.make_ping(name, fields), listener, source)
        self.log.append(["sent", self.steps, name, consumed])

    def do_cancel(self, target):
        target.cancel()

    def do_cancel_from(self, source, **only):
        self.world.cancel_from(source, TYPES[only.get("type", "Ping")])

    def do_clear(self):
        self.world.clear()

    def do_budget(self, pulses, category=None):
        self.world.set_budget(pulses, category)

    def do_set(self, target, field, value):
        setattr(target, field, AiMode[value] if field == "ai_mode" else value)

    def do_room(self, name, position, size):
        self.keep(name, self.world.add_room(position, size))

    def do_portal(self, name, position, room_a, room_b=None, **settings):
        self.keep(name, self.world.add_portal(position, room_a, room_b, **settings))

    def do_wall(self, low, high, transmission):
        self.walls.add(low, high, transmission)

    def do_ray_budget(self, rays):
        self.world.set_ray_budget(rays)

    def do_activator(self, name, position, ai_mode="VISIBLE_OR_IN_RANGE"):
        self.keep(name, self.world.add_activator(position, AiMode[ai_mode], name=name))

    def do_observer(self, name, position, radius):
        self.keep(name, self.world.add_observer(position, radius, name=name))

    def do_component(self, name, parent, slots):
        diarist = Diarist(lambda what, value: self.log.append([what, self.steps, name, value]))
        for slot, (condition, needs_ai) in enumerate(slots):
            diarist.set_update(slot, Condition[condition], needs_ai)
        self.keep(name, parent.attach(diarist), parent)

    def do_memory(self, name, listener, **settings):
        def note(signal, trace):
            where = [*map(float32, trace.position), trace.strength, trace.awareness]
            self.log.append([signal, self.steps, name, self.names.get(trace.source), *where])

        memory = Memory([Noise], **settings)
        memory.noticed.connect(lambda trace: note("noticed", trace))
        memory.forgotten.connect(lambda trace: note("forgotten", trace))
        self.keep(name, listener.attach(memory), listener)

    def do_mind(self, name, parent, listeners, senses, stages, decay):
        def note(what, trace, *more):
            self.note_belief(what, name, trace, *more)

        def sense(type, relations=6, **numbers):  # noqa: A002
            return Sense(TYPES[type], relations=Relation(relations), **numbers)

        def stage(report_radius=0, **others):
            return Stage(report_radius=float(report_radius), **others)

        senses, stages = [sense(**each) for each in senses], [stage(**each) for each in stages]
        mind = Mind(senses, stages, decay=decay)
        mind.stage_changed.connect(lambda trace, before, after: note("stage", trace, before, after))
        mind.noticed.connect(lambda trace: note("noticed", trace))
        mind.forgotten.connect(lambda trace: note("forgotten", trace))
        for listener in listeners:
            self.things[listener].attach(mind)
        self.keep(name, mind, parent)

    def note_belief(self, what, mind, trace, *more):
        source = self.names.get(trace.source)
        self.log.append([what, self.steps, mind, source, trace.awareness, *more])

    def do_raise(self, target, source, amount):
        target.raise_awareness(source, amount)

    def do_lower(self, target, source, amount):
        target.lower_awareness(source, amount)

    def do_forget(self, target):
        target.clear()

    def do_report(self, target, radius):
        if target.strongest:
            target.report(target.strongest, float(radius))

    def do_recall(self, target):
        for trace in target.get_traces():
            more = [trace.stage, self.names.get(trace.told_by), trace.strength]
            more += [*trace.position, *trace.velocity]
            self.note_belief("believes", self.names[target], trace, *more)

    def do_explain(self, target, listener):
        explanation = self.world.explain(target, listener)
        who = [self.names[target], listener.name]
        self.log.append(["explained", self.steps, *who, explanation.reason, explanation.margin])

    def do_preview(self, target):
        for listener, locality in self.world.preview(target) if target.is_live else ():
            who = [self.names[target], listener.name]
            self.log.append(["foretold", self.steps, *who, locality.distance, locality.attenuation])

    def do_step(self, dt, times=1):
        for _ in range(times):
            self.steps += 1
            self.world.step(dt)
