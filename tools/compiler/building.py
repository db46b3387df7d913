"""Bring a platform's folder of binaries up to date."""

import contextlib
import os
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from importlib.metadata import version
from pathlib import Path

from tools.compiler import CompileError, cache, sources
from tools.compiler.sources import NAMES, SHARED
from tools.compiler.toolchain import Toolchain
from tools.programs import run

_MAKERS_OF_C = [Path(__file__).with_name(name) for name in ("run_cython.py", "sources.py")]


def build(toolchain: Toolchain, parent: Path) -> None:
    """Fill the platform's folder in `parent`. The modules depend on each other's layout, so
    nothing is written unless all compile."""
    modules = {SHARED: None, **sources.hot_modules()}
    folder = parent / toolchain.platform
    files = [folder / NAMES["file_name"](module, toolchain.platform) for module in modules]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        jobs = [pool.submit(binary_of, *module, toolchain) for module in modules.items()]
    if faults := [str(job.exception()) for job in jobs if job.exception()]:
        raise CompileError("\n".join(dict.fromkeys(faults)))
    for file, job in zip(files, jobs, strict=True):
        if not file.is_file() or file.read_bytes() != job.result():
            cache.replace(file, job.result())
    for stale in set(folder.glob("pings_py.*")) - set(files):
        with contextlib.suppress(OSError):  # Windows keeps one that is in use.
            stale.unlink()


def binary_of(module: str, source: Path | None, toolchain: Toolchain) -> bytes:
    def compile_c(output: Path) -> None:
        output.with_name("module.c").write_bytes(c_of(module, source))
        run(*toolchain.command("module.c", output.name), cwd=output.parent)

    inputs = [*_inputs(module, sources.files_for(module, source)), *toolchain.identity()]
    return cache.cached(inputs, compile_c, "module.binary")


def c_of(module: str, source: Path | None) -> bytes:
    """It is the same for every platform."""
    files = sources.files_for(module, source)
    return cache.cached(_inputs(module, files), partial(sources.write_c, module, files), "module.c")


def _inputs(module: str, files: dict[str, str]) -> list[bytes]:
    given = repr([module, version("cython"), files]).encode()
    return [given, *(file.read_bytes() for file in _MAKERS_OF_C)]
