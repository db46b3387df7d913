"""A bundle with nothing left out, made from the pinned builds by the code that exports a game."""

import json
import os
import re
import subprocess
import tempfile
from pathlib import Path

from pings_py.cli.files import ADDON
from pings_py.cli.godot import cache_folder
from pings_py.compiled.names import this_platform
from pings_py.export import modules
from tools import downloads
from tools.packs import Files, PackError, own_binaries

# Python's own default. conda's build looks only in the place where it is installed.
_TIME_ZONES = b"/usr/share/zoneinfo:/usr/lib/zoneinfo:/usr/share/lib/zoneinfo:/etc/zoneinfo"
_EXPORT = """
import sys
from pathlib import Path
from pings_py.export.bundle import build_bundle
from pings_py.export.order import Order
from pings_py.export.target import target_of

system, architecture = sys.argv[1].split("-")
project, destination, runtime, wheel = map(Path, sys.argv[2:])
target = target_of(system, [architecture])
result = build_bundle(Order(project, target, destination, runtime, wheel))
sys.exit("\\n".join(result.warnings) or None)
"""


def whole_bundle(platform: str, game: Files) -> Files:
    """`platform` has one processor. The game's addon holds the engine and its binaries for that."""
    host = this_platform()
    # Beside the downloads, so that their files can be linked rather than copied.
    cache_folder().mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=cache_folder()) as scratch:
        project, output = Path(scratch, "project"), Path(scratch, "output")
        output.mkdir()
        for name, content in game.items():
            modules.write(project / name, content)
        prefixes = {name: _python_in(Path(scratch, name), name) for name in {host, platform}}
        # Only the same version of Python can write the bundle's bytecode.
        python = [prefixes[host] / f"bin/python{downloads.PYTHON}", "-B", "-P", "-s", "-X", "utf8"]
        python += ["-X", "no_debug_ranges"]  # Columns in tracebacks would take a tenth of it.
        path = [project / ADDON / "engine", downloads.package(host, "numpy")]
        env = {"PYTHONPATH": os.pathsep.join(map(str, path)), "PYTHONHASHSEED": "0"}
        wheel = next(downloads.package(platform, "numpy").glob("*.whl"))
        command = [*python, "-c", _EXPORT, platform, project, output, prefixes[platform], wheel]
        run = subprocess.run(list(map(str, command)), env=env, capture_output=True, check=False)
        if run.returncode != 0:
            raise PackError(f"the bundle for {platform} is not whole:\n{run.stderr.decode()}")
        (bundle,) = output.iterdir()
        files = filter(Path.is_file, sorted(bundle.rglob("*")))
        found = {file.relative_to(bundle).as_posix(): file.read_bytes() for file in files}
    # An export for macOS renames the interpreter, as one from the pack will again.
    return {name.replace("python3.bin", "python3"): content for name, content in found.items()}


def _python_in(prefix: Path, platform: str) -> Path:
    """Lay the packages together, as conda would but for writing the prefix into them."""
    for package in downloads.conda_packages(platform):
        entries = json.loads((package / "info/paths.json").read_bytes())["paths"]
        for entry in entries:
            source, file = package / entry["_path"], prefix / entry["_path"]
            file.parent.mkdir(parents=True, exist_ok=True)
            os.link(source, file, follow_symlinks=False)
            if file.name.startswith("libcrypto.") and entry.get("file_mode") == "binary":
                _replace(file, _with_the_systems_certificates(file, entry["prefix_placeholder"]))
            if file.name.startswith("_sysconfigdata"):
                _replace(file, re.sub(rb"(?<='TZPATH': ')[^']*", _TIME_ZONES, file.read_bytes()))
        record = {"files": [e["_path"] for e in entries], "extracted_package_dir": str(package)}
        modules.write(prefix / f"conda-meta/{package.name}.json", json.dumps(record).encode())
    if not platform.startswith("windows"):
        ending = "dylib" if platform.startswith("macos") else "so"
        name = f"python{downloads.PYTHON}"
        libpython = downloads.package(platform, "python") / f"lib/lib{name}.{ending}"
        _replace(prefix / "bin" / name, own_binaries.launcher(platform, libpython))
    return prefix


def _with_the_systems_certificates(library: Path, placeholder: str) -> bytes:
    own = f"{placeholder}/ssl".encode()
    return library.read_bytes().replace(own, b"/etc/ssl".rjust(len(own), b"/"))


def _replace(link: Path, content: bytes) -> None:
    """Writing through it would change the download."""
    link.unlink()
    link.write_bytes(content)
    link.chmod(0o755)
