"""Random scenarios with activation and the senses, which the reference model leaves out."""

from pings_py import AiMode, Condition
from tests.scenarios.random_games import Writer

SENSES = ("activation", "memory", "questions", "rooms", "sight", "teams", "visibility", "walls")
_TEAMS = ["", "red", "blue"]


def random_senses(seed, features, steps=20):
    """`features` are some of SENSES, and any of `random_game`. Visibility needs activation."""
    game = _SensesWriter(seed, features).game(steps)
    game["settings"] |= {"visibility_timeout": 0.5, "region_interval": 0.25}
    return game | {"name": f"senses {seed}"}


class _SensesWriter(Writer):
    def __init__(self, seed, features):
        super().__init__(seed, features)
        self.rooms, self.portals, self.activators, self.observers = [], [], [], []

    def offered(self, **makers):
        return [each for feature in makers if feature in self.features for each in makers[feature]]

    def opening(self):
        first = self.offered(
            activation=[self.activator] * 3 + [self.observer] * 2 + [self.component] * 4,
            rooms=[self.room] * 3 + [self.portal] * 4,
            walls=[self.wall] * 3 + [self.ray_budget],
        )
        ops = [make() for make in first] + super().opening()
        return ops + [make() for make in self.offered(memory=[self.memory] * 3)]

    def any_op(self):
        menu = self.offered(
            activation=[self.roam] * 4 + [self.change_ai],
            questions=[self.explain, self.explain, self.preview],
            rooms=[self.swing],
            sight=[self.turn],
            teams=[self.defect],
            visibility=[self.show],
            walls=[self.ray_budget],
        )
        return self.pick(menu + [super().any_op] * 20)()

    def body(self):
        return self.pick([super().body()] * 4 + self.activators)

    def direction(self):
        return self.pick([[1, 0, 0], [-1, 0, 0], [0, 0, 1], [0, 0, -1]])

    def listener(self):
        op = super().listener()
        op |= self.maybe(0.6, "teams", team=self.pick(_TEAMS))
        op |= self.maybe(0.3, "teams", mask=self.pick([1, 2, 3]))
        if "position" in op:
            cone = {"cone_angle": self.pick([90, 180, 200]), "facing": self.direction()}
            op |= self.maybe(0.4, "sight", **cone)
            op |= self.maybe(0.2, "sight", max_range=self.pick([2, 4]))
        return op

    def handler(self):
        handler = super().handler()
        handler |= self.maybe(0.25, "teams", relations=self.random.randint(1, 6))
        return handler | self.maybe(0.2, "activation", wakes_for=self.pick([0.1, 0.5]))

    def emit(self):
        op = super().emit()
        op |= self.maybe(0.3, "teams", team=self.pick(_TEAMS))
        op |= self.maybe(0.3, "teams", layers=self.pick([2, 3]))
        op |= self.maybe(0.6, "walls", occluded=True)
        return op | self.maybe(0.5, "rooms", through_portals=True)

    def room(self):
        size = [self.pick([2.5, 4.5]), 8, self.pick([2.5, 6.5])]
        place = [self.random.randint(-3, 3), 0, 0]
        return {"op": "room", "name": self.name("o", self.rooms), "position": place, "size": size}

    def portal(self):
        room_a, room_b = self.random.sample(self.rooms, 2)
        op = {"op": "portal", "name": self.name("d", self.portals), "position": self.place()}
        op |= {"room_a": room_a, **self.maybe(0.4, room_b=room_b)}
        return op | {"open_loss": self.pick([0, 0.25]), "shut_loss": self.pick([0.75, 1])}

    def wall(self):
        x = self.random.randint(-3, 2)
        box = {"low": [x + 0.42, -5, -1.55], "high": [x + 0.48, 5, self.pick([1.55, 5])]}
        return {"op": "wall", **box, "transmission": self.pick([0, 0.5, 0.5])}

    def ray_budget(self):
        return {"op": "ray_budget", "rays": self.pick([0, 1, 2, 3, 5, -1])}

    def activator(self):
        name = self.name("v", self.activators)
        return {"op": "activator", "name": name, "position": self.place()}

    def observer(self):
        name = self.name("w", self.observers)
        return {"op": "observer", "name": name, "position": self.place(), "radius": 3}

    def component(self):
        conditions = self.random.choices(list(Condition), k=self.random.randint(1, 4))
        slots = [[condition.name, self.random.random() < 0.7] for condition in conditions]
        name = self.name("c", self.parts)
        return {
            "op": "component",
            "name": name,
            "parent": self.pick(self.activators),
            "slots": slots,
        }

    def memory(self):
        op = {"op": "memory", "name": self.name("m"), "listener": self.pick(self.listeners)}
        op |= {"span": self.pick([0.25, 1]), "threshold": self.pick([0, 0.5])}
        return op | {"gain": self.pick([0.5, 1]), "decay": self.pick([0, 0.5])}

    def set(self, targets, field, value):
        return {"op": "set", "target": self.pick(targets), "field": field, "value": value}

    def show(self):
        return self.set(self.activators, "visible", self.random.random() < 0.4)

    def change_ai(self):
        return self.set(self.activators, "ai_mode", self.pick(list(AiMode)).name)

    def swing(self):
        return self.set(self.portals, "openness", self.pick([0, 0.5, 1]))

    def turn(self):
        return self.set(self.spheres[-6:], "facing", self.direction())

    def defect(self):
        return self.set(self.listeners[-8:], "team", self.pick(_TEAMS))

    def roam(self):
        target, x = self.pick(self.activators + self.observers), self.random.randint(-12, 12)
        return {"op": "move", "target": target, "position": [x, 0, 0]}

    def explain(self):
        ping, listener = self.pick(self.pings[-6:] or ["none"]), self.pick(self.listeners[-8:])
        return {"op": "explain", "target": ping, "listener": listener}

    def preview(self):
        return {"op": "preview", "target": self.pick(self.pings[-4:] or ["none"])}
