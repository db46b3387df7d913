"""The yard, exported by Godot and played where there is no Python.

`python tools/dev.py pythons` runs this file for each interpreter, named in PINGS_TEST_PYTHON.
"""

import json
import os
import re
import shutil
import subprocess
import sys
from contextlib import nullcontext
from pathlib import Path

import pytest

from pings_py.export.bundle import build_bundle
from pings_py.export.order import Order
from pings_py.export.target import this_machine
from tests.export.support import export, play, size_of, unzip_addon, write_preset
from tests.harness import shared
from tests.harness.game import ROOT, Game
from tests.harness.process import problems_in

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="exports for Linux")

PYTHON = os.environ.get("PINGS_TEST_PYTHON", sys.executable)
YARD = "res://scenes/yard/yard.tscn"

REPORTER = """extends Node
func _ready():
	Pings.step(0.0)
	print("transport: ", Pings.transport)
	var sentry := PingPythonComponent.new()
	sentry.file = "res://ai/sentry.py"
	sentry.signalled.connect(func(_name, words): print("orders: ", words[0]))
	add_child(sentry)
	if "--autoplay" not in OS.get_cmdline_user_args():
		if Pings._host.anchors.is_native:
			print("knows the layout: ", PingLocality.new()._show_layout(&"PingNative"))
		get_tree().quit()
"""

SENTRY = """
import json
from contextlib import nullcontext
from pathlib import Path
from pings_py import Component
from ai.ünits.worker import work

class Sentry(Component):
    def ready(self):
        work()
        import tuning
        from code import relief
        assert (tuning.POST, relief.tuning.POST) == ("gate", "yard")
        self.signal("ordered", json.loads(Path(__file__).with_name("orders.json").read_text()))
"""

ORDINARY_WORK = """
import asyncio, bz2, ctypes, decimal, hashlib, json, logging, lzma, random, sqlite3, ssl, uuid
import xml.etree.ElementTree, zlib
import numpy as np

def work():
    assert lzma.decompress(lzma.compress(b"a")) + bz2.decompress(bz2.compress(b"b")) == b"ab"
    assert sqlite3.connect(":memory:").execute("select 6 * 7").fetchone() == (42,)
    assert hashlib.sha256(b"").hexdigest().startswith("e3b0c442")
    assert xml.etree.ElementTree.fromstring("<é/>".encode()).tag == "é"
    assert "é".encode("cp1252") == b"\\xe9"
    assert ctypes.CDLL(None).abs(-3) == 3
    assert np.linalg.solve([[2, 0], [0, 4]], [2, 2]).tolist() == [1, 0.5]
    assert np.fft.rfft([1, 1]).tolist() == [2, 0]
    assert 0 <= np.random.default_rng(1).random() < 1
"""


def build(godot, folder):
    game = Game(godot, folder / "project")
    shutil.copytree(ROOT / "scenes", game.path / "scenes")
    project = (ROOT / "project.godot").read_text(encoding="utf-8")
    game.write(
        "project.godot", project.replace("[debug]", 'Reporter="*res://reporter.gd"\n[debug]')
    )
    game.write("reporter.gd", REPORTER)
    game.write("ai/ünits/worker.py", ORDINARY_WORK)
    game.write("ai/sentry.py", SENTRY)
    game.write("ai/tuning.py", "POST = 'gate'")
    game.write("code/tuning.py", "POST = 'yard'")
    game.write("code/relief.py", "import tuning")
    game.write("ai/orders.json", '"hold"')
    game.write("drafts/broken.py", "def")
    unzip_addon(game)
    write_preset(game, {"pings/extra_files": "ai/*.json"}, exclude="drafts/*")
    run = export(game, folder / "built/yard", env={"PINGS_PYTHON": PYTHON})
    print(*re.findall("Bundled Python.*", run.output))
    (folder / "built").rename(folder / "Zoë's $jeu à moi")
    return str(folder)


@pytest.fixture(scope="module")
def folder(godot, pytestconfig, tmp_path_factory):
    def make():
        return build(godot, tmp_path_factory.mktemp("exported"))

    return Path(shared.once(pytestconfig, "exported yard", make))


@pytest.fixture
def editors_story(godot, pytestconfig, folder):
    def play_in_the_editor():
        game = Game(godot, folder / "project")
        return story(game.run_scene(YARD, "--autoplay", env={"PINGS_PYTHON": PYTHON}))

    return shared.once(pytestconfig, "the editor's story", play_in_the_editor)


@pytest.fixture
def yard(folder):
    return folder / "Zoë's $jeu à moi/yard"


@pytest.fixture
def bundle(yard):
    return next(yard.parent.glob("pings_linux_*"))


@pytest.fixture
def copy(yard, tmp_path):
    """An installation that a test may damage."""
    shutil.copytree(yard.parent, tmp_path / "copy")
    return tmp_path / "copy/yard"


@pytest.fixture
def strace(tmp_path):
    if not (program := shutil.which("strace")):
        pytest.skip("needs strace")
    return [program, "-f", "--seccomp-bpf", "-e", "trace=%file", "-o", tmp_path / "trace"]


