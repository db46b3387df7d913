"""Emitting from other threads, and responders that run on a pool."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from pings_py import Response
from tests.core.support import Blast, Footstep, Noise, at

PATIENCE = 30


def on_a_thread(work):
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(work).result()


def test_off_the_main_thread_the_position_is_taken_at_the_step(yard):
    yard.guard("guard")
    player = yard.add_anchor(at(1))
    on_a_thread(lambda: yard.emit(Noise(), player))
    player.position = at(2)
    yard.run()
    assert [each.distance for each in yard.localities] == [2]


def test_a_source_removed_before_the_step_ends_a_thread_s_endless_ping(yard):
    yard.guard("guard")
    player = yard.add_anchor()
    on_a_thread(lambda: yard.emit(Noise(duration=float("inf")), player))
    player.remove()
    assert yard.run(3) == ["guard"]


def test_four_threads_emit_while_the_world_steps(yard):
    def walk(name):
        return [yard.emit(Footstep(surface=name)) for _ in range(500)]

    yard.guard("guard")
    with ThreadPoolExecutor(4) as pool:
        walks = {name: pool.submit(walk, name) for name in "abcd"}
        while not all(each.done() for each in walks.values()):
            yard.step(0)
    yard.step(0)
    for name, each in walks.items():
        assert [ping for ping in yard.pings if ping.surface == name] == each.result()


def test_send_from_another_thread_is_an_error(yard):
    ears = yard.guard("guard")
    with pytest.raises(RuntimeError, match="thread"):
        on_a_thread(lambda: yard.send(Noise(), ears))
    assert yard.heard == []


def test_a_threaded_responder_counts_as_acknowledged_and_the_step_does_not_wait(yard):
    go, finished = threading.Event(), []
    ears = yard.add_listener()
    ears.on(Noise, lambda *_: finished.append(go.wait(PATIENCE)), threaded=True)
    ping = yard.emit(Noise(duration=9))
    yard.run(3)
    assert finished == []
    assert [entry.response for entry in ping.acknowledgements] == [Response.ACKNOWLEDGE]
    ears.remove()
    yard.run()
    go.set()
    yard.wait_for_threads()
    assert finished == [True]


def test_what_a_threaded_responder_emits_arrives(yard):
    yard.guard("saver", kind=Noise, threaded=True, then=lambda _: yard.broadcast(Blast()))
    yard.guard("hud", kind=Blast)
    yard.emit(Noise())
    yard.run()
    yard.wait_for_threads()
    assert yard.run() == ["hud"]


def test_the_error_of_a_threaded_responder_is_reported_once(yard):
    go = threading.Event()
    yard.guard("saver", threaded=True, then=lambda _: go.wait(PATIENCE) / 0)
    yard.emit(Noise())
    yard.run()
    go.set()
    with pytest.RaisesGroup(ZeroDivisionError):
        yard.wait_for_threads()
    assert yard.run() == []
