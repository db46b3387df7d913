"""Components: attaching, spawning by name, and what they can do."""

import pytest

from pings_py import Component, Condition, Response, responds_to
from tests.core.support import Blast, Brain, Noise, at, refused


class Watchman(Brain):
    def ready(self):
        self.set_update(0, Condition.ALWAYS)

    @responds_to(Blast)
    def hear(self, ping, locality):
        self.calls.append("heard")
        self.emit(Noise())
        self.signal("alarmed", locality.distance)
        return Response.ACKNOWLEDGE


def test_a_component_with_no_activator_is_always_awake(yard):
    brain = Brain(Condition.VISIBLE_AND_IN_RANGE)
    yard.add_anchor().attach(brain)
    yard.run(2)
    assert brain.calls == ["awake", "AI on", 0, 0]


def test_a_component_responds_emits_and_signals(yard):
    body, watchman, signals = yard.add_anchor(at(3)), Watchman(), []
    yard.add_listener(parent=body).attach(watchman)
    watchman.signalled.connect(lambda name, arguments: signals.append((name, arguments)))
    yard.guard("friend", 7, kind=Noise)
    blast = yard.emit(Blast(duration=1))
    assert yard.run(2) == ["friend"]
    assert (yard.pings[0].source, yard.localities[0].distance) == (body, 4)
    assert signals == [("alarmed", (3,))]
    assert [entry.responder for entry in blast.acknowledgements] == [watchman]


def test_a_sleeping_guard_still_hears_but_is_not_updated(yard):
    watchman = Watchman()
    yard.add_listener(parent=yard.add_activator()).attach(watchman)
    yard.emit(Blast())
    yard.run(2)
    assert watchman.calls == ["heard"]


def test_a_component_moves_its_whole_object(yard):
    body, brain = yard.add_activator(at(1)), Brain()
    ears = yard.add_listener((1, 2, 0), parent=body)
    ears.attach(brain)
    brain.position = at(5)
    assert (brain.body, body.position, ears.position) == (body, at(5), (5, 2, 0))


def test_components_are_spawned_by_name(yard):
    yard.register_component("watchman", Watchman)
    yard.register_component("brain", Brain)
    yard.register_component("brain", Brain)
    ears = yard.add_listener()
    watchman = yard.spawn_component("watchman", ears)
    yard.emit(Blast())
    yard.step(0.1)
    assert watchman.calls == ["awake", "AI on", "heard", 0]
    with pytest.raises(ValueError, match=r"'wachman'.*brain, watchman"):
        yard.spawn_component("wachman", ears)
    with pytest.raises(ValueError, match="'brain' is taken by Brain"):
        yard.register_component("brain", Watchman)


def test_updates_run_in_the_order_attached_whoever_woke_first(yard):
    log = []

    class Named(Brain):
        def update(self, slot, dt):
            log.append((self.body.name, slot, dt))

    guards = [yard.add_activator(name=name) for name in "ab"]
    for guard in guards:
        guard.attach(Named(Condition.VISIBLE, Condition.VISIBLE))
    for guard in reversed(guards):
        log.clear()
        guard.visible = True
        yard.step(0.25)
    assert log == [("a", 0, 0.25), ("a", 1, 0.25), ("b", 0, 0.25), ("b", 1, 0.25)]


def test_a_changed_rule_counts_from_the_next_step(yard):
    brain = Brain(Condition.ALWAYS)
    yard.add_anchor().attach(brain)
    yard.step(0.1)
    brain.set_update(0, Condition.NEVER)
    brain.set_update(3, Condition.ALWAYS)
    yard.step(0.1)
    assert brain.calls == ["awake", "AI on", 0, 3]


def test_removing_acts_at_once_and_the_component_can_be_attached_again(yard):
    class Assassin(Brain):
        def update(self, slot, dt):
            victim.remove()

    watchman = Watchman()
    yard.add_anchor().attach(Assassin(Condition.ALWAYS))
    victim = yard.add_listener()
    victim.attach(watchman)
    yard.step(0.1)
    assert watchman.take_calls() == ["awake", "AI on"]
    assert not watchman.active
    attachment = yard.add_listener().attach(watchman)
    yard.step(0.1)
    assert watchman.take_calls() == ["awake", "AI on", 0]
    attachment.remove()
    yard.emit(Blast())
    yard.step(0.1)
    assert watchman.calls == []
    assert (yard.get_stats().components, yard.get_stats().responders) == (1, 0)


def test_a_failing_update_costs_nobody_else_a_tick(yard):
    class Broken(Brain):
        def update(self, slot, dt):
            raise KeyError("route")

    brain = Brain(Condition.ALWAYS)
    yard.add_anchor().attach(Broken(Condition.ALWAYS))
    yard.add_anchor().attach(brain)
    with pytest.RaisesGroup(KeyError):
        yard.step(0.1)
    assert brain.calls[-1] == 0


def test_a_component_whose_ready_fails_is_not_attached(yard):
    class Broken(Watchman):
        def ready(self):
            raise KeyError("route")

    with pytest.raises(KeyError):
        yard.add_listener().attach(Broken())
    assert (yard.get_stats().components, yard.get_stats().responders) == (0, 0)


def test_mistakes_in_attaching_are_named(yard):
    brain = Brain()
    with pytest.raises(RuntimeError, match="Brain isn't attached"):
        brain.emit(Noise())
    yard.add_anchor().attach(brain)
    with refused("Brain is already attached"):
        yard.add_anchor().attach(brain)
    with refused("Watchman has handlers, so attach it to a listener"):
        yard.add_activator().attach(Watchman())
    with refused("component must be a Component"):
        yard.add_anchor().attach(Brain)


def test_a_callback_with_the_wrong_shape_is_refused_with_its_class():
    with refused(r"update must take \(self, slot, dt\)"):

        class Hasty(Component):
            def update(self, dt):
                pass

    with refused("ready of Patient can't be async"):

        class Patient(Component):
            async def ready(self):
                pass
