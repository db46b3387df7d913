"""Joins a page's markup, style, scripts and data into one file that can load nothing else."""

import base64
import hashlib
import html
import json
from collections.abc import Mapping, Sequence
from importlib.resources import files
from string import Template

_SHARED = "pings_py.pages"


def assemble(
    package: str, *, title: str, data: Mapping[str, object], scripts: Sequence[str]
) -> str:
    """The package holds the body in page.html, page.css, and the scripts, which see `data`."""
    script = "".join(_read(_SHARED, name) for name in ("common.js", "plan.js"))
    script += "".join(_read(package, name) for name in scripts)
    style = _read(_SHARED, "base.css") + _read(package, "page.css")
    return Template(_read(_SHARED, "frame.html")).substitute(
        title=html.escape(title.encode(errors="replace").decode()),
        body=_read(package, "page.html"),
        # With no "<" in it, nothing that a game has named can end the element.
        data=json.dumps(data, separators=(",", ":"), allow_nan=False).replace("<", "\\u003c"),
        script=script,
        style=style,
        script_hash=_digest(script),
        style_hash=_digest(style),
    )


def _read(package: str, name: str) -> str:
    return (files(package) / name).read_text("utf-8")


def _digest(text: str) -> str:
    return base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
