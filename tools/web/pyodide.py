"""Pyodide from npm and its numpy from PyPI, and a way to run that Python in node."""

import hashlib
import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from filelock import FileLock

from pings_py.cli.godot import cache_folder
from tools.godot_builds import BuildError
from tools.godot_builds.debian import run

VERSION = "314.0.8"
PYTHON = "3.14"
NUMPY = "2.6.0"
_CHECKSUMS = {
    ".tgz": "9a52704e0ae5b07aaacb8e4fed9f1658e8024694a078695ea45ac79dee4cefcb",
    ".whl": "25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc",
}
_WHEEL = ("--platform", "pyemscripten_2026_0_wasm32", "--python-version", PYTHON)
_ROOT = Path(__file__).resolve().parents[2]


def folder() -> Path:
    """It has Pyodide's files in `package`, and numpy. The first time, this downloads them."""
    home = cache_folder() / f"pyodide-{VERSION}-numpy-{NUMPY}"
    home.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{home}.lock"):
        if not home.exists():
            with tempfile.TemporaryDirectory(dir=home.parent) as scratch:
                _download(Path(scratch)).rename(home)
    return home


def python(*arguments: str | Path, **variables: str) -> subprocess.CompletedProcess[str]:
    """Run `python -m` in the checkout. It sees only that, numpy and the temporary folder."""
    if not shutil.which("node"):
        raise BuildError("this needs node")
    order = {
        "home": str(folder()),
        "folders": [str(_ROOT), str(folder()), tempfile.gettempdir()],
        "arguments": [str(argument) for argument in arguments],
        "variables": variables,
    }
    command = ["node", str(Path(__file__).with_name("python.mjs")), json.dumps(order)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=False)


def _download(scratch: Path) -> Path:
    run("npm", "pack", "--silent", f"pyodide@{VERSION}", cwd=scratch)
    pip = [sys.executable, "-m", "pip", "download", "-q", "--disable-pip-version-check"]
    run(*pip, "--no-deps", "--only-binary=:all:", *_WHEEL, f"numpy=={NUMPY}", cwd=scratch)
    for suffix, checksum in _CHECKSUMS.items():
        file = next(scratch.glob(f"*{suffix}"))
        if hashlib.sha256(file.read_bytes()).hexdigest() != checksum:
            raise BuildError(f"{file.name} doesn't have the checksum that is pinned")
        shutil.unpack_archive(file, scratch / "all", "zip" if suffix == ".whl" else "gztar")
    return scratch / "all"
