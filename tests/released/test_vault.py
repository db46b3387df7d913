"""A release's saves from the middle of an alert load whole, and the break-in plays as it did."""

import json

import pytest

from tests.released.game.vault import Vault
from tests.released.support import ENDING, VAULT, WITH_VAULT, ending_of, read, story_of

each_release = pytest.mark.parametrize("release", WITH_VAULT, ids=lambda folder: folder.name)
first_release = pytest.mark.parametrize("release", WITH_VAULT[:1], ids=lambda folder: folder.name)


def whole_story(release, host):
    return read(release / f"saves/{host}-vault-story.json")["story"]


def ending_in_python(save):
    vault = Vault()
    return vault.load_state(save), vault.ending()


def test_a_save_of_the_present_code_goes_on():
    vault = Vault()
    vault.opening()
    save = json.loads(json.dumps(vault.save_state()))
    assert ending_in_python(save) == ([], vault.ending())


@each_release
def test_a_python_save_goes_on(release):
    missing, ending = ending_in_python(read(release / "saves/python-vault.json"))
    assert (missing, ending) == ([], ending_of(whole_story(release, "python")))


@each_release
def test_a_godot_save_goes_on(release, game, transport):
    run = game.run_script(VAULT, release / "saves/godot-vault.json", transport=transport)
    assert "missing []" in run.lines
    assert ending_of(story_of(run)) == ending_of(whole_story(release, "godot"))


@each_release
def test_the_python_game_plays_as_it_did(release):
    vault = Vault()
    vault.opening()
    assert [*vault.story, ENDING, *vault.ending()] == whole_story(release, "python")


@each_release
def test_the_godot_game_plays_as_it_did(release, game, transport):
    assert story_of(game.run_script(VAULT, transport=transport)) == whole_story(release, "godot")


def added(part):
    return lambda save: save["added_state"].pop(part)


def of_traces(part):
    return lambda save: [trace.pop(part, None) for trace in save["added_state"]["mind_traces"]]


LOSSES = {
    **{part: added(part) for part in ("ambient_light", "searches", "looks")},
    "watched": lambda save: [ping.pop("watched", None) for ping in save["pings"]],
    "trail": lambda save: [ping["schedule"].pop("trail", None) for ping in save["pings"]],
    **{part: of_traces(part) for part in ("contacts", "told_by", "velocity", "goal")},
    "raised_by": lambda save: save["added_state"]["mind_traces"][0]["raised_by"].clear(),
    "waiting_rays": lambda save: save["waiting_rays"].clear(),
}


@first_release
@pytest.mark.parametrize("part", LOSSES)
def test_the_story_would_show_a_part_that_is_lost(release, part):
    save = read(release / "saves/python-vault.json")
    LOSSES[part](save)
    assert ending_in_python(save)[1] != ending_of(whole_story(release, "python"))


@first_release
@pytest.mark.parametrize("host", ["python", "godot"])
@pytest.mark.parametrize("part", LOSSES)
def test_the_saves_have_every_part(release, host, part):
    file = release / f"saves/{host}-vault.json"
    LOSSES[part](save := read(file))
    assert save != read(file)
