"""Check that the addon's scripts use only those below them, and nobody else's private members."""

import graphlib
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path

ADDON = Path(__file__).resolve().parents[1] / "addons/pings"
# From the top down. A script is in the layer of the longest path that fits it.
LAYERS = """
editor/ runtime/pings.gd levels/ nodes/ debug/ net/ saves/ host/minds/ host/emitter.gd
host/host.gd host/asking/ host/stepping/ host/components/ host/activation/ host/planning/
host/senses/ host/timing/ host/tables/ bridge/ runtime/ host/base/ protocol/
""".split()  # noqa: SIM905
# Godot's convention gives the methods that users override an underscore too.
OVERRIDABLE = {"_update_slot", "_pre_physics_process", "_activation_changed", "_ai_changed"}
# A public class can gain no member, since that would break a subclass with the same name. So the
# one script that keeps each of these sets its private state directly.
KEEPERS = {
    "host/timing/live_pings.gd": "runtime/ping.gd",
    "host/timing/response_log.gd": "runtime/ping_acknowledgement.gd",
    "host/stepping/delivery.gd": "runtime/ping_locality.gd",
    "host/tables/entry.gd": "runtime/ping_handle.gd",
}
# The released types of Ping.acknowledgements and PingAcknowledgement.response name each other.
RELEASED_USE = ("runtime/ping_acknowledgement.gd", "runtime/ping.gd")

_TEXT = r'"""[\s\S]*?"""|"(?:\\.|[^"\\\n])*"|\'(?:\\.|[^\'\\\n])*\''


def faults(addon: Path) -> list[str]:
    scripts = {
        file.relative_to(addon).as_posix(): re.sub(f"({_TEXT})|#.*", r"\1", file.read_text())
        for file in sorted(addon.rglob("*.gd"))
    }
    classes = {
        name: path
        for path, code in scripts.items()
        for name in re.findall(r"^class_name (\w+)", code, re.MULTILINE)
    }
    uses = {path: set(_used(path, code, classes)) - {path} for path, code in scripts.items()}
    uses.get(RELEASED_USE[0], set()).discard(RELEASED_USE[1])
    found = [f"{path} is in no layer" for path in scripts if _layer(path) < 0]
    for path, code in scripts.items():
        above = (other for other in sorted(uses[path]) if _layer(other) < _layer(path))
        found += [f"{path} uses {other}, which is above it" for other in above]
        own = _declared(code) | _declared(scripts.get(KEEPERS.get(path, ""), "")) | OVERRIDABLE
        found += [f"{path} reaches for {name}" for name in sorted(_reached(code) - own)]
    try:
        graphlib.TopologicalSorter(uses).prepare()
    except graphlib.CycleError as error:
        found.append("a cycle: " + " -> ".join(reversed(error.args[1])))
    return found


def _layer(path: str) -> int:
    fitting = [layer for layer in LAYERS if path.startswith(layer)]
    return LAYERS.index(max(fitting, key=len)) if fitting else -1


def _used(path: str, code: str, classes: dict[str, str]) -> Iterator[str]:
    for target in re.findall(r'(?:load\(\s*|extends )"([^"%]+\.gd)"', code):
        inside = target.removeprefix("res://addons/pings/")
        relative = os.path.normpath(Path(path).parent / target)
        yield inside if inside != target else Path(relative).as_posix()
    yield from (classes[word] for word in re.findall(r"\w+", _bare(code)) if word in classes)


def _bare(code: str) -> str:
    return re.sub(_TEXT, '""', code)


def _declared(code: str) -> set[str]:
    return set(re.findall(r"\b(?:var|const|func|enum|signal|class) (_\w+)", code))


def _reached(code: str) -> set[str]:
    by_name = re.findall(r'\.(?:get|set|call)\(\s*&?"(_\w+)"', code)
    return {*by_name, *re.findall(r"(?<!\.)\.\s?(_\w+)", _bare(code))}


if __name__ == "__main__":
    sys.exit("\n".join(faults(ADDON)) or None)
