"""Exported games in a browser. `python tools/dev.py web` builds the templates and runs these."""

import base64
import gzip
import json
import re
import shutil
import time
import zipfile

import pytest

from pings_py.export.pack import FOLDER
from tests.compiled.test_pyodide import same_bytes_under_pyodide
from tests.export.support import export, preset
from tests.harness.game import ROOT, Game
from tests.packs.built import built_pack
from tests.web.browser import ISOLATION, Player, served
from tools.compiler import building
from tools.godot_builds.web import web_template
from tools.web import compiler

GAMES = "res://tests/web/games"
TOP_DOWN = "res://scenes/topdown/topdown.tscn"
MAIN = f"""[gd_scene format=3]
[ext_resource type="Script" path="{GAMES}/main.gd" id="1"]
[node name="Main" type="Node"]
script = ExtResource("1")
"""
# The template has no WebP and no 3D physics.
FOR_THE_TEMPLATE = """textures/lossless_compression/force_png=true
[physics]
3d/physics_engine="Dummy"
"""
NO_PYTHON = {"PATH": "/gone"}
# The least that docs/web.md asks for. Godot itself needs what is inline, and the images.
POLICY = {
    "Content-Security-Policy": "default-src 'self'; style-src 'unsafe-inline'; "
    "img-src 'self' blob:; connect-src 'self' blob:; "
    "script-src 'self' 'unsafe-inline' 'unsafe-eval' blob:"
}
with_and_without_threads = pytest.mark.parametrize(
    "threads", [False, True], ids=["plain", "threads"]
)


@pytest.fixture(scope="module")
def project(godot, pytestconfig, tmp_path_factory):
    """Its editor has the zip and the web's pack, and no other Python."""
    game = Game(godot, tmp_path_factory.mktemp("web") / "project")
    for folder in ("scenes/topdown", "scenes/shared"):
        shutil.copytree(ROOT / folder, game.path / folder)
    game.copy_tests("tests/web/games")
    game.write("tests/web/games/größe.txt", "grüß dich")
    game.write("main.tscn", MAIN)
    settings = (ROOT / "project.godot").read_text().replace("scenes/yard/yard", "main")
    game.write("project.godot", settings + FOR_THE_TEMPLATE)
    with zipfile.ZipFile(built_pack(pytestconfig).with_suffix(".zip")) as archive:
        archive.extractall(game.path)
    shutil.copy(built_pack(pytestconfig, "web"), game.path / FOLDER)
    game.import_files(env=NO_PYTHON, timeout=300)
    return game


def exported(project, name, threads=False, how="--export-release", file="index.html", more=None):
    """The folder, exported when it is first asked for."""
    folder = project.path.with_name(name)
    if not (folder / file).exists():
        options = {
            "custom_template/release": web_template(threads=threads),
            "variant/thread_support": threads,
            "pings/extra_files": "tests/*.txt",
        }
        project.write("export_presets.cfg", preset(project, options | (more or {}), "Web", ""))
        export(project, folder / file, how, env=NO_PYTHON)
    return folder


@pytest.fixture
def threads():
    return False


@pytest.fixture
def site(project, threads):
    return exported(project, "threads" if threads else "plain", threads)


@pytest.fixture
def player(tmp_path):
    player = Player(shutil.which("chromium"), tmp_path / "profile")
    yield player
    player.close()


def give_arguments(folder, *arguments):
    page = folder / "index.html"
    given = f'"args":{json.dumps(["--audio-driver", "Dummy", "--", *arguments])}'
    page.write_text(re.sub(r'"args":\[.*?]', given, page.read_text()))


def play(player, folder, address, *arguments):
    give_arguments(folder, *arguments)
    player.visit(address + "index.html")


def said(player):
    """The game's lines, which follow Godot's own."""
    last_of_godots = player.wait_for("Build configuration")
    lines = player.console[player.console.index(last_of_godots) + 1 :]
    # Emscripten's own, once, when Godot first waits for one of its threads.
    return [line for line in lines if not line.startswith("Blocking on the main thread")]


def check_it_was_quiet(player, address):
    assert not [problem for problem in player.problems if "exceptionDetails" in problem]
    assert not [problem for problem in player.problems if "Content Security" in str(problem)]
    assert [url for url in player.requests if not url.startswith((address, "blob:"))] == []


def test_the_compiled_engine_gives_the_same_bytes_in_node(tmp_path):
    building.build(compiler.toolchain(tmp_path), ROOT / "pings_py/compiled")
    try:
        assert same_bytes_under_pyodide() == "compiled"
    finally:
        shutil.rmtree(ROOT / "pings_py/compiled" / compiler.PLATFORM)