def touched_files(strace):
    """The paths that were looked at, whether or not they exist."""
    escaped = re.findall(r'(?m)^\d+ +\w+\((?:AT_FDCWD, )?"(/[^"]*)"', strace[-1].read_text())
    raw = (path.encode().decode("unicode_escape").encode("latin-1") for path in escaped)
    return {Path(os.path.normpath(os.fsdecode(path))) for path in raw}


def of_the_building_python(files, folder):
    source = "import json, sys; print(json.dumps([sys.prefix, sys.base_prefix, *sys.path[1:]]))"
    places = set(json.loads(subprocess.check_output([PYTHON, "-c", source]))) - {"/usr"}
    places.add(folder / "project")
    return [
        file
        for file in files
        if any(file.is_relative_to(place) for place in places)
        or ("python" in str(file) and not file.is_relative_to(folder))
    ]


def story(run):
    return run.output[run.output.index("transport: ") :].splitlines()


def test_it_tells_the_editors_story_with_no_file_of_its_python(
    editors_story, folder, yard, bundle, transport, strace
):
    shipped = set(bundle.rglob("*"))
    run = play(yard, "--autoplay", env={"PINGS_TRANSPORT": transport}, wrapper=strace).check()

    assert story(run)[1:] == editors_story[1:]
    assert story(run)[:2] == [f"transport: {transport}", "orders: hold"]
    assert "Player gets away unseen!" in story(run)
    assert "uncompiled" not in run.output
    files = touched_files(strace)
    assert bundle / "lib/standard.zip" in files
    assert of_the_building_python(files, folder) == []
    assert set(bundle.rglob("*")) == shipped


def test_with_no_environment_at_all_it_embeds(copy):
    lines = play(copy, wrapper=["/usr/bin/env", "-i"]).check().lines
    assert {"transport: embedded", "knows the layout: true"} <= set(lines)


def test_a_players_own_python_settings_are_ignored(yard, transport, tmp_path):
    (tmp_path / "numpy.py").write_text("raise SystemExit('the wrong numpy')")
    theirs = {"PYTHONHOME": "/gone", "PYTHONPATH": str(tmp_path), "PINGS_PYTHON": "/gone/python"}
    run = play(yard, env=theirs | {"PINGS_TRANSPORT": transport}).check()
    assert f"transport: {transport}" in run.lines


def test_the_libraries_of_the_standard_modules_travel_with_it(bundle, strace):
    source = "import sys; sys.path += sys.argv[1:]; from ai.ünits.worker import work; work()"
    command = [*strace, bundle / "bin/python3", "-X", "utf8", "-c", source, bundle / "game"]
    subprocess.run(command, env={}, check=True)
    tried = [file for file in touched_files(strace) if re.match(r"lib.*\.so", file.name)]
    opened = [file for file in tried if file.exists()]
    borrowed = {file.name.split(".")[0] for file in opened if not file.is_relative_to(bundle)}
    glibc = {"libc", "libm", "libmvec", "libdl", "libpthread", "librt", "libutil"}
    assert "libc" in borrowed
    assert borrowed <= glibc | {"libgcc_s", "libstdc++", "libz"}


def test_it_adds_at_most_90_mb_with_the_licences(yard, bundle):
    assert {file.name for file in yard.parent.iterdir()} == {"yard", "yard.pck", bundle.name}
    assert size_of(bundle) <= 90_000_000
    licences = {file.stem: file.read_text() for file in (bundle / "licences").iterdir()}
    assert "PYTHON SOFTWARE FOUNDATION LICENSE" in licences["Python"]
    assert "NumPy Developers" in licences["numpy"]
    assert "MIT License" in licences["Pings"]
    assert any(name.startswith("libssl") for name in licences)


def test_an_archive_that_lost_the_executable_bit_still_plays(copy):
    next(copy.parent.glob("*/bin/python3")).chmod(0o644)
    assert "transport: process" in play(copy, env={"PINGS_TRANSPORT": "process"}).check().lines


def test_with_no_bytecode_it_keeps_its_own_outside_its_folder(copy, folder, monkeypatch):
    monkeypatch.setattr("pings_py.export.bundle.compiler_for", lambda *_: nullcontext())
    filters = {"extra_files": "ai/*.json", "excluded_files": "drafts/*"}
    bundle = build_bundle(Order(folder / "project", this_machine(), copy.parent, **filters)).folder
    shipped = set(bundle.rglob("*"))
    for transport in ("embedded", "process"):
        lines = play(copy, env={"PINGS_TRANSPORT": transport}).check().lines
        assert {f"transport: {transport}", "orders: hold"} <= set(lines)
    assert set(bundle.rglob("*")) == shipped
    assert list(copy.parents[1].glob("user data/**/pings_bytecode/**/numpy/__init__.*.pyc"))


def test_a_damaged_installation_says_so_once_and_plays_on(copy):
    shutil.rmtree(next(copy.parent.glob("*/lib/*/site-packages/numpy")))
    run = play(copy).check(expect=["found no usable Python"])
    assert len(problems_in(run.output)) == 1
    assert "No module named 'numpy'" in run.output
    assert "Install the game again" in run.output
