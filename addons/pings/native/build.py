"""Compile the library that embeds Python in Godot. Needs a C compiler and nothing else."""

import argparse
import os
import platform
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

SOURCE_DIR = Path(__file__).resolve().parent
_SYSTEMS = {"linux": "linux", "darwin": "macos", "win32": "windows"}
_ARCHITECTURES = {"x86_64": "x86_64", "amd64": "x86_64", "aarch64": "arm64", "arm64": "arm64"}


class BuildError(RuntimeError):
    """The library can't be built here. Games then run on the process transport."""


def host_target() -> str:
    """Return this machine's key in the `[libraries]` of pings.gdextension."""
    system = _SYSTEMS.get(sys.platform)
    architecture = _ARCHITECTURES.get(platform.machine().lower())
    if system is None or architecture is None:
        raise BuildError(f"there is no native library for {sys.platform} on {platform.machine()}")
    return system if system == "macos" else f"{system}.{architecture}"


def library_name(target: str | None = None) -> str:
    """Return the library's file name for a target such as "linux.x86_64" (default: this one)."""
    target = target or host_target()
    suffix = {"linux": "so", "macos": "dylib", "windows": "dll"}[target.partition(".")[0]]
    return f"libpings.{target}.{suffix}"


def build(
    output_dir: str | Path | None = None, strict: bool = False, target: str | None = None
) -> Path:
    """Compile the library into `output_dir` (default: bin/ beside this file); return its path.

    `strict` makes warnings errors. Another `target` needs a cross-compiler in CC.
    """
    target = target or host_target()
    compiler = find_compiler()
    library = Path(output_dir or SOURCE_DIR / "bin").resolve() / library_name(target)
    library.parent.mkdir(parents=True, exist_ok=True)
    # Built aside and renamed: writing into a library that a running game has mapped crashes it.
    with tempfile.TemporaryDirectory(dir=library.parent) as scratch:
        fresh = Path(scratch, library.name)
        command = [*compiler, *_arguments(compiler, target, strict, fresh)]
        result = subprocess.run(
            command, cwd=scratch, capture_output=True, text=True, errors="replace", check=False
        )
        if result.returncode != 0 or not fresh.is_file():
            raise BuildError(f"{shlex.join(command)} failed:\n{result.stdout}{result.stderr}")
        fresh.replace(library)
    return library


def find_compiler() -> list[str]:
    """Return the command of the C compiler: CC, or else the first on PATH."""
    if chosen := os.environ.get("CC", "").strip():
        words = [chosen] if shutil.which(chosen) else shlex.split(chosen, posix=os.name != "nt")
        if program := shutil.which(words[0]):
            return [str(Path(program).absolute()), *words[1:]]
        raise BuildError(f"CC names the C compiler {words[0]!r}, which doesn't exist")
    for name in ("cc", "gcc", "clang", "cl"):
        if program := shutil.which(name):
            return [program]
    raise BuildError("no C compiler found: install gcc or clang, or name one in CC")


def _arguments(compiler: list[str], target: str, strict: bool, output: Path) -> list[str]:
    sources = [str(path) for path in sorted(SOURCE_DIR.glob("*.c"))]
    if Path(compiler[0]).stem.lower() in ("cl", "clang-cl"):
        flags = ["/nologo", "/std:c11", "/O2", "/W3", "/LD"] + ["/WX"] * strict
        return [*flags, *sources, f"/Fe{output}"]
    flags = ["-std=c11", "-O2", "-Wall", "-Wextra", "-Wshadow", "-shared"] + ["-Werror"] * strict
    flags.append("-fno-strict-aliasing")  # values.h reads Variants in place.
    if not target.startswith("windows"):
        flags += ["-fPIC", "-fvisibility=hidden"]
    libraries = ["-ldl", "-lm"] if target.startswith("linux") else []
    return [*flags, *sources, "-o", str(output), *libraries]


def main() -> None:
    """Build from the command line and print where the library is."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--strict", action="store_true", help="treat warnings as errors")
    parser.add_argument("--output-dir", help="default: bin/ beside this script")
    parser.add_argument("--target", help="such as windows.x86_64, with a cross-compiler in CC")
    options = parser.parse_args()
    try:
        print(build(options.output_dir, options.strict, options.target))
    except BuildError as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
