"""Pyodide from npm and its numpy from PyPI, and a way to run that Python in node."""

import json
import shutil
import subprocess
import tempfile
from pathlib import Path

from tools import downloads
from tools.programs import ToolError

VERSION = downloads.version("web", "pyodide")
PYTHON = "3.14"
NUMPY = downloads.version("web", "numpy")
_ROOT = Path(__file__).resolve().parents[2]


def home() -> Path:
    return downloads.package("web", "pyodide") / "package"


def site() -> Path:
    """The folder that has numpy."""
    return downloads.package("web", "numpy")


def python(*arguments: str | Path, **variables: str) -> subprocess.CompletedProcess[str]:
    """Run `python -m` in the checkout. It sees only that, numpy and the temporary folder."""
    if not shutil.which("node"):
        raise ToolError("this needs node")
    order = {
        "home": str(home()),
        "folders": [str(_ROOT), str(site()), tempfile.gettempdir()],
        "arguments": [str(argument) for argument in arguments],
        "variables": variables,
    }
    command = ["node", str(Path(__file__).with_name("python.mjs")), json.dumps(order)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
