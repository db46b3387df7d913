"""Exported games in a browser. `python tools/dev.py web` builds the template and runs these."""

import base64
import gzip
import json
import shutil
import time

import pytest

from pings_py.export.pack import FOLDER, pack_name
from tests.compiled.test_pyodide import same_bytes_under_pyodide
from tests.export.support import export, preset
from tests.harness.game import ROOT, Game
from tests.web.browser import Player, served
from tools.compiler import building
from tools.godot_builds.web import web_template
from tools.web import compiler
from tools.web.pack import write_web_pack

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


@pytest.fixture(scope="module")
def project(godot, tmp_path_factory):
    game = Game(godot, tmp_path_factory.mktemp("web") / "project")
    for folder in ("scenes/topdown", "scenes/shared"):
        shutil.copytree(ROOT / folder, game.path / folder)
    game.copy_tests("tests/web/games")
    game.write("tests/web/games/größe.txt", "grüß dich")
    game.write("main.tscn", MAIN)
    settings = (ROOT / "project.godot").read_text().replace("scenes/yard/yard", "main")
    game.write("project.godot", settings + FOR_THE_TEMPLATE)
    game.install()
    write_web_pack(game.path / FOLDER / pack_name("web"))
    game.import_files(timeout=300)
    return game


def exported(project, name, threads=False, how="--export-release", file="index.html"):
    options = {"custom_template/release": web_template(threads=False), "variant/thread_support": threads}
    options["pings/extra_files"] = "tests/*.txt"
    project.write("export_presets.cfg", preset(project, options, "Web", ""))
    export(project, project.path.with_name(name) / file, how)
    return project.path.with_name(name)


@pytest.fixture(scope="module")
def site(project):
    return exported(project, "site")


@pytest.fixture
def player(tmp_path):
    player = Player(shutil.which("chromium"), tmp_path / "profile")
    yield player
    player.close()


def play(player, folder, address, *arguments):
    page = (folder / "index.html").read_text()
    given = f'"args":{json.dumps(["--audio-driver", "Dummy", "--", *arguments])}'
    (folder / "play.html").write_text(page.replace('"args":[]', given))
    player.visit(address + "play.html")


def said(player):
    """The game's lines, which follow Godot's own."""
    last_of_godots = player.wait_for("Build configuration")
    return player.console[player.console.index(last_of_godots) + 1 :]


def check_it_was_quiet(player, address):
    assert not [problem for problem in player.problems if "exceptionDetails" in problem]
    assert [url for url in player.requests if not url.startswith((address, "blob:"))] == []


def test_the_compiled_engine_gives_the_same_bytes_in_node(tmp_path):
    building.build(compiler.toolchain(tmp_path), ROOT / "pings_py/compiled")
    try:
        assert same_bytes_under_pyodide() == "compiled"
    finally:
        shutil.rmtree(ROOT / "pings_py/compiled" / compiler.PLATFORM)


def test_the_top_down_demo_gives_the_desktops_log(project, site, player):
    desktop = project.run_scene(TOP_DOWN, "--autoplay").lines
    story = desktop[desktop.index("The thief runs along the concrete.") :]
    with served(site) as address:
        play(player, site, address, TOP_DOWN, "--autoplay")
        player.wait_for("spots the thief")
        picture = ROOT / "build/web.png"
        picture.parent.mkdir(exist_ok=True)
        picture.write_bytes(base64.b64decode(player.call("Page.captureScreenshot")["data"]))
        player.wait_for(story[-1])
    assert said(player) == story
    check_it_was_quiet(player, address)


@pytest.mark.parametrize("threads", [False, True])
def test_all_that_a_game_does_while_python_loads_has_its_effect(project, site, player, threads):
    """With threads only the preset and the server differ: the template has none."""
    folder = exported(project, "threads", threads) if threads else site
    with served(folder, is_isolated=threads) as address:
        play(player, folder, address, f"{GAMES}/first.gd")
        player.wait_for("The end.")
        assert player.ask("crossOriginIsolated") == threads
    lines = said(player)
    assert sorted(lines) == sorted(
        [
            *("starting: true", "Python says grüß dich", "numpy [0.5, 0]", "waited: true"),
            *("started: web", "Heard at 0.5", "threaded", "after it", "inline [4.0]"),
            *("awaited []", "lost: []", "loaded: []", "The end."),
        ]
    )
    assert lines[lines.index("threaded") + 1] == "after it"
    check_it_was_quiet(player, address)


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


def test_the_start_and_the_steps_are_measured(project, site, player):
    desktop = project.run_scene("res://main.tscn", f"{GAMES}/steps.gd").lines[-3:-1]
    with served(site) as address:
        began = time.monotonic()
        play(player, site, address, f"{GAMES}/steps.gd")
        player.wait_for("Python took")
        print(f"{time.monotonic() - began:.1f} s from opening the page to Pings.started")
        player.wait_for("The end.")
    web = said(player)
    print("In Chromium:", *web[:3], "On the desktop:", *desktop, sep="\n")
    assert [line.split(",")[0] for line in web[1:3]] == [line.split(",")[0] for line in desktop]
