"""What is sent to whom and what is let in, with no Godot."""

import math

import pytest

from pings_py import Callers, Component, remote
from pings_py.bridge.godot_types import ObjectId, Vector3
from pings_py.bridge.variant import WireError, encode
from pings_py.net import messages
from pings_py.net.messages import Call, Emit, Move, Stop
from pings_py.net.schema import what_remains
from pings_py.net.service import Exchange
from tests.faults.test_fuzz import CASES, fuzz, spoil_bytes

DEFAULTS = {"delay": 0.0, "duration": 0.0, "interval": 0.0, "follows_source": False, "text": ""}
HERE = Vector3(0, 0, 0)
CLIENT = 5


def exchange(server, peers=(), defaults=DEFAULTS, **terms):
    kind = {"name": "Shout", "defaults": defaults, "reliable": False, "near_only": False}
    limits = {"client_rate": 10, "client_bytes": 200, "server": server, "peers": peers}
    return Exchange({"types": [kind | {"from_clients": True} | terms], **limits})


def shout(number, **fields):
    head = Emit(number, 0, 0, True, False, HERE, 1.0, "Ann", {})._asdict()
    return head | {"fields": DEFAULTS | fields, "space": 1, "start": 0.0, "is_old": False}


def step(sender, **news):
    sender.outbox.step(
        {"emitted": [], "moved": [], "ended": [], "observers": {}, "time": 0.0} | news
    )
    return [(reliable, messages.read(data)) for _, reliable, data in sender.outbox.take()]


def test_a_steps_pings_share_a_message_that_fits_one_packet():
    sent = step(exchange(0, [CLIENT]), emitted=[shout(n) for n in range(50)])
    assert [(reliable, len(entries)) for reliable, entries in sent] == [(False, 34), (False, 16)]


def test_a_lasting_ping_goes_reliably_and_is_stopped_only_if_it_is_cut_short():
    server = exchange(0, [CLIENT])
    [(reliable, _)] = step(server, emitted=[shout(1, duration=2.0), shout(2, duration=2.0)])
    assert reliable
    assert step(server) == []
    assert step(server, ended=[[1, False, True], [2, True, True]]) == [(True, [Stop(2)])]


def test_a_peer_that_has_walked_away_learns_of_a_move_only_when_it_is_near_again():
    server, near = exchange(0, [CLIENT], near_only=True), {CLIENT: [[1, HERE, 5]]}
    assert step(server, emitted=[shout(1, duration=9.0)], observers={CLIENT: [[2, HERE, 5]]}) == []
    assert len(step(server, observers=near)) == 1
    assert step(server, moved=[[1, Vector3(6.5, 0, 0), 1.0]], observers=near) == []
    assert step(server, observers={CLIENT: [[1, HERE, 5.5]]}) == [(True, [Move(1, (6.5, 0, 0), 1)])]


@pytest.mark.parametrize(
    ("age", "interval", "delay", "duration"),
    [(-0.5, 1, 0.5, 3), (1.25, 1, 0.75, 1), (1.25, 0, 0, 1.75), (9, 1, 0, 0), (1, math.inf, 0, 2)],
)
def test_a_late_joiner_gets_the_pulses_that_are_left(age, interval, delay, duration):
    left = what_remains({"delay": 2, "duration": 3, "interval": interval}, age)
    assert (left["delay"], left["duration"]) == (delay, duration)


def test_what_cannot_be_sent_is_an_error_on_the_sender():
    client = exchange(1, [1])
    assert step(client, emitted=[shout(1, text="x" * 200), shout(2, text=[ObjectId(3)])]) == []
    assert "client_bytes" in client.outbox.errors[0]
    assert "Shout can't be sent: it holds an object" in client.outbox.errors[1]


def test_a_call_waits_for_the_hello_and_other_types_are_refused():
    server = exchange(0)
    server.outbox.call(Call("Ann", "wave", []), [CLIENT])
    assert server.outbox.take() == []
    [(_, _, stranger)] = exchange(1, defaults={}).outbox.take()
    assert "other types" in server.receive(6, stranger, 0, 0)["refusals"][0]
    [(_, _, hello)] = exchange(1).outbox.take()
    assert server.receive(CLIENT, hello, 0, 0)["refusals"] == []
    assert server.outbox.peers == {CLIENT}
    assert messages.read(server.outbox.take()[-1][2])[1:] == [Call("Ann", "wave", [])]


def test_a_clients_credit_comes_back_with_time_and_a_stop_is_free():
    server, call = exchange(0, [CLIENT]), messages.write(Call("Ann", "wave", []))

    def let_in(data, now):
        return sum(len(server.receive(CLIENT, data, now, 0)["entries"]) for _ in range(30))

    assert [let_in(call, 0), let_in(call, 0.5), let_in(call, 99)] == [10, 5, 10]
    assert let_in(messages.write(Stop(1)), 99) == 30


@pytest.mark.parametrize(
    "change",
    [
        {"source": "../Bob"},
        {"source": "/root/Bob"},
        {"source": "Bob:script"},
        {"source": "res://evil.gd"},
        {"type": 1},
        {"radius": math.nan},
        {"position": Vector3(math.inf, 0, 0)},
        {"changes": {0: -1.0}},
        {"changes": {0: "soon"}},
        {"changes": {-1: ""}},
        {"changes": {"script": ""}},
    ],
)
def test_a_bad_ping_is_refused(change):
    good = Emit(1, 0, 77, True, False, HERE, 1.0, "Ann", {})
    [entry] = exchange(0, [CLIENT]).receive(CLIENT, messages.write(good), 0, 0)["entries"]
    assert entry["origin"] == CLIENT
    reply = exchange(0, [CLIENT]).receive(CLIENT, messages.write(good._replace(**change)), 0, 0)
    assert (reply["entries"], len(reply["refusals"])) == ([], 1)


def test_spoilt_messages_are_let_in_whole_or_refused():
    entries = [
        Emit(1, 0, 0, True, False, HERE, 1.0, "Ann", {1: 2.0, 4: [{"a": 1}]}),
        Move(1, HERE, 2),
    ]
    message = b"".join(map(messages.write, [*entries, Stop(1), Call("Ann", "wave", [1, HERE])]))

    def attempt(dice):
        server = exchange(0, [CLIENT])
        server._client_bytes = 1000
        reply = server.receive(CLIENT, spoil_bytes(message, dice), 0, 0)
        try:
            encode(reply)
        except WireError as error:
            raise AssertionError("Godot couldn't be given it") from error
        if reply["refusals"]:
            raise WireError

    fuzz(attempt, WireError, 20 * CASES)


def test_a_world_is_a_server_with_no_clients(world):
    class Till(Component):
        @remote(Callers.ANYONE)
        def pay(self, coins):
            self.paid = coins, self.remote_caller

    world.add_anchor().attach(till := Till())
    till.call_server("pay", 3)
    till.call_clients("pay", 4)
    assert (till.paid, till.remote_caller) == ((3, 1), 0)
    with pytest.raises(ValueError, match="no method ready marked with @remote"):
        till.call_server("ready")
