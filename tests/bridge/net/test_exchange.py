"""What is sent to whom and what is let in, with no Godot."""

import math
from dataclasses import replace

import pytest

from pings_py import Callers, Component, remote
from pings_py.bridge.net import messages
from pings_py.bridge.net.inbox import Arrival
from pings_py.bridge.net.messages import Call, Emit, Move, Part, Repath, Stop
from pings_py.bridge.net.replicas import key_of
from pings_py.bridge.net.replicated_types import (
    ReplicatedType,
    fingerprint,
    what_remains,
)
from pings_py.bridge.net.service import Exchange
from pings_py.protocol.godot_types import ObjectId, Vector3
from pings_py.protocol.variant import WireError, encode
from tests.faults.test_fuzz import CASES, fuzz, spoil_bytes

DEFAULTS = {"delay": 0.0, "duration": 0.0, "interval": 0.0, "follows_source": False, "text": ""}
HERE = Vector3(0, 0, 0)
CLIENT = 5
CLIENTS_OWN = {"owner": CLIENT, "position": HERE}


def exchange(server, peers=(), defaults=DEFAULTS, *, known=(), limits=None, **terms):
    kind = {"name": "Shout", "defaults": defaults, "reliable": False, "near_only": False}
    settings = {"client_rate": 10, "client_bytes": 200, "server": server, "peers": peers}
    settings |= {"buffers": {"size": math.inf, "packets": math.inf}, "replicas": []}
    types = [kind | {"key": "Shout", "from_clients": True} | terms]
    made = Exchange({"types": types, **settings} | (limits or {}), known)
    made.replicas.client_radii = [20.0]
    return made


def take_orders(machine):
    orders, machine.replicas.orders = machine.replicas.orders, []
    return orders


def receive(receiver, data, peer=CLIENT, now=0, source=CLIENTS_OWN, deaf_for=0):
    """Its `entries` are the calls and orders that Godot gets."""
    sources = dict.fromkeys(receiver.inbox(peer).sources_in(data), source)
    reply = receiver.receive(peer, data, Arrival(now, deaf_for, sources))
    return {"entries": reply["calls"] + take_orders(receiver), "refusals": reply["refusals"]}


def carry(sender, receiver, peer):
    """Returns the entries that are let in, and fails if any is refused."""
    replies = [receive(receiver, data, peer) for _, _, data in sender.outbox.take()]
    assert not any(reply["refusals"] for reply in replies)
    return [entry for reply in replies for entry in reply["entries"]]


def shout(number, **fields):
    head = vars(Emit(number, 0, 0, True, False, HERE, 1.0, "Ann", {}))
    del head["changes"]
    return head | {"fields": DEFAULTS | fields, "space": 1, "start": 0.0, "is_old": False}


def report(sender, **news):
    nothing = {"emitted": [], "moved": [], "repathed": [], "ended": []}
    sender.outbox.step(nothing | {"observers": {}, "time": 0.0} | news)


def step(sender, **news):
    report(sender, **news)
    return [(reliable, messages.read(data)) for _, reliable, data in sender.outbox.take()]


def test_a_steps_pings_share_a_message_that_fits_one_packet():
    sent = step(exchange(0, [CLIENT]), emitted=[shout(n) for n in range(50)])
    assert [(reliable, len(entries)) for reliable, entries in sent] == [(False, 34), (False, 16)]


def test_a_lasting_ping_goes_reliably_and_is_stopped_only_if_it_is_cut_short():
    server = exchange(0, [CLIENT])
    [(reliable, _)] = step(server, emitted=[shout(1, duration=2.0), shout(2, duration=2.0)])
    assert reliable
    assert step(server) == []
    ended = [[1, "finished", False, True], [2, "cancelled", False, True]]
    assert step(server, ended=ended) == [(True, [Stop(2)])]


@pytest.mark.parametrize(
    ("how", "is_endless", "has_pulsed", "sent"),
    [
        ("finished", False, True, [Emit]),
        ("finished", True, True, [Emit, Stop]),
        ("claimed", False, True, [Emit, Stop]),
        ("cancelled", False, True, [Emit, Stop]),
        ("cancelled", False, False, []),
        ("replaced", False, True, []),
    ],
)
def test_a_ping_that_ends_before_it_is_sent(how, is_endless, has_pulsed, sent):
    news = {"emitted": [shout(1, duration=2.0)], "ended": [[1, how, is_endless, has_pulsed]]}
    batches = step(exchange(0, [CLIENT]), **news)
    assert [type(entry) for _, entries in batches for entry in entries] == sent


def test_a_client_sends_only_its_own_pings_and_runs_whatever_the_server_calls():
    server, client = exchange(0).terms, exchange(1).terms
    assert (len(server["sent_pings"]), client["sent_pings"]) == (8, [(True, True, False)])
    assert len(client["allowed_calls"]) == 6
    assert server["allowed_calls"] == [
        (Callers.OWNER, True),
        (Callers.ANYONE, False),
        (Callers.ANYONE, True),
    ]


