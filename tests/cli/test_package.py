"""A wheel built from the checkout works outside it, and `pings demo` runs its scenes."""

import shutil
import sys
import sysconfig
import zipfile
from pathlib import Path

import numpy as np
import pytest

from pings_py.compiled.names import this_platform
from tests.cli.support import copy_checkout, refusal, run, snapshot
from tests.compiled.support import require_compiled
from tests.harness.game import ROOT
from tests.harness.shared import once, require_godot, require_transport
from tools.compiler import CompileError
from tools.wheel import binaries_of_a_release, write_wheel

SOURCES = ["pyproject.toml", "README.md", "LICENSE", ".gitignore", "tools", "pings_py", "addons"]
SCENE = """[gd_scene format=3]
[ext_resource type="Script" path="res://scenes/{name}/{name}.gd" id="1"]
[node name="Demo" type="Node"]
script = ExtResource("1")
"""
DEMOS = {
    "yard": 'Pings.step(0.1); print(OS.get_cmdline_user_args(), " ", Pings.transport); '
    "get_tree().quit()",
    "broken": 'get_node_or_null("Nobody").get_name()',
    "complaining": 'push_error("no guards"); get_tree().quit()',
    "endless": "pass",
}


def small_checkout(folder):
    """With small demos in place of the real ones."""
    source = copy_checkout(folder / "source", *SOURCES)
    (source / "project.godot").write_text(
        'config_version=5\n[autoload]\nPings="*res://addons/pings/runtime/pings.gd"\n'
        '[rendering]\nrenderer/rendering_method="gl_compatibility"\n'
    )
    for name, body in DEMOS.items():
        scene = source / f"scenes/{name}/{name}.tscn"
        scene.parent.mkdir(parents=True)
        scene.write_text(SCENE.format(name=name))
        scene.with_suffix(".gd").write_text(f"extends Node\nfunc _ready():\n\t{body}\n")
    (source / "addons/pings/.local").mkdir()
    (source / "addons/pings/.local/python.txt").write_text("/the/builder/python\n")
    return source


def build_wheel(folder, **environment):
    """Build as pip does from an sdist."""
    source = small_checkout(folder)
    build = [sys.executable, "-m", "hatchling", "build", "-d", folder, "-t"]
    assert run(*build, "sdist", cwd=source).returncode == 0
    run("tar", "xf", *folder.glob("*.tar.gz"), cwd=folder)
    result = run(*build, "wheel", cwd=next(folder.glob("godot_pings-*/")), **environment)
    assert result.returncode == 0, result.stderr
    return next(folder.glob("*.whl"))


class Installation:
    """A venv that holds the wheel and borrows our numpy, so that it needs no network."""

    def __init__(self, folder):
        self.folder = Path(folder)
        venv = str(self.folder / "venv")
        self.paths = sysconfig.get_paths("venv", {"base": venv, "platbase": venv})
        self.python = Path(self.paths["scripts"], "python")

    def create(self, **environment):
        return self.install(build_wheel(self.folder, **environment))

    def install(self, package):
        run(sys.executable, "-m", "venv", "--without-pip", self.folder / "venv")
        # A folder named in a .pth file has its own .pth files ignored, so the checkout stays out.
        Path(self.paths["purelib"], "numpy.pth").write_text(str(Path(np.__file__).parents[1]))
        pip = [sys.executable, "-m", "pip", "--python", self.python]
        offline = ["--no-index", "--no-deps", "--no-build-isolation"]
        result = run(*pip, "install", *offline, "--ignore-installed", package)
        assert result.returncode == 0, result.stderr
        return str(self.folder)

    def pings(self, *arguments, **environment):
        folders = {f"XDG_{kind}_HOME": self.folder / kind for kind in ("CACHE", "CONFIG", "DATA")}
        command = self.python.with_name("pings")
        return run(
            command, *arguments, cwd=self.folder, GODOT=require_godot(), **folders, **environment
        )


@pytest.fixture(scope="module")
def wheel(pytestconfig, tmp_path_factory, godot):
    def create():
        installation = Installation(tmp_path_factory.mktemp("wheel"))
        folder = installation.create()
        installation.pings("demo")  # so that the tests don't all import at once
        return folder

    return Installation(once(pytestconfig, "wheel", create))


def test_a_wheel_installs_an_addon_that_embeds_its_python(wheel, new_game):
    require_transport("embedded")
    game = new_game(install=False)
    assert wheel.pings("install", game.path).returncode == 0
    findings = wheel.pings("doctor", game.path, PINGS_COMPILED=None).stdout
    assert f"embedded, with {wheel.python}" in findings
    assert "ok    engine     compiled" in findings
    (file,) = wheel.folder.glob("*.whl")
    assert "-cp311-abi3-" in file.name
    with zipfile.ZipFile(file) as archive:
        assert not [name for name in archive.namelist() if "/.local/" in name]


