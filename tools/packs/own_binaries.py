"""Compile the two small binaries that take the place of large ones."""

from pathlib import Path

from tools.compiler import cache, cross
from tools.programs import run

_HERE = Path(__file__).parent


def launcher(platform: str, libpython: Path) -> bytes:
    """A bin/python3 for Linux or macOS. Windows' own is as small."""
    beside = "@loader_path" if platform.startswith("macos") else "$ORIGIN"
    library = [f"-L{libpython.parent}", f"-l{libpython.stem.removeprefix('lib')}"]
    options = [*library, f"-Wl,-rpath,{beside}/../lib"]
    return _compiled(platform, "launcher.c", "python3", options)


def small_blas(platform: str, name: str) -> bytes:
    """A library that goes by the file name of numpy's OpenBLAS."""
    naming = {"linux": [f"-Wl,-soname,{name}"], "macos": [f"-Wl,-install_name,@rpath/{name}"]}
    options = ["-shared", "-ffp-contract=off", *naming.get(platform.partition("-")[0], [])]
    return _compiled(platform, "small_blas.c", name, options)


def _compiled(platform: str, source: str, name: str, options: list[str]) -> bytes:
    command = [*cross.zig_cc(platform), "-O2", "-Wall", "-Werror", source, *options, "-o", name]
    text = (_HERE / source).read_bytes()

    def make(output: Path) -> None:
        output.with_name(source).write_bytes(text)
        run(*command, cwd=output.parent)

    return cache.cached([text, repr(command).encode()], make, name)
