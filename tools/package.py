"""Build each desktop editor's zip, each platform's runtime pack, the plain zip and the wheel."""

import argparse
import shlex
import shutil
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

from pings_py import __version__
from pings_py.cli.addon_copy import copy_addon
from pings_py.cli.files import ADDON, read_tree, write_atomically
from pings_py.compiled.names import is_binary
from pings_py.export import macho, pack
from tools.compiler import building, cache, cross
from tools.packs import Files
from tools.packs.archive import write_archive
from tools.packs.desktop import DESKTOPS, write_desktop_pack
from tools.programs import ToolError, run
from tools.web.pack import write_web_pack
from tools.wheel import write_wheel

ROOT = Path(__file__).resolve().parents[1]
BINARIES = ROOT / "build/binaries"
"""After a run, the libraries are in native/ and the compiled modules in compiled/."""

PLATFORMS = (*DESKTOPS, "web")
# The platforms of each key of pings.gdextension.
TARGETS = {
    "linux.x86_64": ["linux-x86_64"],
    "linux.arm64": ["linux-arm64"],
    "windows.x86_64": ["windows-x86_64"],
    "windows.arm64": ["windows-arm64"],
    "macos": ["macos-x86_64", "macos-arm64"],
}


def build(chosen: list[str], output: Path, binaries: Path = BINARIES) -> None:
    """With nothing chosen, everything."""
    targets = [key for key in TARGETS if not chosen or key.replace(".", "-") in chosen]
    shutil.rmtree(binaries, ignore_errors=True)
    for target in targets:
        _build_binaries(target, binaries)
    addon = addon_files(binaries.glob("native/*"), binaries / "compiled")
    for name in chosen or PLATFORMS:
        file = output / pack.pack_name(name)
        if name == "web":
            write_web_pack(file)
            _tell_of(file)
            continue
        write_desktop_pack(file, name, addon)
        _tell_of(file)
        zipped = addon | {(pack.FOLDER / file.name).as_posix(): file.read_bytes()}
        write_archive(file.with_suffix(".zip"), zipped)
        _tell_of(file.with_suffix(".zip"))
    if not chosen:
        write_archive(output / f"pings-{__version__}.zip", addon)
        _tell_of(output / f"pings-{__version__}.zip")
        _tell_of(write_wheel(output, binaries))


def addon_files(libraries: Iterable[Path], compiled: Path) -> Files:
    """By path in a project. `compiled` has a folder of compiled modules for each platform."""
    files = read_tree(ROOT / ADDON)
    # A game commits the libraries, so that a teammate's clone has them.
    local = ("native/bin/", "native/.gitignore", "packs/pings-")
    files = {name: content for name, content in files.items() if not name.startswith(local)}
    files |= {f"native/bin/{library.name}": library.read_bytes() for library in libraries}
    for name, content in read_tree(ROOT / "pings_py").items():
        if not name.startswith(("cli/", "__main__.py")) and not is_binary(Path(name)):
            files[f"engine/pings_py/{name}"] = content
    for file in compiled.glob("*/pings_py.*"):
        files[f"engine/pings_py/compiled/{file.parent.name}/{file.name}"] = file.read_bytes()
    # As they lie in the repository, so that their links hold.
    files |= {f"manual/docs/{name}": page for name, page in read_tree(ROOT / "docs").items()}
    for name in ("README.md", "CHANGELOG.md"):
        files[f"manual/{name}"] = (ROOT / name).read_bytes()
    files["manual/.gdignore"] = b""
    # Bytecode holds the paths of the machine that made it.
    files |= {"engine/.gdignore": b"", "engine/.gitignore": b"__pycache__/\n"}

    with tempfile.TemporaryDirectory() as scratch:
        for name, content in files.items():
            write_atomically(Path(scratch, "source", name), content)
        # This adds the manifest, by which a later `pings install` knows what to replace.
        copy_addon(Path(scratch, "source"), Path(scratch, "addon"))
        files = read_tree(Path(scratch, "addon"))
    return {(ADDON / name).as_posix(): content for name, content in files.items()}


def _build_binaries(target: str, binaries: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        built = []
        for platform in TARGETS[target]:
            print(f"Compiling the engine and the library for {platform}", flush=True)
            building.build(cross.toolchain_for(platform), binaries / "compiled")
            built.append(_compile_library(target, platform, Path(scratch, platform)))
        library = macho.joined([file.read_bytes() for file in built])
        cache.replace(binaries / "native" / built[0].name, library)


def _compile_library(target: str, platform: str, folder: Path) -> Path:
    script = ROOT / ADDON / "native/build.py"
    env = {"CC": shlex.join(cross.zig_cc(platform))}
    run(sys.executable, script, "--strict", "--target", target, "--output-dir", folder, env=env)
    return next(folder.iterdir())


def _tell_of(file: Path) -> None:
    print(f"Wrote {file} ({file.stat().st_size / 1e6:.1f} MB)", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    names = ", ".join(PLATFORMS)
    parser.add_argument("platform", nargs="*", help=f"any of {names}; by default all")
    parser.add_argument("--output", type=Path, default=ROOT / "dist", metavar="FOLDER")
    options = parser.parse_args()
    if unknown := set(options.platform) - set(PLATFORMS):
        parser.error(f"there is no platform {min(unknown)}; choose from {names}")
    try:
        build(options.platform, options.output)
    except ToolError as error:
        sys.exit(f"package.py: {error}")


if __name__ == "__main__":
    main()
