"""The generator: what is stale is caught, and the reference is whole."""

import re
import sys

import pytest

from pings_py.protocol import settings
from tests.cli.support import copy_checkout, run
from tests.harness.game import ROOT
from tests.released.support import read

RELEASED = max((ROOT / "tests/released").glob("0.*")) / "names"


@pytest.fixture
def checkout(tmp_path):
    (tmp_path / "docs").mkdir()
    pages = [f"docs/{name}.md" for name in ("reference-godot", "reference-python", "settings")]
    return copy_checkout(tmp_path, "addons", "pings_py", "tools", "pyproject.toml", *pages)


def generate(checkout, *options):
    return run(sys.executable, checkout / "tools/generate.py", *options)


def test_what_is_stale_is_named_and_then_mended(checkout):
    spoiled = {
        "addons/pings/native/constants.h": ("INDEX_BITS (24)", "INDEX_BITS (20)"),
        "addons/pings/nodes/ping_portal_3d.gd": ("var openness := 1.0", "var openness := 0.5"),
        "addons/pings/nodes/ping_room_2d.gd": ("extends Node2D", "extends Control"),
        "docs/settings.md": ("pings/engine/seed", "pings/seed"),
        "pings_py/api/ping.py": ("radius: float = 1.0", "radius: float = no_such_name"),
    }
    for name, (good, bad) in spoiled.items():
        (checkout / name).write_text((checkout / name).read_text().replace(good, bad))

    result = generate(checkout, "--check")
    assert result.returncode == 1
    assert set(spoiled) <= set(result.stdout.splitlines())
    assert all(bad in (checkout / name).read_text() for name, (_, bad) in spoiled.items())

    assert sorted(generate(checkout).stdout.split()) == ["Wrote:", *spoiled]
    for name in spoiled:
        assert (checkout / name).read_text() == (ROOT / name).read_text()
    assert generate(checkout, "--check").returncode == 0


def test_a_field_of_a_base_class_shows_everywhere(checkout):
    schema, anchor = checkout / "pings_py/protocol/entities.py", "\n\nclass PutResponders"
    field = '    tilt: Floats = field(np.float64, 2.5, checks.angle)\n    """Up or `mask`."""\n'
    schema.write_text(schema.read_text().replace(anchor, field + anchor))
    assert generate(checkout).returncode == 0
    for name, text in {
        "addons/pings/nodes/ping_listener_2d.gd": "[member mask].\n@export var tilt := 2.5:",
        "addons/pings/nodes/ping_global_listener.gd": '_Checks.angle("tilt", value)',
        "addons/pings/protocol/fields.gd": "tilt = 2.5",
        "pings_py/api/listener.py": "tilt = Setting(checks.angle)",
        "pings_py/api/world.py": "tilt=tilt,",
        "pings_py/formats/catalogue.py": '"tilt": 2.5',
        "docs/reference-python.md": "tilt: float = 2.5",
    }.items():
        assert text in (checkout / name).read_text("utf-8")


@pytest.mark.parametrize(
    ("good", "bad", "message"),
    [
        ("PutPortals, then", 'PutPortals, "opennes", then', "PutPortals has no field opennes"),
        ("#endregion\n", "", "ping_portal_3d.gd has a region with no end"),
    ],
)
def test_a_bad_region_is_refused(checkout, good, bad, message):
    script = checkout / "addons/pings/nodes/ping_portal_3d.gd"
    script.write_text(script.read_text().replace(good, bad))
    result = generate(checkout)
    assert result.returncode == 1
    assert message in result.stderr


def _sections(page):
    text = (ROOT / "docs" / page).read_text("utf-8")
    return dict(re.findall(r"^## (\S+)\n(.*?)(?=^## |\Z)", text, re.MULTILINE | re.DOTALL))


def _with_inherited(sections, name):
    text = sections.get(name, "")
    others = re.findall(r"(?:Extends|twin of) `(\w+)`", text)
    return text + "".join(_with_inherited(sections, other) for other in others)


@pytest.mark.parametrize(("language", "prefix"), [("godot", ""), ("python", "pings_py.")])
def test_the_reference_has_every_released_member(language, prefix):
    sections = _sections(f"reference-{language}.md")
    pattern = rf"{re.escape(prefix)}((?:testing\.)?[A-Z]\w+)\.([\w.]+)"
    names = read(RELEASED / f"{language}.json")
    members = [re.fullmatch(pattern, name) for name in names if names[name] != "private"]
    members = [each.groups() for each in members if each and not each[2].startswith("__")]
    assert len(members) > 200
    for kind, member in members:
        assert re.search(rf"\n\| `(@export )?(\w+ )?{member}\b", _with_inherited(sections, kind))


def test_the_table_of_settings_has_every_released_setting_and_variable():
    paths = {each.path for each in settings.ALL.values()} | {"pings/debug/history.release"}
    godot, python = (" ".join(read(RELEASED / f"{each}.json")) for each in ("godot", "python"))
    assert set(re.findall(r"setting (\S+)", godot)) <= paths
    assert set(re.findall(r"\$(\w+)", python)) <= set(settings.ENVIRONMENT)
