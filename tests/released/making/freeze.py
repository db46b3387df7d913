"""Makes the folder of the present version: `python tools/dev.py freeze`."""

import inspect
import json
import math
import shutil
import sys
import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path

from pings_py import Memory, Ping, __version__
from pings_py.cli.godot import find_godot
from pings_py.cli.project_file import ProjectFile
from pings_py.protocol import mind_replies, replies, saved
from pings_py.protocol.wire import COMMANDS
from pings_py.testing import Recording
from tests.harness.game import PROJECT, Game
from tests.released import python_api, support
from tests.released.game.keep import MOST_PINGS, Keep
from tests.released.game.vault import Vault
from tests.released.python_names import python_names

SETTINGS = f"\n[pings]\n\nlimits/max_live_pings={MOST_PINGS}\n"
SCENE_MAKER = "res://tests/released/making/plugin.cfg"


def write(file, value):
    """As JSON, with a line for each row."""

    def lines(value, depth):
        if depth == 2 or not (isinstance(value, dict) or (depth and is_table(value))):
            return json.dumps(value, ensure_ascii=False)
        if isinstance(value, list):
            return "[\n" + ",\n".join(lines(each, 2) for each in value) + "\n]"
        items = (f"{json.dumps(key)}: {lines(each, depth + 1)}" for key, each in value.items())
        return "{\n" + ",\n".join(items) + "\n}"

    def is_table(value):
        return isinstance(value, list) and len(json.dumps(value)) > 400

    file.parent.mkdir(exist_ok=True)
    file.write_bytes(f"{lines(value, 0)}\n".encode())


def classes_in(module):
    found = inspect.getmembers(module, inspect.isclass)
    return [name for name, kind in found if kind.__module__ == module.__name__]


def play_in_python(folder, stem, kind, finish):
    for name in ("whole", "midway"):
        file = folder / f"recordings/{stem}-{name}.pings"
        world = kind(before_building=partial(start, file)) if name == "whole" else kind()
        world.opening()
        opening, save = world.story, world.save_state()
        if name == "midway":
            world.start_recording(file)
        story = [*opening, support.ENDING, *world.ending()]
        world.load_state(save)
        finish(world)
        world.stop_recording()
    (folder / f"saves/{stem}.json").write_bytes(f"{json.dumps(save)}\n".encode())
    write(folder / f"saves/{stem}-story.json", {"story": story})


def finish_the_vault(vault):
    """With the commands that its story doesn't send."""
    vault.minds["Rover"].raise_awareness(vault.dog, 0.5)
    vault.minds["Sentry"].clear()
    vault.tiles.set_cell(6, 3, 0.25, sight_transmission=0.5, scent_transmission=0)
    vault.step(0.25)
    vault.demolition()


def finish_the_keep(keep):
    """With the commands that its story doesn't send."""
    keep.step(0.25)
    keep.step(2.5)
    keep.demolition()
    keep.clear()
    keep._runner.occluder = None  # Boxes answer with RayHits, and all else with RayResults.
    memory = Memory([Ping])
    keep.add_listener((0, 0, -900)).attach(memory)
    keep.emit(Ping(position=(0.5, 0, -900), occluded=True))
    keep.step(0.25)
    memory.get_traces()[0].awareness = 0.25
    keep.step(0.25)


def start(file, world):
    world.start_recording(file)
    # The format has this command, but both hosts send it before a recording can begin.
    world._host.tell(replace(world._host.engine.state.settings, max_deliveries=1000))


def play_in_godot(game, folder, stem, maker, expect=()):
    script, save = f"res://tests/released/making/{maker}", folder / f"saves/{stem}.json"
    whole, midway = (folder / f"recordings/{stem}-{name}.pings" for name in ("whole", "midway"))
    game.run_script(script, save, env={"PINGS_RECORD": whole}, expect=expect)
    run = game.run_script(script, save, midway, expect=expect)
    run.output = run.output.partition("the end")[0]
    write(folder / f"saves/{stem}-story.json", {"story": support.story_of(run)})


def save_scenes(game, folder):
    project = ProjectFile(game.path / "project.godot")
    project.append_string("editor_plugins", "enabled", SCENE_MAKER)
    project.path.write_bytes(bytes(project))
    scenes = f"tests/released/{__version__}/scenes"
    (game.path / scenes).mkdir(parents=True)
    game.run_editor("--", f"res://{scenes}", timeout=180)
    shutil.copytree(game.path / scenes, folder / "scenes")


def explanations(file, page):
    """The first ping and listener for each reason, among those that are near each other."""
    recording, found = Recording(file), {}
    places = dict(zip(page["listeners.id"], page["listeners.position"], strict=True))
    for ping in recording.pings():
        for ears, place in places.items():
            if ping.position and math.dist(ping.position, place) < (200 if ping.is_2d else 30):
                found.setdefault(recording.explain(ping, f"#{ears}").reason, [ping.number, ears])
    return found


def freeze(folder, scratch):
    for part in ("recordings", "saves"):
        (folder / part).mkdir(parents=True)
    game = Game(find_godot(), scratch / "game")
    game.write("project.godot", PROJECT + SETTINGS)
    game.install()
    game.copy_tests("tests/released")
    game.import_files(timeout=180)

    write(folder / "names/godot.json", dict(sorted(support.godot_names(game).items())))
    write(folder / "names/python.json", python_names())
    write(folder / "names/griffe.json", python_api.dump(python_api.read_source()))
    # WallSpans are only the rows inside RayHits.
    sent = sorted(COMMANDS.keys() - {"WallSpans", *classes_in(saved)})
    answered = classes_in(replies) + classes_in(mind_replies)
    messages = {"commands": [*sent, "Restore", "Outlines"], "replies": answered}
    write(folder / "names/messages.json", messages)
    save_scenes(game, folder)
    play_in_python(folder, "python", Keep, finish_the_keep)
    play_in_python(folder, "python-vault", Vault, finish_the_vault)
    play_in_godot(game, folder, "godot", "keep.gd", expect=["was refused"])
    play_in_godot(game, folder, "godot-vault", "vault.gd")
    for file in sorted(folder.glob("recordings/*.pings")):
        history = support.history_of(file) + support.history_of(file, "--pings")
        page = support.page_of(file, scratch)
        told = {"history": history, "reasons": explanations(file, page), "page": page}
        write(file.with_suffix(".json"), support.contents_of(file) | told)


def main():
    folder = support.HERE / __version__
    if folder.exists():
        sys.exit(f"{__version__} is frozen already, and stays as it is. Raise the version first.")
    with tempfile.TemporaryDirectory() as scratch:
        freeze(Path(scratch, "release"), Path(scratch))
        shutil.copytree(Path(scratch, "release"), folder)
    with support.CHECKSUMS.open("a+", newline="\n") as checksums:
        checksums.seek(0)
        listed = {line.split()[1] for line in checksums}
        for line in map(support.checksum_line, support.frozen_files()):
            if line.split()[1] not in listed:
                print(line, file=checksums)
    print(f"Froze {folder}")


if __name__ == "__main__":
    main()