@with_and_without_threads
def test_the_top_down_demo_gives_the_desktops_log(project, site, player, threads):
    desktop = project.run_scene(TOP_DOWN, "--autoplay", env=NO_PYTHON).lines
    story = desktop[desktop.index("The thief creeps past the doorway.") :]
    with served(site, ISOLATION if threads else None) as address:
        play(player, site, address, TOP_DOWN, "--autoplay")
        player.wait_for("picks up a trail")
        picture = ROOT / f"build/web-{site.name}.png"
        picture.parent.mkdir(exist_ok=True)
        picture.write_bytes(base64.b64decode(player.call("Page.captureScreenshot")["data"]))
        player.wait_for(story[-1])
    assert said(player) == story
    check_it_was_quiet(player, address)


@with_and_without_threads
def test_all_that_a_game_does_while_python_loads_has_its_effect(site, player, threads):
    """Under a policy that refuses every other host, which also binds the threads."""
    with served(site, POLICY | ISOLATION if threads else POLICY) as address:
        play(player, site, address, f"{GAMES}/first.gd")
        player.wait_for("The end.")
        assert player.ask("crossOriginIsolated") == threads
    lines = said(player)
    assert sorted(lines) == sorted(
        [
            *("starting: true", "Python says grüß dich", "numpy [0.5, 0]", "waited: true"),
            *("started: web", "Heard at 0.5", "threaded", "after it", "inline [4.0]"),
            *("awaited []", "lost: []", "loaded: []", "The end."),
            f"on a thread of its own: {json.dumps(threads)}",
        ]
    )
    assert lines[lines.index("threaded") + 1] == "after it"
    check_it_was_quiet(player, address)


def test_a_progressive_web_app_has_threads_on_any_server_and_then_plays_with_none(project, player):
    folder = exported(project, "app", threads=True, more={"progressive_web_app/enabled": True})
    give_arguments(folder, f"{GAMES}/first.gd")
    install = "navigator.serviceWorker.register('index.service.worker.js')"
    with served(folder) as address:
        # Godot's page would do this itself, but waits only two seconds for it.
        player.visit(address + "index.offline.html")
        ready = f"{install}.then(() => navigator.serviceWorker.ready)"
        player.call("Runtime.evaluate", expression=ready, awaitPromise=True)
        player.visit(address + "index.html")
        player.wait_for("The end.")
    player.visit(address + "index.html")
    player.wait_for("The end.")
    assert {"started: web", "lost: []", "on a thread of its own: true"} <= {*player.console}


def test_a_damaged_python_is_one_error_and_the_game_goes_on(site, player, tmp_path):
    folder = shutil.copytree(site, tmp_path / "damaged")
    content = bytearray((folder / "index.pck").read_bytes())
    content[len(content) // 2 : len(content) // 2 + 64] = bytes(64)
    (folder / "index.pck").write_bytes(content)
    with served(folder) as address:
        play(player, folder, address, f"{GAMES}/steps.gd")
        player.wait_for("The end.")
    [error] = [line for line in player.console if line.startswith("ERROR")]
    assert "Python can't start" in error


def test_python_adds_at_most_12_mb_and_a_pack_alone_has_it_too(project, site):
    alone = exported(project, "alone", how="--export-pack", file="index.pck")
    assert (alone / "index.pck").stat().st_size > 10e6
    added = [(site / name).read_bytes() for name in ("index.pck", "pings_licences.txt")]
    size = len(gzip.compress(b"".join(added)))
    print(f"{size / 1e6:.2f} MB compressed, with the addon's scripts and the demo")
    assert size < 12e6


@with_and_without_threads
def test_the_start_and_the_steps_are_measured(project, site, player, threads):
    desktop = project.run_scene("res://main.tscn", f"{GAMES}/steps.gd", env=NO_PYTHON).lines[-3:-1]
    with served(site, ISOLATION if threads else None) as address:
        began = time.monotonic()
        play(player, site, address, f"{GAMES}/steps.gd")
        player.wait_for("Python took")
        print(f"{time.monotonic() - began:.1f} s from opening the page to Pings.started")
        player.wait_for("The end.")
    web = said(player)
    print("In Chromium:", *web[:3], "On the desktop:", *desktop, sep="\n")
    assert [line.split(",")[0] for line in web[1:3]] == [line.split(",")[0] for line in desktop]
