"""In random games, explain, preview and the ray budget agree with what is delivered."""

import json
from collections import Counter

import pytest

from pings_py.api.ping import emission_of
from pings_py.core.state.history import Planned
from tests.scenarios.random_games import FEATURES, shorten
from tests.scenarios.random_senses import SENSES, random_senses
from tests.scenarios.runner import Runner, play

# A memory is a responder that the log doesn't show.
EVERYTHING = {*FEATURES, *SENSES, "chance"} - {"memory", "questions"}
THROTTLES = {"budgets", "delivery_limit"}


class Auditor(Runner):
    """Knows who has had the latest pulse of each ping, and checks that nobody has it twice."""

    def __init__(self, scenario):
        super().__init__(scenario)
        self.latest = {}
        self.listeners = []
        self.reasons = Counter()

    def do_listener(self, name, **settings):
        super().do_listener(name, **settings)
        self.listeners.append(self.things[name])

    def do_step(self, dt):
        history = self.world._host.engine.state.history
        history_seen, log_seen = len(history.events), len(self.log)
        super().do_step(dt)
        pulsed = set()
        for event in list(history.events)[history_seen:]:
            if isinstance(event, Planned):
                pulsed.update(event.pulses.id[~event.pulses.read("carried")].tolist())
        for name, ping in self.pings.items():
            if emission_of(ping).id in pulsed:
                self.latest[name] = set()
        heard = {tuple(entry[2:4]) for entry in self.log[log_seen:] if entry[0] == "heard"}
        for name, listener in heard:
            assert name in self.latest, f"{listener} got {name} before it pulsed"
            assert listener not in self.latest[name], f"{listener} got a pulse of {name} twice"
            self.latest[name].add(listener)

    def do_send(self, name, **fields):
        super().do_send(name, **fields)
        if not self.world._host.calls_running:
            self.latest = {
                sent: {entry[3] for entry in self.log if entry[0] == "heard" and entry[2] == sent}
                for sent in (entry[2] for entry in self.log if entry[0] == "sent")
            } | self.latest


class Inquisitor(Auditor):
    """Has every ping explained for every listener, at the end and now and then before it."""

    def do_step(self, dt):
        super().do_step(dt)
        if self.steps % 4 == 0:
            self.ask(list(self.pings)[-6:])

    def play(self):
        super().play()
        self.ask(self.pings)
        return self.reasons

    def ask(self, names):
        for name in names:
            for listener in self.listeners:
                explanation = self.world.explain(self.pings[name], listener)
                self.reasons[explanation.reason] += 1
                if explanation.reason == "budget":  # A newer pulse waits.
                    assert self.pings[name].is_live
                else:
                    got_it = listener.name in self.latest.get(name, ())
                    assert explanation.delivered == got_it, (name, listener, explanation)
                if explanation.margin:
                    assert (explanation.margin > 0) == explanation.delivered


def checked(kind, game):
    """Plays a game, and on a failure shows the shortest one that still fails."""

    def fails(shorter):
        try:
            kind(shorter).play()
        except AssertionError:
            return True
        return False

    try:
        return kind(game).play()
    except AssertionError as error:
        error.add_note(json.dumps(shorten(game, fails)))
        raise


def test_explain_agrees_with_the_deliveries_for_every_ping_and_listener():
    reasons = Counter()
    for seed in (*range(20), 24):
        features = EVERYTHING - (THROTTLES if seed % 4 else set())
        reasons += checked(Inquisitor, random_senses(seed, features, steps=12))
    assert set(reasons) == {
        *("delivered", "absent", "pending", "budget", "ray_budget", "merged", "sent_elsewhere"),
        *("cancelled", "claimed", "consumed", "acknowledged", "disabled", "category", "type"),
        *("shielded", "layers", "range", "rooms", "cone", "wall"),
        *("ancestor", "own", "team", "threshold", "chance"),
    }


class Drainer(Auditor):
    def play(self):
        super().play()
        self.world.set_ray_budget(-1)
        for category in (None, "default", "combat", "quest"):
            self.world.set_budget(-1, category)
        for ping in self.world.get_live():
            if ping.duration > 1:
                ping.cancel()
        for _ in range(60):
            if self.world.get_live():
                self.do_step(1)
        assert self.world.get_live() == []
        assert self.world.get_stats().waiting_rays == 0


@pytest.mark.parametrize("seed", range(30))
def test_under_every_budget_nobody_gets_a_pulse_twice_and_every_ping_ends(seed):
    features = {"walls", "forwards", "schedules", "changes", *THROTTLES}
    checked(Drainer, random_senses(seed, features))


@pytest.mark.parametrize("seed", range(8))
def test_questions_change_nothing(seed):
    game = random_senses(seed, {*EVERYTHING, "memory", "questions"} - THROTTLES)
    quiet = game | {"ops": [op for op in game["ops"] if op["op"] not in ("explain", "preview")]}
    logs = [
        [entry for entry in play(each) if entry[0] not in ("explained", "foretold")]
        for each in (game, quiet)
    ]
    assert len(quiet["ops"]) < len(game["ops"])
    assert logs[0] == logs[1]


class Prophet(Runner):
    """Previews each new ping just before the step of its first pulse."""

    def __init__(self, scenario):
        super().__init__(scenario)
        self.asked = set()
        self.foretold = 0

    def do_step(self, dt):
        self.world.set_ray_budget(-1)
        new = {name: ping for name, ping in self.pings.items() if name not in self.asked}
        self.asked.update(new)
        previews = {
            name: self.world.preview(ping)
            for name, ping in new.items()
            if ping.is_live and not ping.delay
        }
        super().do_step(dt)
        for name, pairs in previews.items():
            heard = {
                entry[3]: entry[5:]
                for entry in self.log
                if entry[:3] == ["heard", self.steps, name]
            }
            assert list(heard.items()) == [
                (ears.name, [how.distance, how.attenuation, self.names.get(how.forwarded_by)])
                for ears, how in pairs
            ]
            self.foretold += len(pairs)

    def play(self):
        super().play()
        return self.foretold


def test_a_preview_is_what_the_next_step_delivers():
    # What responders do in the middle of a step can't be foretold.
    features = EVERYTHING - THROTTLES - {"answers", "mid_step", "merging"}
    assert sum(checked(Prophet, random_senses(seed, features)) for seed in range(20)) > 300