def test_pip_installs_it_straight_from_a_git_repository(tmp_path, new_game):
    require_compiled()
    source = small_checkout(tmp_path)
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com"]
    for command in (["init"], ["add", "."], ["commit", "-m", "Add Pings"]):
        assert run(*git, *command, cwd=source).returncode == 0
    installation = Installation(tmp_path)
    installation.install(f"git+{source.as_uri()}")
    shutil.rmtree(source)

    game = new_game(install=False)
    assert installation.pings("install", game.path).returncode == 0
    assert (game.path / "addons/pings/plugin.cfg").is_file()
    played = installation.pings("demo").stdout
    assert '["--autoplay"] ' in played
    assert "uncompiled" not in played


def test_with_no_compiler_the_build_asks_for_one_and_fails_if_it_gets_none(tmp_path):
    source = small_checkout(tmp_path)
    script = "from hatchling import build; print(build.get_requires_for_build_wheel())"
    ask = [sys.executable, "-c", script]
    assert "ziglang" in run(*ask, cwd=source, PATH="", CC=None).stdout
    assert "ziglang" not in run(*ask, cwd=source, CC=sys.executable).stdout

    result = run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", cwd=source, CC="gone")
    assert result.returncode == 1
    assert "The native library can't be built: error: CC names" in result.stderr
    assert "The engine's modules can't be built" in result.stderr
    assert "install the wheel from Pings' release" in result.stderr
    assert not list(source.rglob("*.whl"))


def test_if_that_is_allowed_the_process_transport_and_the_source_take_over(tmp_path, new_game):
    wheel = Installation(Installation(tmp_path).create(CC="gone", PINGS_ALLOW_UNCOMPILED=1))
    assert next(tmp_path.glob("*.whl")).name.endswith("-py3-none-any.whl")
    game = new_game(install=False)
    assert wheel.pings("install", game.path).returncode == 0
    findings = wheel.pings("doctor", game.path, PINGS_COMPILED=None).stdout
    assert f"process, with {wheel.python}" in findings
    assert "note  engine     the engine runs uncompiled" in findings
    assert "Fix: install the wheel from Pings' release" in findings


def test_a_releases_wheel_has_every_platforms_binaries_and_needs_no_compiler(tmp_path, new_game):
    require_compiled()
    require_transport("embedded")
    binaries = tmp_path / "binaries"
    shutil.copytree(ROOT / "addons/pings/native/bin", binaries / "native")
    here = f"compiled/{this_platform()}"
    shutil.copytree(ROOT / "pings_py" / here, binaries / here)
    with pytest.raises(CompileError, match=r"the wheel would lack \S*libpings"):
        write_wheel(tmp_path, binaries)
    for name in binaries_of_a_release():
        (binaries / name).parent.mkdir(exist_ok=True)
        (binaries / name).touch()
    file = write_wheel(tmp_path, binaries)
    assert file.name.endswith("-py3-none-any.whl")

    wheel = Installation(Installation(tmp_path).install(file))
    game = new_game(install=False)
    assert wheel.pings("install", game.path).returncode == 0
    assert (game.path / "addons/pings/native/bin/libpings.windows.arm64.dll").is_file()
    assert any(Path(wheel.paths["purelib"]).glob("pings_py/compiled/windows-arm64/*.pyd"))
    findings = wheel.pings("doctor", game.path, PINGS_COMPILED=None, PATH="").stdout
    assert f"embedded, with {wheel.python}" in findings
    assert "ok    engine     compiled" in findings


def test_a_broken_numpy_is_one_line_with_a_fix(wheel, tmp_path):
    (tmp_path / "numpy.py").write_text("raise RuntimeError('built for another CPU')")
    line = refusal(wheel.pings("doctor", PYTHONPATH=tmp_path))
    assert "numpy doesn't load (built for another CPU)" in line
    assert "pip install" in line


def test_with_no_display_the_yard_plays_itself(wheel, transport):
    result = wheel.pings("demo", PINGS_TRANSPORT=transport)
    assert result.returncode == 0
    assert f'["--autoplay"] {transport}\n' in result.stdout
    assert "Importing" not in result.stdout


def test_with_a_display_the_player_plays(wheel, display):
    result = wheel.pings("demo", DISPLAY=display)
    assert result.returncode == 0
    assert "\n[] " in result.stdout
    assert "--autoplay" in wheel.pings("demo", "--headless", DISPLAY=display).stdout


def test_a_demo_writes_nothing_into_site_packages(wheel):
    package = Path(wheel.paths["purelib"], "pings_py")
    record = next(package.parent.glob("*.dist-info/RECORD")).read_text()
    files = [file.relative_to(package.parent).as_posix() for file in snapshot(package)]
    assert "pings_py/godot_project/scenes/yard/yard.tscn" in files
    assert [name for name in files if name not in record] == []


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["broken"], "SCRIPT ERROR"),
        (["complaining"], "ERROR: no guards"),
        (["endless", "--timeout", "1"], "didn't finish in time"),
        (["moat"], "choose from: broken, complaining, endless, yard"),
    ],
)
def test_a_demo_that_goes_wrong_fails(wheel, arguments, cause):
    assert cause in refusal(wheel.pings("demo", *arguments))
