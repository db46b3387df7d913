"""A release's recordings open whole, and replay as they were recorded."""

import pytest

from pings_py.protocol.commands import AskRegions
from pings_py.recordings.player import Player
from pings_py.testing import Recording
from tests.recordings.support import frames_of
from tests.released.support import (
    HERE,
    RELEASES,
    WITH_VAULT,
    contents_of,
    history_of,
    page_of,
    read,
)

each_recording = pytest.mark.parametrize(
    "file",
    [
        release / f"recordings/{host}{game}-{part}.pings"
        for game, releases in (("", RELEASES), ("-vault", WITH_VAULT))
        for release in releases
        for host in ("python", "godot")
        for part in ("whole", "midway")
    ],
    ids=lambda file: f"{file.parts[-3]}-{file.stem}",
)

# A question changes nothing, so no recording has one. The keep's story, which test_saves.py holds,
# has the answers to all but AskRegions.
QUESTIONS = {"AskAttenuation", "AskExplanation", "AskPreview", "AskRegions", "AskStats"}
QUESTIONS |= {"AskWhyAwake"}
# The vault's story has the answers to these.
QUESTIONS |= {"AskLight", "AskRaisedBy", "AskTraces"}
# These bring only words and pictures.
QUESTIONS |= {"AskMindProblems", "AskWhyAware", "AskArea", "AskSearches", "AskTrails", "AskWays"}
QUESTIONS |= {"AskAudience", "AskMisses"}
QUESTIONS |= {"AskPlaces", "AskSurvey", "AskHeat"}
ANSWERS = {"CategoryStats", "Explanation", "Preview", "Regions", "Stats", "Patch", "TraceStates"}
# A file holds the parts of each DeliveryTable. A replay computes the other replies again.
PARTS = {"rows": "Deliveries", "ended": "DeliveryTable", "trace_changes": "TraceChanges"}
# Only a game has lamps that change unannounced, their textures, and TileMapLayers.
OF_GODOT = {"ReadLights", "LightsRead", "StirLights", "PutGlows", "RemoveGlows", "ReadTileMaps"}


def replies_in(file):
    player = Player(file)
    while not player.is_done:
        for turn in player.advance():
            yield from (type(reply).__name__ for _, reply in turn.exchanges if reply is not None)


def test_the_recordings_hold_every_command_and_reply(release):
    known = read(release / "names/messages.json")
    held = {}
    for host in ("python", "godot"):
        files = list(release.glob(f"recordings/{host}-*.pings"))
        entries = [entry for file in files for frame in frames_of(file) for entry in frame]
        parts = {part for entry in entries for results in entry[2:] for part in results}
        replies = {PARTS.get(part, part.title()) for part in parts}
        held[host] = {entry[0] for entry in entries} - {"Snapshot", "End"}
        held[host] |= replies.union(*map(replies_in, files))

    wanted = {*known["commands"], *known["replies"]} - QUESTIONS - ANSWERS
    assert len(wanted & {*known["commands"]}) >= 41
    # A World tells positions unasked and puts a door's whole row, and a game sends its settings
    # before it can record.
    assert wanted ^ held["python"] == {"Locate", *(wanted & {"OpenPortals", *OF_GODOT})}
    # Where there are RayHits, a game answers with nothing else. Its tiles come as ReadTileMaps.
    unsent = {"Configure", *(["RayResults"] * ("RayHits" in wanted)), *(wanted & {"PaintTiles"})}
    assert wanted ^ held["godot"] == unsent


@each_recording
def test_every_delivery_matches(file):
    replay = Recording(file).replay()
    assert (replay.matches, replay.mismatch, replay.notices) == (True, "", [])
    assert replay.deliveries > 25


@each_recording
def test_pings_deliveries_and_explanations_are_as_they_were(file):
    frozen = read(file.with_suffix(".json"))
    for part, values in contents_of(file).items():
        assert values == frozen[part], part
    # Where a release had no answer, there may be one.
    reasons = {reason: pair for reason, pair in frozen["reasons"].items() if reason != "forgotten"}
    recording = Recording(file)
    assert len(reasons) > 3
    told = [recording.explain(ping, f"#{ears}").reason for ping, ears in reasons.values()]
    assert told == list(reasons)


@each_recording
def test_history_and_its_page_say_all_that_they_did(file, tmp_path):
    frozen = read(file.with_suffix(".json"))
    assert history_of(file) + history_of(file, "--pings") == frozen["history"]
    page = page_of(file, tmp_path)
    assert len(frozen["page"]["deliveries.attenuation"]) > 25
    assert {column: page.get(column) for column in frozen["page"]} == frozen["page"]


@pytest.mark.parametrize("host", ["python", "godot"])
def test_the_keep_of_0_1_0_as_worked_out_by_hand(host):
    file = HERE / f"0.1.0/recordings/{host}-whole.pings"
    recording = Recording(file)
    calls = {}
    for call in recording.deliveries():
        calls.setdefault(call.listener.split("/")[-1], (call.distance, call.attenuation))
    assert calls["Porter"] == pytest.approx((2, 1 - 2 / 11))
    assert calls["Runner"] == pytest.approx((6, 1 - 6 / 10))
    # Through a wall of 0.5; and by a door that takes 0.625, where a smooth falloff gives 0.5.
    assert calls["Spy1"] == pytest.approx((5, 0.5 * 0.5))
    assert calls["Cook"] == pytest.approx((5 + 5, 0.5 * 0.375))
    assert recording.explain(1, "Passenger").reason == "consumed"

    player = Player(file)
    while player.time < 0.5:
        player.advance()
    regions = player.engine.handle(AskRegions())
    assert (regions.centre.tolist(), regions.radius.tolist()) == ([[0, 0, 700]], [10])
