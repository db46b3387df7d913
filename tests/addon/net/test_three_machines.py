"""A server and two clients, as real Godot processes over ENet on loopback."""

import json
import socket
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor

from tests.demos.story import mentioning

ROLES = ("server", "Ann", "Bob")


def free_port(kind=socket.SOCK_DGRAM):
    with socket.socket(type=kind) as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def play(game, transport, tmp_path):
    """What each role noted, by act, with peer ids turned into roles; and the server's output."""
    port = free_port()

    def run(role):
        arguments = ["--max-fps", "60", "res://tests/addon/net/peer.tscn", "--"]
        expect = ["dropped something from peer"] if role == "server" else []
        return game.run(*arguments, role, port, tmp_path / "go", transport=transport, expect=expect)

    with ThreadPoolExecutor(len(ROLES)) as pool:
        runs = list(pool.map(run, ROLES))
    noted = []
    for each in runs:
        entries = [json.loads(line[6:]) for line in each.lines if line.startswith("noted ")]
        roles = {peer: role for role, peer in entries[-1][2].items() if role != "server"}
        noted.append(defaultdict(list))
        for act, words, _ in entries:
            noted[-1][act].append([roles.get(x, x) if type(x) is int else x for x in words])
    return *noted, runs[0].output


def of(entries, *kinds):
    return [entry for entry in entries if entry[0] in kinds]


def test_a_game_of_three(game, transport, tmp_path):
    server, ann, bob, log = play(game, transport, tmp_path)
    dropped = {act: each[1] for act in server for each in of(server[act], "dropped")}

    # Once each, with fields that were set after the emit; not the cancelled or the unlisted one.
    knock = ["knock", 2, ["[b]é"], 3, "", "Ann", 1]
    assert ann["early"] == [knock, ["blast", 600], ["step", "stone"]]
    assert of(server["early"], "bytes") == [["bytes", 32 + len("Game/Ann")]]

    # Bob has no act until the next one begins. He gets the siren alone, with its remaining time.
    [[_, remaining]] = bob[""]
    assert of(server["near"], "siren ends at")[0][1] < remaining < 599.6
    assert remaining * 4 == int(remaining * 4)
    assert ann["late join"] == []

    assert (ann["near"], bob["near"]) == ([["step", "stone"]], [])
    assert (ann["walk over"], bob["walk over"]) == ([], [["step", "hum"]])
    assert (ann["cancel"], bob["cancel"]) == ([["ended"]], [["ended"]] * 2)

    assert of(server["server calls"], "jump", "kick") == [["jump", 1, 1]]
    assert ann["server calls"] == [["kick", "all", 1]]
    assert bob["server calls"] == [["kick", "only Bob", 1], ["kick", "all", 1]]

    from_ann = ["knock", 7, [], 0, "", "Ann", "Ann"]
    assert (
        of(server["client"], "knock", "blast") == of(bob["client"], "knock", "blast") == [from_ann]
    )
    assert [entry[-1] for entry in of(ann["client"], "knock")] == [0, 0]
    assert sorted(of(server["client"], "python")) == [
        ["python", "knock from", "Ann"],
        ["python", "order", 3, "Ann"],
    ]
    assert ["python", "served", [3, "ales"], 1] in ann["client"]
    assert ["python", "served", [3, "ales"], 1] in bob["client"]
    assert of(server["client calls"], "jump") == [["jump", 2.5, "Ann"]]

    assert [dropped[act] for act in ("client calls", "forbidden", "malformed")] == [0, 9, 14]
    for act in ("forbidden", "malformed"):
        assert (len(server[act]), bob[act]) == (1, [])
    let_in = len(of(server["flood"], "knock"))
    assert 50 <= let_in < 200
    assert (len(bob["flood"]), dropped["flood"] - 14) == (let_in, 1000 - let_in)
    assert len(mentioning(log.splitlines(), "dropped something from peer")) == 1

    # A paused server passes on a ping and its end at once, and hears the one pulse afterwards.
    from_bob = ["knock", 1, [], 0, "", "Bob", "Bob"]
    assert ann["pause"] == server["unpause"] == [from_bob, ["ended"]]
    assert of(server["pause"], "knock") == ann["unpause"] == []

    # Bob's endless ping goes when he does.
    assert ann["leave"] == [from_bob, ["ended"], ["live after the server left", 0]]
    assert server["leave"] == [from_bob, ["ended"], ["dropped", 1014 - let_in, "live", 0]]
