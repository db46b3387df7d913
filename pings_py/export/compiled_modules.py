"""Give a game the engine's compiled modules for its own platform."""

from pathlib import Path

from pings_py.compiled import names
from pings_py.compiled.finder import fresh_binaries
from pings_py.export import modules
from pings_py.export.linker import Linker
from pings_py.export.runtime import Runtime
from pings_py.export.target import ExportError

_SLOW = "The game will run the engine uncompiled, and so slowly, because {}. Fix: {}."


def add_compiled_modules(
    bundle: Path, packages: Path, runtime: Runtime, linker: Linker
) -> list[str]:
    """`packages` is the place of site-packages in the bundle. Return the warnings."""
    if runtime.version.endswith("t"):
        return [_SLOW.format("its Python is free-threaded", "export it with a standard one")]
    warnings = []
    for architecture in sorted(linker.target.architectures):
        platform = f"{linker.target.system}-{architecture}"
        binaries, problem = fresh_binaries(platform)
        if problem:
            is_ours = platform == names.this_platform()
            fix = "run `pings doctor`" if is_ours else "install the addon from its zip"
            warnings.append(_SLOW.format(problem, fix))
        folder = packages / "pings_py/compiled" / platform
        files = {folder / file.name: file for file in binaries.values()}
        # The linker would take one architecture's modules for all that a Mac game runs on.
        if linker.target.system == "macos":
            for place, file in files.items():
                modules.write(bundle / place, file.read_bytes())
            continue
        try:
            linker.add(files)
        except ExportError as error:
            warnings.append(_SLOW.format(error, "check the addon and the runtime folder"))
    return warnings
