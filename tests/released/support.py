"""Where the frozen releases are, and what the tests and their maker both read from the code."""

import contextlib
import hashlib
import io
import json
import re
from pathlib import Path

from pings_py.cli.main import main
from pings_py.pages.history.tables import for_json
from pings_py.testing import Recording

HERE = Path(__file__).resolve().parent
TESTS = HERE.parent
RELEASES = sorted(HERE.glob("[0-9]*"))
WITH_VAULT = [each for each in RELEASES if tuple(map(int, each.name.split("."))) >= (0, 5)]
CHECKSUMS = HERE / "checksums.txt"
KEEP = "res://tests/released/game/keep.gd"
VAULT = "res://tests/released/game/vault.gd"
ENDING = "THE ENDING"

_PING = ("number", "time", "type", "category", "source", "payload", "position", "radius", "is_2d")
_CALL = ("time", "table", "listener", "responder", "distance", "attenuation", "threshold")


def read(file):
    return json.loads(file.read_text(encoding="utf-8"))


def frozen_files():
    folders = [*HERE.glob("[0-9]*"), HERE / "game", *TESTS.glob("*/samples")]
    files = (file for folder in folders for file in folder.rglob("*") if file.is_file())
    return sorted(file for file in files if "__pycache__" not in file.parts)


def checksum_line(file):
    """As `sha256sum` writes it in tests/."""
    return f"{hashlib.sha256(file.read_bytes()).hexdigest()}  {file.relative_to(TESTS).as_posix()}"


def godot_names(game):
    run = game.run_script("res://tests/released/godot_names.gd")
    return json.loads(next(line[6:] for line in run.lines if line.startswith("names ")))


def story_of(run):
    return [line[6:] for line in run.lines if line.startswith("story ")]


def ending_of(story):
    return story[story.index(ENDING) + 1 :]


def contents_of(file):
    """What a recording tells a test, as plain values."""
    recording = Recording(file)
    replay = recording.replay()
    pings = recording.pings()
    contents = {
        "replay": [replay.steps, replay.seconds, replay.deliveries],
        "span": recording.span,
        "listeners": list(recording.listener_names.values()),
        "pings": [[getattr(each, name) for name in (*_PING, "cause", "ending")] for each in pings],
        "deliveries": [
            [each.ping.number, *(getattr(each, name) for name in _CALL), each.response]
            for each in recording.deliveries()
        ],
    }
    return json.loads(json.dumps(contents))


def history_of(file, *options):
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        assert main(["history", str(file), *map(str, options)]) == 0
    return [" ".join(line.split()) for line in printed.getvalue().splitlines() if line]


def page_of(file, folder):
    """The timeline's columns as the page has them. It draws listeners from tables of its own."""
    history_of(file, "--html", folder / "page.html")
    page = (folder / "page.html").read_text(encoding="utf-8")
    tables = json.loads(re.search(r'<script id="data"[^>]*>(.*?)</script>', page)[1])
    timeline = Recording(file, follows_moves=True).timeline.as_plain()
    tables["listeners"] = for_json(timeline["listeners"])
    return {
        f"{table}.{column}": (
            [values["values"][row] for row in values["rows"]] if "rows" in values else values
        )
        for table in timeline
        for column, values in tables[table].items()
    }
