"""The manual's own examples, in an empty project."""

import re
import subprocess
import sys

from tests.addon.editor.levels import scene
from tests.harness.game import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
NAMED_BLOCK = re.compile(r"^```\w+\n(# (\w+\.(?:gd|py))\n.*?)^```", re.MULTILINE | re.DOTALL)

LEVEL = scene(
    [
        ("Level", "Node3D", "res://play.gd"),
        ("First", "Node3D", "res://first.gd"),
        ("Network", "Node", "res://network.gd"),
        ("Saves", "Node", "res://saves.gd"),
        ("Lever", "Node", "res://lever.gd"),
        ("Observer", "Node3D", "observer_3d"),
        ("Guard", "Node3D", None, "position = Vector3(0, 0, 25)"),
        ("Guard/Activator", "VisibleOnScreenNotifier3D", "activator_3d"),
        ("Guard/Ears", "Area3D", "listener_3d"),
        ("Guard/Ears/Patrol", "Node", "res://patrol.gd"),
        ("Kennel", "Node3D", "res://kennel.gd"),
        ("Kennel/Ears", "Area3D", "listener_3d"),
        ("Kennel/Ears/Dog", "Node", "python_component", 'file = "res://dog.py"'),
    ]
)

PLAY = """extends Node3D
func _ready():
	await get_tree().create_timer(0.1).timeout
	print("turned: ", rotation.y > 0)
	var hum := Ping.new()
	hum.radius = 20
	hum.duration = INF
	hum.interval = 0.2
	Pings.emit(hum, $Guard)
	$Lever.call_server(&"pull", 2.0)
	$Saves.save_game()
	Pings.clear()
	$Saves.load_game()
	await get_tree().create_timer(0.1).timeout
	get_tree().quit()
"""


def test_the_examples_do_what_their_pages_say(new_game):
    game = new_game()
    blocks = [found for page in PAGES for found in NAMED_BLOCK.findall(page.read_text("utf-8"))]
    # Those that are left out need Beehave and GUT.
    for source, name in blocks:
        if name not in ("watch.gd", "go_and_look.gd", "test_ears.gd"):
            game.write(name, source)
    game.write("play.gd", PLAY)
    game.write("level.tscn", LEVEL)
    game.import_files()
    printed = set(game.run_scene("res://level.tscn").lines)
    assert {
        "Heard at 0.5",
        "barked [5.0]",
        "turned: true",
        "Not found: []",
        "Who's there?",
    } <= printed
    command = [sys.executable, "-m", "pytest", "-q", "test_dog.py"]
    assert "1 passed" in subprocess.check_output(command, cwd=game.path, text=True)


def test_the_readmes_test_of_the_yard_passes(demo_level):
    (example,), names = re.findall(r"(?s)```python\n(.*?)```", PAGES[0].read_text("utf-8")), {}
    exec(example.replace('"scenes/yard/yard.level"', repr(str(demo_level("yard")))), names)
    names["test_the_gate_can_be_reached_unseen"]()


def test_every_link_leads_somewhere():
    for page in PAGES:
        for path, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
            target = page.parent / path if path else page
            assert target.exists(), f"{page.name}: {path}"
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text("utf-8").lower(), re.MULTILINE)
                slugs = [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]
                assert anchor in slugs, f"{page.name}: {path}#{anchor}"


def test_every_source_file_that_a_page_names_is_there():
    folders = ("pings_py", "addons", "tools", "tests", "benchmarks", "scenes")
    files = [file.as_posix() for folder in folders for file in (ROOT / folder).rglob("*.*")]
    # A name with no folder, or in these, is a file of the reader's game.
    paths = re.compile(r"`((?!ai/|code/)[\w/]+/\w+\.(?:py|gd|c|h))`")
    for page in PAGES:
        for path in paths.findall(page.read_text("utf-8")):
            assert any(file.endswith(f"/{path}") for file in files), f"{page.name}: {path}"


def test_every_folder_that_the_architecture_names_is_there():
    files = [
        file.as_posix()
        for top in ("pings_py", "addons", "tools")
        for file in (ROOT / top).rglob("*.*")
    ]
    for folder in re.findall(r"`([\w/]+/)`", (ROOT / "docs/architecture.md").read_text("utf-8")):
        assert any(f"/{folder}" in file for file in files if "__pycache__" not in file), folder
