"""What an interpreter tells about itself, to Godot before it is used and to `pings doctor`."""

import json
import os
import site
import sys
import sysconfig
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from importlib import import_module
from pathlib import Path

import numpy as np

import pings_py

ANSWER_MARK = "pings-probe:"
BUNDLE_MANIFEST = "bundle.json"
"""Lies beside the interpreter of an exported game."""


@dataclass(frozen=True)
class Report:
    """An interpreter, the versions that it holds, and its shared library ("" if it has none)."""

    executable: str
    python: str
    pings: str
    numpy: str
    libpython: str


def report() -> Report:
    """Describe the running interpreter."""
    return Report(
        executable=sys.executable,
        python=".".join(map(str, sys.version_info[:3])),
        pings=pings_py.__version__,
        numpy=np.__version__,
        libpython=str(find_libpython() or ""),
    )


def find_libpython() -> Path | None:
    """Look for this interpreter's shared library on disk.

    sysconfig alone won't do: Debian and conda link the executable statically and name the static
    library there, and a moved installation still names the folder that it was built in.
    """
    manifest = Path(sys.executable).with_name(BUNDLE_MANIFEST)
    if manifest.is_file():
        name = json.loads(manifest.read_bytes())["libpython"]
        return (manifest.parent / name).resolve() if name else None
    prefix = Path(sys.base_prefix)
    setting = sysconfig.get_config_vars()
    if os.name == "nt":
        threading = "t" if setting.get("Py_GIL_DISABLED") else ""
        candidates = [prefix / f"python{setting['py_version_nodot']}{threading}.dll"]
    else:
        folders = [prefix / "lib" / (setting.get("MULTIARCH") or ""), prefix / sys.platlibdir]
        folders += [prefix / "lib", Path(setting.get("LIBDIR") or prefix)]
        stem = f"libpython{setting.get('LDVERSION')}"
        candidates = [
            folder / (stem + suffix)
            for folder in folders
            for suffix in (".so.1.0", ".so", ".dylib")
        ]
        if framework := setting.get("PYTHONFRAMEWORK"):
            candidates.insert(0, prefix / framework)
    return next((path for path in candidates if path.is_file()), None)


def main() -> None:
    """Answer bridge/probe.gd."""
    import_module("pings_py.bridge.session")  # a broken engine should fail here, not in Godot
    found = report()
    user_site = site.getusersitepackages() if site.ENABLE_USER_SITE else ""
    # Installing or removing a package touches its folder on sys.path; editing a .pth file doesn't.
    witnesses = [found.executable, found.libpython, user_site, np.__file__, pings_py.__file__]
    witnesses += [str(Path(sys.prefix, "pyvenv.cfg")), *sys.path]
    witnesses += [str(file) for folder in sys.path for file in Path(folder).glob("*.pth")]
    details = {
        "path": sys.path,
        "user_site": user_site,
        "witnesses": [path for path in witnesses if path],
    }
    answer(asdict(found) | details)


def answer(facts: Mapping[str, object]) -> None:
    """Print them on a marked line, since anything else may have printed too."""
    print(f"\n{ANSWER_MARK}{json.dumps(facts)}", flush=True)
