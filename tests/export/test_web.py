"""Export for Web, with stand-ins for the pack and the template. tests/web plays real ones."""

import io
import tarfile
import zipfile

import pytest

from pings_py.export import web
from pings_py.export.pack import FOLDER, pack_name
from pings_py.export.target import ExportError
from tests.export.support import export, preset
from tests.harness.game import PROJECT
from tools.packs.archive import write_pack

PYTHON = b"all of Pyodide"
SCENE = '[gd_scene format=3]\n[node name="Main" type="Node"]\n'


def add_pack(project, platform="web", compiled=None):
    facts = {"python": "3.14", "numpy": "2", "modules": ["json"], "extras": {}, "exempt": []}
    names = "\n".join(web.compiled_modules() if compiled is None else compiled)
    files = {"python.tar.gz": PYTHON, "compiled": names.encode(), "licences": b"MIT"}
    write_pack(project / FOLDER / pack_name("web"), platform, facts, files)


@pytest.fixture
def prepare(tmp_path):
    for folder in ("project", "site", "stage"):
        (tmp_path / folder).mkdir()
    add_pack(tmp_path / "project")
    return lambda: web.prepare(*(tmp_path / name for name in ("project", "site", "stage")), "", "")


def test_the_game_gets_its_own_python_files_and_the_engines_source(prepare, tmp_path):
    (tmp_path / "project/größe.py").write_text("import json, numpy.linalg")
    assert prepare()["warnings"] == []
    archive = (tmp_path / "stage/game.tar.gz").read_bytes()
    with tarfile.open(fileobj=io.BytesIO(archive), encoding="utf-8") as tar:
        names = tar.getnames()
    assert {"game/größe.py", "lib/python3.14/site-packages/pings_py/bridge/web.py"} < set(names)
    assert not [name for name in names if name.endswith((".so", ".pyc"))]
    assert (tmp_path / "site/pings_licences.txt").read_text() == "MIT"


@pytest.mark.parametrize(
    ("name", "source", "problem"),
    [("brain.py", "import ssl", "brain.py imports ssl"), ("x" * 99 + ".py", "", "too long a path")],
)
def test_a_file_that_cant_work_there_is_named(prepare, tmp_path, name, source, problem):
    (tmp_path / "project" / name).write_text(source)
    with pytest.raises(ExportError, match=problem):
        prepare()
    assert not any((tmp_path / "site").iterdir())


def test_a_pack_of_another_engine_is_a_warning_and_of_another_platform_an_error(prepare, tmp_path):
    add_pack(tmp_path / "project", compiled=[])
    assert "uncompiled" in prepare()["warnings"][0]
    add_pack(tmp_path / "project", "macos")
    with pytest.raises(ExportError, match="not for the web"):
        prepare()


def test_godot_puts_it_in_the_main_pack_alone_or_says_what_to_add(new_game, tmp_path):
    game = new_game(PROJECT.replace("config/name", 'run/main_scene="res://main.tscn"\nconfig/name'))
    game.write("main.tscn", SCENE)
    game.write("level.tscn", SCENE)
    with zipfile.ZipFile(tmp_path / "template.zip", "w") as template:
        template.writestr("godot.html", "$GODOT_CONFIG")
    options = {"custom_template/release": tmp_path / "template.zip", "variant/thread_support": True}
    game.write("export_presets.cfg", preset(game, options, "Web", ""))
    page = tmp_path / "site/index.html"
    export(game, page, exit_code=1, expect=[f"add {pack_name('web')}", "Project export for preset"])
    assert not any(page.parent.iterdir())

    add_pack(game.path)
    export(game, page)
    assert PYTHON in page.with_suffix(".pck").read_bytes()
    assert '"gdextensionLibs":[]' in page.read_text()

    level = 'export_filter="scenes"\nexport_files=PackedStringArray("res://level.tscn")'
    game.write("export_presets.cfg", preset(game, options, "Web", level))
    export(game, tmp_path / "level.pck", "--export-pack")
    assert PYTHON not in (tmp_path / "level.pck").read_bytes()
