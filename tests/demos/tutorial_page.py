"""Reads docs/tutorial.md: its code blocks, and the scene that its tables describe."""

import math
import posixpath
import re

from tests.harness.game import ROOT

PAGE = (ROOT / "docs/tutorial.md").read_text(encoding="utf-8")

_NODE_ROW = re.compile(r"^\| `([A-Z][\w/]+)` \| (\w+) \|(.*)\|$", re.MULTILINE)
_SETTING = re.compile(r"(\w[\w ]*) `([^`]+)`")
_CONNECTION_ROW = re.compile(r"^\| `(.+)` \| `(.+)` \| `(.+)` \| `(.+)` \| (\d) \|$", re.MULTILINE)
_ATTACHED = re.compile(r"Attach this to `(\w+)`.*?```gdscript\n# (\S+)", re.DOTALL)
_ADDON_NODES = {
    "PingListener3D": ("Area3D", "ping_listener_3d"),
    "PingResponder": ("Node", "ping_responder"),
    "PingEyes3D": ("Area3D", "ping_eyes_3d"),
    "PingVisible3D": ("Node3D", "ping_visible_3d"),
    "PingMind": ("Node", "ping_mind"),
    "PingAmbientLight": ("Node", "ping_ambient_light"),
    "PingLight3D": ("Node3D", "ping_light_3d"),
}
_PROPERTIES = {"energy": "light_energy"}  # Where the inspector's label is shorter.


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```", PAGE, re.MULTILINE | re.DOTALL)


def files(language):
    """Each block by the file name in its first line."""
    return {block.splitlines()[0].removeprefix("# "): block for block in blocks(language)}


def commands(block):
    """Each command of a console block, with the lines that it is shown to print."""
    parts = (part.splitlines() for part in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:])
    return [(command, shown) for command, *shown in parts]


def scene():
    """The .tscn file that following the tables makes."""
    resources = []
    later = {path: f", Script `{script}`" for path, script in _ATTACHED.findall(PAGE)}
    nodes = [
        _node(path, kind, cell + later.get(path, ""), resources)
        for path, kind, cell in _NODE_ROW.findall(PAGE)
    ]
    connections = [
        f'[connection signal="{signal}" from="{sender}" to="{to}" method="{method}" unbinds={n}]'
        for sender, signal, to, method, n in _CONNECTION_ROW.findall(PAGE)
    ]
    root = '[node name="Main" type="Node3D"]'
    return "\n".join(["[gd_scene format=3]", *sorted(set(resources)), root, *nodes, *connections])


def _node(path, kind, cell, resources):
    settings = {}
    if kind in _ADDON_NODES:
        kind, script = _ADDON_NODES[kind]
        settings["script"] = f"addons/pings/nodes/{script}.gd"
    settings |= {label.lower().replace(" ", "_"): text for label, text in _SETTING.findall(cell)}
    parent, _, name = path.rpartition("/")
    head = f'name="{name}" type="{kind}" parent="{parent or "."}"'
    lines = [
        f"{_PROPERTIES.get(name, name)} = {_value(name, text, resources)}"
        for name, text in settings.items()
    ]
    return "\n".join([f"[node {head}]", *lines])


def _value(name, text, resources):
    if text.startswith("["):
        return f"Array[Script]([{_value(name, text[1:-1], resources)}])"
    if text.endswith(".gd"):
        key = posixpath.basename(text).removesuffix(".gd")
        resources.append(f'[ext_resource type="Script" path="res://{text}" id="{key}"]')
        return f'ExtResource("{key}")'
    if text.startswith("("):
        unit = math.radians(1) if name == "rotation" else 1
        return f"Vector3{tuple(float(part) * unit for part in text[1:-1].split(','))}"
    return {"on": "true", "off": "false"}.get(text, text)
