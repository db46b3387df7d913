"""Install adds two settings to project.godot, keeps every other byte, and Godot agrees."""

import json

import pytest

from pings_py.cli.game import install
from tests.cli.support import AUTOLOAD, PLUGIN
from tests.harness.game import ROOT

# «What install adds» is marked.
BUSY = f"""; [autoload] in a comment, and a stray " too.
config_version=5

[application]

config/name="Café \\"Zoë\\"; open"
config/description="Not settings:
[autoload]
Pings=1
"

[autoload] ; Keep these in order.

«{AUTOLOAD}
»Music="*res://music.gd"

[editor_plugins]

enabled = PackedStringArray(
	"res://addons/a)b/plugin.cfg"«, {PLUGIN}» ; not "res://addons/off/plugin.cfg"
)

[input]

jump={{
"deadzone": 0.5,
"events":
[]
}}"""
PLUGINS = f"[editor_plugins]\n\nenabled=PackedStringArray({PLUGIN})\n"
SECTIONS = f"[autoload]\n\n{AUTOLOAD}\n\n{PLUGINS}"

PROJECTS = {
    "busy": BUSY,
    "crlf": BUSY.replace("\n", "\r\n"),
    "bom": "\ufeff" + BUSY,
    "bom and crlf, no sections": f"\ufeffconfig_version=5\n«\n{SECTIONS}»".replace("\n", "\r\n"),
    "empty": f"«{SECTIONS}»",
    "ends in a comment": f"config_version=5 ; The end.«\n\n{SECTIONS}»",
    "ends in a header": f"config_version=5\n[autoload]«\n{AUTOLOAD}\n\n{PLUGINS}»",
    "plugin only": f"config_version=5\n{PLUGINS}«\n[autoload]\n\n{AUTOLOAD}\n»",
    "no plugin": f"[autoload]\n{AUTOLOAD}\n[editor_plugins]\nenabled=PackedStringArray(«{PLUGIN}»)",
    "not global": f'{PLUGINS}[autoload]\nPings="«*»res://addons/pings/runtime/pings.gd"\n',
    # To Godot these are part of the next setting's name, and no header at all.
    "header after a bom": f"\ufeff[autoload]\nconfig_version=5\n«\n{SECTIONS}»",
    "header after a hash": f"config_version=5\n# Mine\n[autoload]\nA=1\n«\n{SECTIONS}»",
}

READ_SETTINGS = """extends MainLoop
func _process(_delta):
	var names = ["autoload/Pings", "editor_plugins/enabled"]
	print(JSON.stringify(names.map(ProjectSettings.get_setting)))
	return true
"""


def before(marked):
    return "".join(part.split("»")[-1] for part in marked.split("«"))


@pytest.mark.parametrize("name", PROJECTS)
def test_only_the_two_settings_are_added(tmp_path, name):
    project = tmp_path / "project.godot"
    project.write_bytes(before(PROJECTS[name]).encode())
    for _ in range(2):
        install(tmp_path)
        assert project.read_bytes().decode() == PROJECTS[name].replace("«", "").replace("»", "")


@pytest.mark.parametrize("name", PROJECTS)
def test_godot_reads_both_settings(new_game, name):
    game = new_game(before(PROJECTS[name]))
    run = game.run("--script", game.write("read.gd", READ_SETTINGS))
    autoload, plugins = json.loads(run.lines[-1])
    assert autoload == "*res://addons/pings/runtime/pings.gd"
    assert plugins[-1] == "res://addons/pings/plugin.cfg"


def test_an_autoload_that_the_editor_saved_by_uid_is_ours(tmp_path):
    uid = (ROOT / "addons/pings/runtime/pings.gd.uid").read_text().strip()
    text = f'[autoload]\nPings="*{uid}"\n{PLUGINS}'
    (tmp_path / "project.godot").write_text(text)
    install(tmp_path)
    assert (tmp_path / "project.godot").read_text() == text
