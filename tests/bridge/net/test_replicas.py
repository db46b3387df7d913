"""What becomes of a peer's pings, with no Godot."""

import math
from dataclasses import replace

import pytest

from pings_py.bridge.net import messages
from pings_py.bridge.net.inbox import Arrival
from pings_py.bridge.net.messages import Emit, Move, Repath, Stop
from pings_py.bridge.net.replicas import key_of
from pings_py.protocol.godot_types import Vector3
from tests.bridge.net.test_exchange import CLIENT, CLIENTS_OWN, HERE, exchange, receive, take_orders

DELAY, DURATION, INTERVAL, FOLLOWS = range(4)
KEY = key_of(CLIENT, 1)
FAR = Vector3(21, 0, 0)
HUM = Emit(1, 0, 0, True, False, HERE, 1.0, "Ann", {DURATION: math.inf, INTERVAL: 1, FOLLOWS: True})
STRANGERS = {"owner": 6, "position": HERE}


@pytest.fixture
def server():
    return exchange(0, [CLIENT], limits={"client_bytes": 1000})


def send(receiver, *entries, **circumstances):
    """The verbs of the orders that follow, and the refusals."""
    reply = receive(receiver, b"".join(map(messages.write, entries)), **circumstances)
    return [verb for verb, _, _ in reply["entries"]] + reply["refusals"]


def look(machine, source, now=0.0, *, had_source=False):
    machine.replicas.find_sources([(KEY, source, had_source)], now)
    return [(verb, changed) for verb, _, changed in take_orders(machine)]


def end(machine):
    machine.replicas.note_endings({KEY: 0.0})
    return [verb for verb, _, _ in take_orders(machine)]


def make_orphan(server):
    send(server, HUM)
    look(server, None, had_source=True)
    assert end(server) == ["seek"]


@pytest.mark.parametrize(
    ("change", "source", "cause"),
    [
        ({}, None, "no authority"),
        ({}, STRANGERS, "no authority"),
        ({"radius": 21.0}, CLIENTS_OWN, "client_radius of 20.0"),
        ({"placed": False}, CLIENTS_OWN, "client_radius of 20.0"),
        ({"position": FAR}, CLIENTS_OWN, "further from its source"),
    ],
)
def test_the_scene_must_bear_out_a_client_but_not_the_server(server, change, source, cause):
    [refusal] = send(server, replace(HUM, **change), source=source)
    assert cause in refusal
    assert send(exchange(1, [1]), replace(HUM, **change), peer=1, source=source) == ["emit"]


def test_a_move_is_held_to_the_source_of_its_own_ping(server):
    entries = [HUM, Move(1, HERE, 2), Move(1, FAR, 2), replace(HUM, number=2, source="Bob")]
    data = b"".join(map(messages.write, entries))
    assert server.inbox(CLIENT).sources_in(data) == ["Ann", KEY, KEY, "Bob"]
    reply = server.receive(CLIENT, data, Arrival(0, 0, {"Ann": CLIENTS_OWN, "Bob": STRANGERS}))
    assert ([verb for verb, _, _ in take_orders(server)], len(reply["refusals"])) == (
        ["emit", "move"],
        2,
    )
    assert "no authority" in send(server, Move(1, HERE, 2), source=STRANGERS)[0]


def test_news_of_an_unknown_ping_and_a_second_emit_do_nothing(server):
    assert send(server, Move(1, HERE, 2), Repath(1, "Bob"), Stop(1), HUM, HUM) == ["emit"]


@pytest.mark.parametrize(("delay", "verb"), [(0.0, "cancel_after_pulse"), (0.5, "cancel")])
def test_a_stop_or_a_peer_that_leaves_spares_a_pulse_that_is_due(server, delay, verb):
    hums = [replace(HUM, number=number, changes={DELAY: delay}) for number in (1, 2)]
    assert send(server, *hums, Stop(2)) == ["emit", "emit", verb]
    server.forget(CLIENT)
    assert take_orders(server)[0][:2] == (verb, KEY)


def test_a_hello_ends_its_senders_pings(server):
    [(_, _, hello)] = exchange(1).outbox.take()
    assert send(server, HUM, *messages.read(hello), HUM) == ["emit", "cancel", "emit"]


def test_a_lasting_ping_takes_the_node_at_its_path_once_that_is_its_senders(server):
    send(server, HUM)
    assert look(server, None) == []
    assert [verb for verb, _ in look(server, STRANGERS)] == ["seek"]
    assert look(server, CLIENTS_OWN) == [("attach", {})]


@pytest.mark.parametrize(("age", "delay"), [(0, 1), (1.25, 0.75), (-2, 2)])
def test_an_endless_ping_comes_back_with_its_source_and_keeps_its_beat(server, age, delay):
    make_orphan(server)
    [(verb, replica)] = look(server, {"owner": CLIENT, "position": FAR}, now=age)
    assert (verb, replica["position"], replica["changes"]["duration"]) == ("emit", FAR, math.inf)
    assert replica["changes"]["delay"] == pytest.approx(delay)


def test_an_orphan_that_has_grown_too_big_meanwhile_does_not(server):
    make_orphan(server)
    assert send(server, Move(1, HERE, 99), source=None) == ["move"]
    assert look(server, CLIENTS_OWN) == [("cancel", {})]


@pytest.mark.parametrize(("duration", "had_source"), [(math.inf, False), (9.0, True)])
def test_any_other_ping_stays_ended(server, duration, had_source):
    send(server, replace(HUM, changes={DURATION: duration}))
    look(server, None, had_source=had_source)
    assert (end(server), look(server, CLIENTS_OWN)) == (["cancel"], [])


def test_the_orders_tell_godot_enough_to_bring_a_new_engine_back(server):
    mirror = receive(server, messages.write(HUM))["entries"][0][2]
    server.replicas.find_sources([(KEY, None, True)], 0)
    server.replicas.note_endings({KEY: 0.5})
    for _, _, changed in take_orders(server):
        mirror |= changed
    restarted = exchange(0, [CLIENT], limits={"replicas": [mirror]})
    assert restarted.replicas.sent_by(CLIENT) == server.replicas.sent_by(CLIENT)
