"""Seeded games of guards who hear, tell each other, sleep, and are meddled with by a script."""

from random import Random

_TEAMS = ("red", "red", "blue", "")


def random_minds(seed, steps):
    random = Random(seed)
    guards, thieves = [f"g{n}" for n in range(5)], [f"t{n}" for n in range(4)]
    ops = [{"op": "observer", "name": "camera", "position": _place(random), "radius": 6}]
    for name in thieves:
        team = random.choice(_TEAMS)
        ops.append({"op": "anchor", "name": name, "position": _place(random), "team": team})
    for name in guards:
        ops += _guard(random, name)
    for step in range(steps):
        for number in range(random.choice((0, 0, 1, 2))):
            ops.append(_event(random, f"p{step}_{number}", guards, thieves))
        ops.append({"op": "step", "dt": random.choice((0, 0.0625, 0.25, 0.25, 1.5))})
        ops.append({"op": "recall", "target": random.choice(guards) + "mind"})
    ops.append({"op": "step", "dt": 5, "times": 8})  # Until every rumour has died out.
    return {"name": f"minds {seed}", "ops": ops}


def _place(random):
    return [random.randint(-16, 16) / 2, 0, random.randint(-16, 16) / 2]


def _guard(random, name):
    position, ears = _place(random), [f"{name}ear{n}" for n in range(random.randint(1, 2))]
    body = {"op": "anchor", "name": name, "position": position, "team": random.choice(_TEAMS)}
    if random.random() < 0.25:
        body = {"op": "activator", "name": name, "position": position}
    senses = [
        {"type": "Noise", "gain": random.choice((0.25, 0.5)), "cap": random.choice((0.625, 1))},
        {"type": "Footstep", "rate": random.choice((0.5, 2))},
        {"type": "Blast", "gain": 1, "wakes_for": 2, "relations": 7},
        {"type": "Report", "gain": random.choice((0.5, 1))},
    ]
    stages = [
        {"name": "wary", "at": 0.25, "hold": random.choice((0, 1))},
        {"name": "searching", "at": 0.5, "hold": 0.5},
        {"name": "alerted", "at": 0.875, "hold": 1, "report_radius": random.choice((0, 9, "inf"))},
    ]
    listeners = [
        {"op": "listener", "name": ear, "position": _place(random), "parent": name} for ear in ears
    ]
    mind = {"op": "mind", "name": name + "mind", "parent": name, "listeners": ears}
    return [body, *listeners, mind | {"senses": senses, "stages": stages, "decay": 0.25}]


def _event(random, name, guards, thieves):
    source, mind = random.choice(thieves), random.choice(guards) + "mind"
    ping = {"name": name, "type": random.choice(("Noise", "Blast")), "radius": 14}
    lasting = {"type": "Footstep", "duration": 2, "interval": 0.25, "follows_source": True}
    amount = random.choice((0.125, 0.5, 1))
    weighted = [
        (6, {"op": "emit", **ping, "source": random.choice([source, *guards])}),
        (3, {"op": "emit", **ping, "position": _place(random)}),
        (5, {"op": "emit", **ping, **lasting, "source": source}),
        (1, {"op": "send", **ping, "source": source, "listener": random.choice(guards) + "ear0"}),
        (
            6,
            {"op": "move", "target": random.choice([source, "camera"]), "position": _place(random)},
        ),
        (2, {"op": "raise", "target": mind, "source": source, "amount": amount}),
        (2, {"op": "lower", "target": mind, "source": source, "amount": amount}),
        (2, {"op": "report", "target": mind, "radius": random.choice((9, "inf"))}),
        (1, {"op": "forget", "target": mind}),
        (0.5, {"op": "remove", "target": random.choice([source, *guards])}),
    ]
    return random.choices([op for _, op in weighted], [weight for weight, _ in weighted])[0]
