"""Whatever a program could name in a release is still there, and means the same."""

import pytest

from tests.harness.shared import once
from tests.released.python_names import python_names
from tests.released.support import godot_names, read

# Every subclass has these from Object or Node, and its own doesn't keep a game from ours.
HOOKS = {"_notification", "_get", "_set", "_get_property_list", "_validate_property"}
HOOKS |= {"_get_configuration_warnings"}
# Entries of the first releases' names that test_python_api.py and test_import_paths.py hold.
HELD_ELSEWHERE = ("attribute", "importable")


def broken(released, now):
    return [
        f"{name} was {was}, and is {now.get(name, 'gone')}"
        for name, was in released.items()
        if was not in ("private", *HELD_ELSEWHERE) and not still_fits(was, now.get(name))
    ]


def still_fits(was, now):
    if not (isinstance(was, list) and isinstance(now, list)):
        return was == now
    (old_placed, old_named), (placed, named) = split(was), split(now)
    added = set(placed + named) - set(old_placed + old_named)
    return (
        placed[: len(old_placed)] == old_placed
        and set(old_named) <= set(placed + named)
        and all("=" in parameter for parameter in added)
    )


def split(parameters):
    """Those that can be given by position, and the others."""
    star = parameters.index("*") if "*" in parameters else len(parameters)
    return parameters[:star], parameters[star + 1 :]


def gained(released, now, classes):
    members = (name.rpartition(".") for name in now.keys() - released.keys())
    return sorted(f"{of}.{name}" for of, _, name in members if of in classes and name not in HOOKS)


def assert_none(faults):
    assert not faults, "\n".join(faults)


@pytest.fixture
def godot_now(game, pytestconfig):
    return once(pytestconfig, "Godot's names", lambda: godot_names(game))


def test_pythons_names_are_kept(release):
    released = read(release / "names/python.json")
    assert released["pings_py.World.step"] == ["dt"]
    assert_none(broken(released, python_names()))


def test_godots_names_are_kept(release, godot_now):
    released = read(release / "names/godot.json")
    assert released["Ping.radius"] == "stored float = 1.0"
    assert_none(broken(released, godot_now))


def test_no_gdscript_class_gains_a_member(release, godot_now):
    """Even a private one breaks a subclass that has its name. Put it in an internal script."""
    released = read(release / "names/godot.json")
    classes = [name for name, about in released.items() if str(about).startswith("class_name")]
    assert {"Ping", "PingWall", "PingTrace"} < set(classes)
    assert_none(gained(released, godot_now, classes))


@pytest.mark.parametrize(
    ("now", "fits"),
    [
        ("a b=1 * c=2", True),
        ("a b=1 d=3 * e=4 c=2", True),
        ("a b=1 c=2", True),
        ("a d=3 b=1 * c=2", False),
        ("a b=2 * c=2", False),
        ("a b * c=2", False),
        ("a * b=1 c=2", False),
        ("x b=1 * c=2", False),
        ("a b=1", False),
        ("a b=1 * c=2 d", False),
    ],
)
def test_a_function_may_only_gain_optional_parameters(now, fits):
    assert (broken({"f": ["a", "b=1", "*", "c=2"]}, {"f": now.split()}) == []) == fits
