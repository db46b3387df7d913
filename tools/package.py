"""Build the Asset Library zip: the addon, the engine inside it, and each platform's binaries."""

import argparse
import os
import shlex
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Iterable
from pathlib import Path

from pings_py import __version__
from pings_py.cli.addon_copy import copy_addon
from pings_py.cli.files import ADDON, read_tree, write_atomically
from pings_py.compiled.names import is_binary
from pings_py.export import macho
from tools.compiler import CompileError, building, cross

ROOT = Path(__file__).resolve().parents[1]

# The platforms of each key of pings.gdextension.
TARGETS = {
    "linux.x86_64": ["linux-x86_64"],
    "linux.arm64": ["linux-arm64"],
    "windows.x86_64": ["windows-x86_64"],
    "windows.arm64": ["windows-arm64"],
    "macos": ["macos-x86_64", "macos-arm64"],
}


def write_zip(path: Path, libraries: Iterable[Path], compiled: Path) -> None:
    """`compiled` has a folder of compiled modules for each platform."""
    files = read_tree(ROOT / ADDON)
    # A game commits the libraries, so that a teammate's clone has them.
    local = ("native/bin/", "native/.gitignore")
    files = {name: content for name, content in files.items() if not name.startswith(local)}
    files |= {f"native/bin/{library.name}": library.read_bytes() for library in libraries}
    for name, content in read_tree(ROOT / "pings_py").items():
        if not name.startswith(("cli/", "__main__.py")) and not is_binary(Path(name)):
            files[f"engine/pings_py/{name}"] = content
    for file in compiled.glob("*/pings_py.*"):
        files[f"engine/pings_py/compiled/{file.parent.name}/{file.name}"] = file.read_bytes()
    # Bytecode holds the paths of the machine that made it.
    files |= {"engine/.gdignore": b"", "engine/.gitignore": b"__pycache__/\n"}

    with tempfile.TemporaryDirectory() as scratch:
        for name, content in files.items():
            write_atomically(Path(scratch, "source", name), content)
        # This adds the manifest, by which a later `pings install` knows what to replace.
        copy_addon(Path(scratch, "source"), Path(scratch, "addon"))
        files = read_tree(Path(scratch, "addon"))
    path.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo((ADDON / name).as_posix())
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)


def cross_compile(target: str, folder: Path) -> Path:
    built = [_compile(target, platform, folder / platform) for platform in TARGETS[target]]
    if len(built) > 1:
        built[0].write_bytes(macho.joined([library.read_bytes() for library in built]))
    return built[0]


def _compile(target: str, platform: str, folder: Path) -> Path:
    print(f"Compiling the library for {platform}", flush=True)
    compiler = cross.zig_cc(platform)
    script = ROOT / ADDON / "native/build.py"
    build = subprocess.run(
        [sys.executable, str(script), "--strict", "--target", target, "--output-dir", str(folder)],
        env=os.environ | {"CC": (shlex.join if os.name == "posix" else " ".join)(compiler)},
        stdout=subprocess.DEVNULL,
        check=False,
    )
    if build.returncode != 0:
        sys.exit(f"package.py: the library for {platform} didn't build, for the reason above")
    return next(folder.iterdir())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--output", type=Path, default=ROOT / f"dist/pings-{__version__}.zip")
    output = parser.parse_args().output
    with tempfile.TemporaryDirectory() as scratch:
        compiled = Path(scratch, "compiled")
        try:
            for platform in cross.PLATFORMS:
                print(f"Compiling the engine for {platform}", flush=True)
                building.build(cross.toolchain_for(platform), compiled)
        except CompileError as error:
            sys.exit(f"package.py: {error}")
        write_zip(output, [cross_compile(target, Path(scratch)) for target in TARGETS], compiled)
    print(f"Wrote {output} ({output.stat().st_size / 1e6:.1f} MB)")


if __name__ == "__main__":
    main()
