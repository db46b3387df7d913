"""Reads docs/tutorial.md: its code blocks, and the scene that its tables describe."""

import math
import posixpath
import re

from tests.harness.game import ROOT

PAGE = (ROOT / "docs/tutorial.md").read_text(encoding="utf-8")

_NODE_ROW = re.compile(r"^\| `([\w/]+)` \| (\w+) \|(.*)\|$", re.MULTILINE)
_SETTING = re.compile(r"(\w[\w ]*) `([^`]+)`")
_CONNECTION_ROW = re.compile(r"^\| `(.+)` \| `(.+)` \| `(.+)` \| `(.+)` \| (\d) \|$", re.MULTILINE)
_ADDON_NODES = {
    "PingListener3D": ("Area3D", "ping_listener_3d"),
    "PingResponder": ("Node", "ping_responder"),
    "PingGlobalListener": ("Node", "ping_global_listener"),
}


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```", PAGE, re.MULTILINE | re.DOTALL)


def files(language):
    """Each block by the file name in its first line."""
    return {block.splitlines()[0].removeprefix("# "): block for block in blocks(language)}


def scene():
    """The .tscn file that following the tables makes."""
    resources = []
    nodes = [_node(*row, resources) for row in _NODE_ROW.findall(PAGE)]
    connections = [
        f'[connection signal="{signal}" from="{sender}" to="{to}" method="{method}" unbinds={n}]'
        for sender, signal, to, method, n in _CONNECTION_ROW.findall(PAGE)
    ]
    root = '[node name="Main" type="Node3D"]'
    # Sorting puts ext_resource before sub_resource, as the format asks.
    return "\n".join(["[gd_scene format=3]", *sorted(set(resources)), root, *nodes, *connections])


def _node(path, kind, cell, resources):
    settings = {}
    if kind in _ADDON_NODES:
        kind, script = _ADDON_NODES[kind]
        settings["script"] = f"addons/pings/nodes/{script}.gd"
    settings |= {label.lower().replace(" ", "_"): text for label, text in _SETTING.findall(cell)}
    values = {name: _value(name, text, path, resources) for name, text in settings.items()}
    links = ", ".join(f'"{name}"' for name, value in values.items() if value.startswith("NodePath"))
    parent, _, name = path.rpartition("/")
    head = f'name="{name}" type="{kind}" parent="{parent or "."}"'
    lines = [f"{name} = {value}" for name, value in values.items()]
    return "\n".join([f"[node {head} node_paths=PackedStringArray({links})]", *lines])


def _value(name, text, node, resources):
    if text.startswith("["):
        return f"Array[Script]([{_value(name, text[1:-1], node, resources)}])"
    if text.endswith(".gd"):
        key = posixpath.basename(text).removesuffix(".gd")
        resources.append(f'[ext_resource type="Script" path="res://{text}" id="{key}"]')
        return f'ExtResource("{key}")'
    if text.startswith("New "):
        kind = text.removeprefix("New ")
        resources.append(f'[sub_resource type="{kind}" id="{kind}"]')
        return f'SubResource("{kind}")'
    if text.startswith("("):
        unit = math.radians(1) if name == "rotation" else 1
        return f"Vector3{tuple(float(part) * unit for part in text[1:-1].split(','))}"
    if text[0].isupper():
        return f'NodePath("{posixpath.relpath(text, node)}")'
    return {"on": "true", "off": "false"}.get(text, text)
