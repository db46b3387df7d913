"""The release's wheel. It has every platform's binaries, so it needs no compiler anywhere."""

import re
import sys
from pathlib import Path

from pings_py import __version__
from pings_py.cli.files import ADDON
from pings_py.compiled import names
from tools.build_hook import PREBUILT
from tools.compiler import CompileError, cross
from tools.programs import run

ROOT = Path(__file__).resolve().parents[1]


def binaries_of_a_release() -> list[str]:
    """A module's name holds a digest of its source, so an older build doesn't count."""
    extension = (ROOT / ADDON / "native/pings.gdextension").read_text()
    libraries = [f"native/{name}" for name in re.findall(r'"bin/(.+)"', extension)]
    modules = (*names.hot_modules(), names.SHARED)
    return libraries + [
        f"compiled/{platform}/{names.file_name(module, platform)}"
        for platform in cross.PLATFORMS
        for module in modules
    ]


def write_wheel(output: Path, binaries: Path) -> Path:
    if missing := [name for name in binaries_of_a_release() if not (binaries / name).is_file()]:
        raise CompileError(f"the wheel would lack {missing[0]}, which isn't in {binaries}")
    env = {PREBUILT: str(binaries.absolute()), "HATCH_BUILD_NO_HOOKS": "false"}
    options = ["-t", "wheel", "-d", str(output.absolute())]
    run(sys.executable, "-m", "hatchling", "build", *options, cwd=ROOT, env=env)
    return output / f"godot_pings-{__version__}-py3-none-any.whl"