def test_a_client_listens_to_the_server_alone():
    reply = receive(exchange(1, [1]), messages.write(Call("Ann", "wave", [])), CLIENT)
    assert reply == {"entries": [], "refusals": ["it is not the server"]}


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
    assert "other types" in receive(server, stranger, 6)["refusals"][0]
    [(_, _, hello)] = exchange(1).outbox.take()
    assert receive(server, hello)["refusals"] == []
    assert server.outbox.peers == {CLIENT}
    assert messages.read(server.outbox.take()[-1][2])[1:] == [Call("Ann", "wave", [])]


def test_a_peer_of_the_first_protocol_is_refused_and_told_so():
    hello_of_0_1_0 = bytes.fromhex("010912f20027d25d5c")
    server, client = exchange(0), exchange(1)
    for machine, peer in ((server, CLIENT), (client, 1)):
        [refusal] = receive(machine, hello_of_0_1_0, peer)["refusals"]
        assert "another version of Pings" in refusal
        assert machine.outbox.peers == set()
        # It can read that kind of hello, and so refuses in turn.
        [(_, _, sent)] = machine.outbox.take()
        assert (sent[0], len(sent)) == (hello_of_0_1_0[0], len(hello_of_0_1_0))


def test_types_go_by_their_names_unless_they_share_one():
    def of(*keys):
        terms = {"defaults": DEFAULTS, "reliable": True, "near_only": False, "from_clients": False}
        return fingerprint([ReplicatedType(key.split(":")[1], key, **terms) for key in keys])

    assert of("server.gd:Shout") == of("client.gd:Shout") != of("client.gd:Whisper")
    assert of("wolf.gd:Alarm", "lamb.gd:Alarm") != of("lamb.gd:Alarm", "wolf.gd:Alarm")


def test_a_clients_credit_comes_back_with_time_and_a_stop_is_free():
    server, call = exchange(0, [CLIENT]), messages.write(Call("Ann", "wave", []))

    def let_in(data, now):
        return sum(len(receive(server, data, now=now)["entries"]) for _ in range(30))

    assert [let_in(call, 0), let_in(call, 0.5), let_in(call, 99)] == [10, 5, 10]
    assert not any(receive(server, messages.write(Stop(1)), now=99)["refusals"] for _ in range(30))


def let_in(server, numbers, duration, **circumstances):
    pings = [Emit(n, 0, 0, True, False, HERE, 1.0, "Ann", {1: duration}) for n in numbers]
    return sum(len(receive(server, messages.write(p), **circumstances)["entries"]) for p in pings)


@pytest.mark.parametrize("duration", [0.0, 0.5])
def test_a_minute_of_a_clients_pings_may_wait_on_a_paused_server(duration):
    server, waiting = exchange(0, [CLIENT]), 0
    for second in range(62):
        waiting += let_in(server, range(waiting, waiting + 10), duration, now=second)
    assert waiting == 600


def test_a_client_has_room_for_a_lasting_ping_once_another_is_over():
    server = exchange(0, [CLIENT])
    assert let_in(server, range(10), math.inf) == 10
    assert (let_in(server, [10], math.inf, now=1), let_in(server, [11], 0.0, now=1)) == (0, 1)
    server.replicas.note_endings({key_of(CLIENT, 1): 0.0})
    receive(server, messages.write(Stop(0)), now=2)
    assert let_in(server, range(20, 25), math.inf, now=2) == 2


def test_a_server_that_was_busy_takes_what_was_sent_meanwhile_and_no_more():
    server = exchange(0, [CLIENT])
    assert let_in(server, range(10), 0.0, now=1) == 10
    assert let_in(server, range(10, 30), 0.5, now=4, deaf_for=3) == 20
    assert let_in(server, range(30, 50), 0.0, now=4) == 10
    assert let_in(server, range(50, 70), 0.0, now=99) == 10


@pytest.mark.parametrize(("buffer", "most"), [(math.inf, 8192), (65535, 8192), (4096, 1024)])
def test_no_message_outgrows_a_socket_and_all_arrive_in_order(buffer, most):
    limits = {"buffers": {"size": buffer, "packets": 4096}}
    server, client = exchange(0, [CLIENT], limits=limits, reliable=True), exchange(1, [1])
    texts = ["x" * 60] * 400 + ["é" * 32_750] + ["y" * 60] * 400
    report(server, emitted=[shout(n, text=text) for n, text in enumerate(texts)])
    sent = [data for _, _, data in server.outbox.take()]
    assert max(map(len, sent)) == most
    entries = [entry for data in sent for entry in receive(client, data, 1)["entries"]]
    assert [replica["changes"]["text"] for _, _, replica in entries] == texts


