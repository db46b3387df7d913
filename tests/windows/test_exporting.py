"""Python's half of an export, on the zip's own Python, as a Windows editor starts it."""

import json
import shutil
import tarfile
import zipfile

import pytest

from pings_py.export.pack import FOLDER, pack_name
from tests.harness.process import TIMEOUT, run_process
from tests.harness.wine import SLOWNESS, windows_game
from tests.packs.built import built_pack
from tools.godot_builds import wine

# What export_plugin.gd does, which only an editor can load.
ASK = """extends Node
const Boot := preload("res://addons/pings/bridge/boot.gd")
const Probe := preload("res://addons/pings/bridge/probe.gd")
const PythonFinder := preload("res://addons/pings/bridge/python_finder.gd")
func _ready():
	var entry := "main('%s')" % OS.get_cmdline_user_args()[0]
	var arguments := Boot.child_arguments("request", entry, "export")
	print(JSON.stringify(Probe.ask(PythonFinder.new(0).find().executable, arguments, 0)))
	get_tree().quit()
"""
BRAIN = "import numpy.linalg, pings_py\nprint('inverse', numpy.linalg.inv([[2.0]]))\n"
UNSET = ("template", "runtime_folder", "numpy_wheel", "extra_files", "excluded_files")
SIGNING = ("codesign", "identity", "custom_options", "entitlements/app_sandbox/enabled")


@pytest.fixture
def project(tmp_path):
    folder = tmp_path / "Zoë's 游戏"
    for name in (FOLDER, "größe", ".stage", "my build"):
        (folder / name).mkdir(parents=True)
    (folder / "größe/brain.py").write_text(BRAIN)
    return folder


def export(config, project, system):
    request = dict.fromkeys(UNSET, "") | {
        "project": f"Z:{project}/",
        "output": "my build/game",
        "stage": f"Z:{project}/.stage",
        "system": system,
        "features": ["x86_64"],
        "transport": "auto",
        "codesign": dict.fromkeys(SIGNING),
    }
    run = windows_game(config).run_script(ASK, json.dumps(request).encode().hex())
    answer = json.loads(run.lines[-1])
    assert answer.get("warnings") == [], answer
    return answer


def check_the_brain_runs(bundle, python, env):
    assert list(bundle.glob("game/größe/__pycache__/brain.*.pyc"))
    folder = bundle / "game/größe"
    script = f"import sys; sys.path.append({str(folder)!a}); import brain"
    run = run_process([*python, "-c", script], env, TIMEOUT * SLOWNESS).check()
    assert run.lines == ["inverse [[0.5]]"]


def test_for_windows(pytestconfig, project):
    with zipfile.ZipFile(pytestconfig.option.wine) as archive:
        archive.extract(str(FOLDER / pack_name("windows-x86_64")), project)
    export(pytestconfig, project, "Windows")
    bundle = project / "my build/pings_windows_x86_64"
    check_the_brain_runs(bundle, [wine.WINE, bundle / "python.exe"], wine.VARIABLES)


def test_for_linux(pytestconfig, project):
    shutil.copy(built_pack(pytestconfig), project / FOLDER)
    export(pytestconfig, project, "Linux")
    bundle = project / "my build/pings_linux_x86_64"
    (bundle / "bin/python3").chmod(0o755)  # as the game does, since Windows has no such bit
    check_the_brain_runs(bundle, [bundle / "bin/python3"], {})


def test_for_the_web(pytestconfig, project):
    shutil.copy(built_pack(pytestconfig, "web"), project / FOLDER)
    assert len(export(pytestconfig, project, "Web")["packed"]) == 3
    with tarfile.open(project / ".stage/game.tar.gz", encoding="utf-8") as archive:
        assert "game/größe/brain.py" in archive.getnames()
