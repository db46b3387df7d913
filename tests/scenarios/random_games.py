"""Seeded random scenarios, crowded enough that most pulses are heard and most rules collide."""

import random

FEATURES = (
    "answers",
    "budgets",
    "categories",
    "changes",
    "delivery_limit",
    "filters",
    "forwards",
    "merging",
    "mid_step",
    "schedules",
    "send",
)
_CATEGORIES = ["default", "combat", "quest"]
_TYPES = ["Ping", "Noise", "Footstep", "Blast"]
_ANSWERS = ["NONE"] * 4 + ["SOFT_ACKNOWLEDGE", "ACKNOWLEDGE", "CONSUME"] * 2 + ["CLAIM"]


def random_game(seed, features, steps=20):
    """`features` are some of FEATURES, and "chance", which the reference model leaves out."""
    return Writer(seed, features).game(steps)


class Writer:
    def __init__(self, seed, features):
        self.seed, self.features = seed, features
        self.random = random.Random(seed)
        self.pick = self.random.choice
        self.serial = 0
        self.anchors, self.spheres, self.listeners, self.parts, self.pings = [], [], [], [], []
        self.depth = 0

    def opening(self):
        ops = [self.anchor() for _ in range(3)]
        ops += [self.listener() for _ in range(6)]
        ops += [self.respond() for _ in range(10)]
        return ops + [self.forward() for _ in range(7) if "forwards" in self.features]

    def game(self, steps):
        ops = self.opening()
        for _ in range(steps):
            ops += [self.any_op() for _ in range(self.random.randrange(8))]
            ops.append({"op": "step", "dt": self.pick([0, 1 / 60, 0.1, 0.1, 0.1, 0.25, 0.7])})
        settings = {"seed": self.seed}
        if "delivery_limit" in self.features:
            settings["max_deliveries"] = self.pick([3, 10, 25])
        return {"name": f"random {self.seed}", "settings": settings, "ops": ops}

    def any_op(self):
        menu = [self.emit] * (3 if self.depth else 9) + [self.move, self.move, self.cancel]
        extras = {
            "changes": [self.listener, self.respond, self.respond, self.remove, self.change] * 2,
            "budgets": [self.budget],
            "forwards": [self.forward],
            "send": [self.send] * 2,
        }
        for feature, makers in extras.items():
            menu += makers * (feature in self.features)
        if self.depth:
            menu += [self.cancel, self.remove, self.enable] * 3
        return self.pick(menu)()

    def name(self, prefix, *lists):
        self.serial += 1
        for names in lists:
            names.append(f"{prefix}{self.serial}")
        return f"{prefix}{self.serial}"

    def maybe(self, odds, feature=None, **fields):
        allowed = feature is None or feature in self.features
        return fields if allowed and self.random.random() < odds else {}

    def place(self):
        # Whole numbers make ties and exact boundaries; tenths need rounding to float32.
        if self.random.random() < 0.7:
            return [self.random.randint(-3, 3), 0, self.pick([0, 0, 0, 4])]
        return [self.random.randint(-30, 30) / 10 for _ in range(3)]

    def body(self):
        return self.pick(self.anchors[-4:] * 2 + self.spheres[-4:])

    def anchor(self):
        parent = self.maybe(0.4, parent=self.body()) if self.anchors else {}
        name = self.name("a", self.anchors)
        return {"op": "anchor", "name": name, "position": self.place(), **parent}

    def listener(self):
        op = {"op": "listener"}
        op |= self.maybe(0.25, "categories", categories=self.random.sample(_CATEGORIES, 2))
        if self.spheres and self.random.random() < 0.12:
            return op | {"name": self.name("g", self.listeners)}
        op |= self.maybe(0.6, parent=self.body())
        op |= {"position": self.place(), "radius": self.pick([0, 0, 0.3, 1, 1, 2, 2, "inf"])}
        return op | {"name": self.name("l", self.listeners, self.spheres)}

    def respond(self):
        listener = self.pick(self.listeners[-8:])
        handlers = [self.handler() for _ in range(self.pick([1, 1, 1, 2, 3]))]
        name = self.name("r", self.parts)
        return {"op": "respond", "name": name, "listener": listener, "handlers": handlers}

    def handler(self):
        handler = {"type": self.pick(["Ping", "Ping", "Noise", *_TYPES])}
        handler |= self.maybe(0.6, "answers", answers=self.random.choices(_ANSWERS, k=3))
        handler |= self.maybe(0.15, "filters", ancestors_only=True)
        handler |= self.maybe(0.2, "filters", ignore_own=True)
        handler |= self.maybe(0.2, "filters", min_attenuation=self.pick([0.25, 0.5, 1]))
        handler |= self.maybe(0.3, "chance", by_chance=True, sensitivity=self.pick([0.5, 1, 2]))
        if "mid_step" in self.features and self.depth < 2 and self.random.random() < 0.35:
            self.depth += 1
            handler["then"] = [self.any_op() for _ in range(self.pick([1, 2, 3]))]
            self.depth -= 1
        return handler

    def forward(self):
        listener, to = self.random.sample(self.listeners[-8:], 2)
        op = {"op": "forward", "name": self.name("f", self.parts), "listener": listener, "to": to}
        op |= self.maybe(0.3, types=self.random.sample(_TYPES[1:], self.pick([1, 2])))
        return op | self.maybe(0.3, shields=True)

    def ping(self):
        op = {"name": self.name("p", self.pings), "type": self.pick(_TYPES)}
        op |= self.maybe(0.7, source=self.body())
        return op | self.maybe(0.7, "categories", category=self.pick(_CATEGORIES))

    def emit(self):
        op = {"op": self.pick(["emit"] * 6 + ["broadcast"]), **self.ping()}
        op |= self.maybe(0.15 if "source" in op else 0.9, position=self.place())
        op |= {"radius": self.pick([0, 1, 2, 3, 3, 4, 5, 6.7, "inf"])}
        op |= self.maybe(0.4, falloff=self.pick(["SMOOTH", "INVERSE_SQUARE", "CONSTANT"]))
        op |= self.maybe(0.3, priority=self.pick([-1, 1, 2]))
        op |= self.maybe(0.3, "schedules", delay=self.pick([0.05, 0.1, 0.3]))
        op |= self.maybe(0.6, "schedules", duration=self.pick([0.1, 0.3, 0.5, 0.9, "inf"]))
        op |= self.maybe(0.5, "schedules", interval=self.pick([0.1, 0.15, 0.3, "inf"]))
        op |= self.maybe(0.4, "schedules", follows_source=True)
        return op | self.maybe(0.5, "merging", merges=True, type="Footstep", source=self.anchors[0])

    def send(self):
        return {"op": "send", **self.ping(), **self.maybe(0.7, listener=self.pick(self.listeners))}

    def cancel(self):
        roll = self.random.random()
        if roll < 0.08:
            return {"op": "clear"}
        if roll < 0.5 or not self.pings:
            only = self.maybe(0.4, type=self.pick(_TYPES))
            return {"op": "cancel_from", "source": self.body(), **only}
        return {"op": "cancel", "target": self.pick(self.pings[-6:])}

    def move(self):
        target = self.pick([self.body(), self.body(), *self.pings[-1:]])
        return {"op": "move", "target": target, "position": self.place()}

    def remove(self):
        target = self.pick([*self.parts[-6:], *self.listeners[-5:], self.pick(self.anchors)])
        return {"op": "remove", "target": target}

    def enable(self):
        enabled = self.random.random() < 0.5
        return {"op": "enable", "target": self.pick(self.listeners[-8:]), "enabled": enabled}

    def change(self):
        resized = self.pick(self.spheres[-3:] + self.pings[-2:])
        return self.pick(
            [
                self.enable,
                self.anchor,
                lambda: {"op": "resize", "target": resized, "radius": self.pick([0, 3, "inf"])},
                lambda: {"op": "reparent", "target": self.body(), "parent": self.body()},
            ]
        )()

    def budget(self):
        op = {"op": "budget", "pulses": self.pick([0, 1, 1, 2, 2, 3, -1])}
        return op | self.maybe(0.4, category=self.pick(_CATEGORIES))


def shorten(scenario, fails):
    """The scenario without every operation that it doesn't need in order to fail."""
    ops = scenario["ops"]
    for index in reversed(range(len(ops))):
        fewer = ops[:index] + ops[index + 1 :]
        if fails(scenario | {"ops": fewer}):
            ops = fewer
    return scenario | {"ops": ops}
