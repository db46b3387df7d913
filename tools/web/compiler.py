"""The toolchain that compiles the engine's hot modules into libraries that Pyodide loads."""

import re
import shutil
from pathlib import Path

from pings_py.export.web_archive import PLATFORM
from tools.compiler.toolchain import Toolchain
from tools.web import emscripten, pyodide

_WORDS = "LONG|VOID_P|SIZE_T|UINTPTR_T|PTHREAD_T"
# What `emcc -sSIDE_MODULE` comes to. Pyodide has the C library.
_FLAGS = (
    *("--target=wasm32-unknown-emscripten", "-nostdlib", "--no-wasm-opt", "-s"),
    "-Wl,--no-entry,--experimental-pic,--unresolved-symbols=import-dynamic",
    "-Wl,--export=__wasm_call_ctors,--export-if-defined=__wasm_apply_data_relocs",
)


def toolchain(scratch: Path) -> Toolchain:
    """No registry has Pyodide's headers. On the stable ABI, Linux's differ only in word size."""
    programs = emscripten.programs()
    shutil.copytree(programs.parent / f"include/python{pyodide.PYTHON}", scratch / "python")
    settings = scratch / "python/pyconfig.h"
    settings.write_text(re.sub(rf"((SIZE|ALIGN)OF_({_WORDS})) 8", r"\1 4", settings.read_text()))
    headers = [scratch / "python", pyodide.site() / "numpy/_core/include", emscripten.HEADERS]
    return Toolchain(PLATFORM, [str(programs / "clang"), *_FLAGS], headers)
