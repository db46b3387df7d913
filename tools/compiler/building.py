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

_MAKERS_OF_C = [
    NAMES["TYPES"],
    *(Path(__file__).with_name(f"{name}.py") for name in ("run_cython", "sources", "translation")),
]


def build(toolchain: Toolchain, parent: Path) -> None:
    """Fill the platform's folder in `parent`. One module's fault doesn't hold up the others."""
    modules = {SHARED: None, **sources.hot_modules()}
    folder = parent / toolchain.platform
    files = {folder / NAMES["file_name"](module, toolchain.platform): module for module in modules}

    def update(file: Path) -> None:
        content = binary_of(files[file], modules[files[file]], toolchain)
        if not file.is_file() or file.read_bytes() != content:
            cache.replace(file, content)

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        jobs = [pool.submit(update, file) for file in files]
    if faults := [str(job.exception()) for job in jobs if job.exception()]:
        raise CompileError("\n".join(dict.fromkeys(faults)))
    for stale in set(folder.glob("pings_py.*")) - set(files):
        with contextlib.suppress(OSError):  # Windows keeps one that is in use.
            stale.unlink()


def binary_of(module: str, source: Path | None, toolchain: Toolchain) -> bytes:
    def compile_c(output: Path) -> None:
        output.with_name("module.c").write_bytes(c_of(module, source))
        sources.run(toolchain.command("module.c", output.name), output.parent)

    inputs = [*_inputs(module, source), *toolchain.identity()]
    return cache.cached(inputs, compile_c, "module.binary")


def c_of(module: str, source: Path | None) -> bytes:
    """It is the same for every platform."""
    write = partial(sources.write_c, module, source)
    return cache.cached(_inputs(module, source), write, "module.c")


def _inputs(module: str, source: Path | None) -> list[bytes]:
    files = [*_MAKERS_OF_C, source] if source else _MAKERS_OF_C[1:]
    return [module.encode(), version("cython").encode(), *(file.read_bytes() for file in files)]