def test_a_ping_in_parts_goes_reliably_and_one_over_the_limit_takes_no_other_with_it():
    server = exchange(0, [CLIENT])
    texts = ["x" * 9000, "x" * 66_000, ""]
    sent = step(server, emitted=[shout(n, text=text) for n, text in enumerate(texts)])
    assert [(reliable, type(entry)) for reliable, [entry] in sent] == [
        (True, Part),
        (True, Part),
        (False, Emit),
    ]
    assert server.outbox.errors == ["Shout can't be sent: it takes more than 64 KB"]


@pytest.mark.parametrize(
    ("parts", "cause"),
    [
        ([Part(201, 0, b"x")], "client_bytes"),
        ([Part(9, 0, b"x"), Part(9, 2, b"x")], "out of place"),
        ([Part(10, 0, messages.write(Stop(1)) * 2)], "one entry"),
        ([Part(11, 0, messages.write(Part(0, 0, b"")))], "one entry"),
    ],
)
def test_bad_parts_are_refused(parts, cause):
    reply = receive(exchange(0, [CLIENT]), b"".join(map(messages.write, parts)))
    assert (reply["entries"], [cause in each for each in reply["refusals"]]) == ([], [True])


def test_calls_past_those_that_may_wait_for_a_hello_are_an_error():
    server = exchange(0)
    for _ in range(1001):
        server.outbox.call(Call("Ann", "wave", []), [CLIENT])
    assert [each.partition(":")[2] for each in server.outbox.errors] == [
        " 1000 calls wait already for the PingNetwork of peer 5"
    ]


def test_a_sources_new_path_reaches_holders_and_late_joiners():
    server = exchange(0, [CLIENT])
    step(server, emitted=[shout(1, duration=9.0, follows_source=True)])
    assert step(server, repathed=[[1, "Car/Ann"]]) == [(True, [Repath(1, "Car/Ann")])]
    server.outbox.welcome(6)
    [(_, [late])] = step(server)
    assert late.source == "Car/Ann"


def test_a_follower_is_moved_by_its_sender_only_if_its_source_has_no_path():
    server, there = exchange(0, [CLIENT]), Vector3(1, 0, 0)
    follower = {"duration": 9.0, "follows_source": True}
    step(server, emitted=[shout(1, **follower), shout(2, **follower) | {"source": ""}])
    assert step(server, moved=[[1, there, 1], [2, there, 1]]) == [(True, [Move(2, there, 1)])]


@pytest.mark.parametrize("renewed", [["client"], ["server"], ["client", "server"]])
def test_a_network_that_is_reloaded_with_its_level_begins_afresh(renewed):
    server = exchange(0, known=[CLIENT]) if "server" in renewed else exchange(0, [CLIENT])
    client = exchange(1) if "client" in renewed else exchange(1, [1])
    for side in (server, client):
        report(side, emitted=[shout(1, duration=9.0)])
    at_server, at_client = [], []
    for _ in range(3):
        at_server += carry(client, server, CLIENT)
        at_client += carry(server, client, 1)
        report(server)
        report(client)
    for entries in (at_server, at_client):
        assert [verb for verb, _, _ in entries] == ["emit"]
    assert server.outbox.take() == client.outbox.take() == []


def test_a_client_cannot_have_the_live_pings_sent_over_and_over():
    server, [(_, _, hello)] = exchange(0), exchange(1).outbox.take()
    assert len(receive(server, hello * 20)["refusals"]) == 15


def test_a_ping_that_ends_as_the_engine_restarts_is_stopped():
    assert step(exchange(0, [CLIENT]), ended=[[7, "cancelled", False, True]]) == [(True, [Stop(7)])]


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
    [(_, _, replica)] = receive(exchange(0, [CLIENT]), messages.write(good))["entries"]
    assert replica["origin"] == CLIENT
    reply = receive(exchange(0, [CLIENT]), messages.write(replace(good, **change)))
    assert (reply["entries"], len(reply["refusals"])) == ([], 1)


def test_spoilt_messages_give_entries_or_refusals_and_unreadable_ones_no_entry():
    entries = [
        Emit(1, 0, 0, True, False, HERE, 1.0, "Ann", {1: 2.0, 4: [{"a": 1}]}),
        Move(1, HERE, 2),
        Repath(1, "Bob"),
        Part(5, 0, b"\4\1"),
        Part(5, 2, b"\0\0\0"),
    ]
    message = b"".join(map(messages.write, [*entries, Stop(1), Call("Ann", "wave", [1, HERE])]))

    def attempt(dice):
        server = exchange(0, [CLIENT], limits={"client_bytes": 1000})
        reply = receive(server, spoil_bytes(message, dice))
        try:
            encode(reply)
        except WireError as error:
            raise AssertionError("Godot couldn't be given it") from error
        if any("can't be read" in refusal for refusal in reply["refusals"]):
            assert reply["entries"] == []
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
