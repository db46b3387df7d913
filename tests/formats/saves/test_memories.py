import json
import math

import pytest

from pings_py import Memory, Ping, World


class Watch(World):
    """One guard, whose memory's signals are noted with the x of their traces."""

    def __init__(self, **settings):
        super().__init__()
        self.ears = self.add_listener(radius=9, key="ears")
        self.memory, self.told = Memory(**settings), []
        self.ears.attach(self.memory)
        self.memory.noticed.connect(lambda trace: self.told.append(f"+{trace.position[0]:g}"))
        self.memory.forgotten.connect(lambda trace: self.told.append(f"-{trace.position[0]:g}"))

    def noise(self, x=0, **fields):
        source = self.add_anchor((x, 0, 0), key=f"at {x}")
        self.emit(Ping(**fields), source)
        self.step(0)
        return source

    def saved(self):
        return json.loads(json.dumps(self.save_state()))


def test_each_noticed_gets_its_forgotten_whatever_is_loaded_between():
    watch = Watch(threshold=0.5)
    calm = watch.saved()
    watch.noise(1)
    watch.noise(8)  # Too faint to notice.
    alert = watch.saved()
    watch.load_state(calm)
    assert watch.told == ["+1", "-1"]
    watch.load_state(alert)
    watch.load_state(alert)
    watch.step(9)
    assert watch.told == ["+1", "-1"] * 3


def test_a_failing_ended_callback_costs_no_signal_of_a_memory():
    watch = Watch()
    watch.noise(1, duration=9)
    watch.get_live()[0].ended.connect(lambda: 1 / 0)
    with pytest.raises(ExceptionGroup):
        watch.load_state(watch.saved())
    assert watch.told == ["+1", "-1", "+1"]


def test_sources_that_are_gone_keep_their_own_traces_and_go_on_feeding_them():
    watch = Watch()
    watch.noise(1).remove()
    watch.noise(2, duration=9).remove()
    watch.noise(3, duration=9)
    watch.emit(Ping(position=(4, 0, 0)))
    for x in (5, 6):
        watch.emit(Ping(position=(x, 0, 0)), object())
    watch.step(0)
    later = Watch()
    assert later.load_state(watch.saved()) == ["at 3", "object"]
    later.load_state(later.saved())
    later.step(1)
    traces = sorted((each.position[0], each.age, each.source) for each in later.memory.get_traces())
    assert traces == [(x, 0 if x in (2, 3) else 1, None) for x in range(1, 7)]
    assert later.memory.get_trace(None).position[0] == 4


def test_format_1_keeps_every_trace_of_a_removed_source():
    watch = Watch()
    for x in (1, 2, 3):
        watch.noise(x).remove()
    save = watch.saved() | {"version": 1}
    for trace in save["traces"]:
        del trace["source_number"]
    watch.load_state(save)
    assert [trace.position[0] for trace in watch.memory.get_traces()] == [1, 2, 3]


def test_an_assigned_awareness_decays_from_there_and_is_saved():
    watch = Watch(gain=0.2, decay=0.1, threshold=0.7, span=4)
    trace = watch.memory.get_trace(source := watch.noise())
    watch.step(2)
    trace.awareness = 0.6
    watch.load_state(watch.saved())
    watch.step(1)
    trace = watch.memory.get_trace(source)
    assert (trace.awareness, trace.age, watch.told) == (pytest.approx(0.5), 3, [])
    trace.awareness += 5
    watch.step(0.5)
    assert (trace.awareness, watch.told) == (pytest.approx(0.95), ["+0"])
    watch.step(0.5)
    assert watch.told == ["+0", "-0"]
    with pytest.raises(ValueError, match="awareness"):
        trace.awareness = math.nan


def test_a_responder_s_assignment_comes_between_the_pulses_around_it():
    watch = Watch(gain=0.25, decay=0)

    def calm_down(ping, _locality):
        if ping.team == "friend":
            watch.memory.get_trace(None).awareness = 0.1

    watch.ears.on(Ping, calm_down)
    for team in ("", "friend", ""):
        watch.emit(Ping(team=team))
    watch.step(0)
    assert watch.memory.get_trace(None).awareness == pytest.approx(0.35)


def test_a_trace_that_is_made_unnoticed_is_noticed_again_at_the_threshold():
    watch = Watch(decay=0.25, threshold=0.8)
    trace = watch.memory.get_trace(source := watch.noise())
    watch.step(1)
    trace.is_noticed = False
    watch.step(0)
    assert watch.told == ["+0"]
    watch.emit(Ping(), source)
    watch.step(0)
    assert watch.told == ["+0", "+0"]
