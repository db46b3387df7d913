"""The numpy for a game: the one that runs this, or a wheel that a user names."""

import re
import zipfile
import zlib
from pathlib import Path

import numpy as np

from pings_py.export.target import ExportError, Target

MINIMUM = (1, 26)

_WHEEL = re.compile(r"numpy-(\d+)\.(\d+)[^-]*(?:-\d[^-]*)?-[^-]+-([^-]+)-([^-]+)\.whl")
_PLATFORMS = {
    ("linux", "x86_64"): "manylinux_2_28_x86_64",
    ("linux", "arm64"): "manylinux_2_28_aarch64",
    ("windows", "x86_64"): "win_amd64",
    ("windows", "arm64"): "win_arm64",
    ("macos", "x86_64"): "macosx_11_0_x86_64",
    ("macos", "arm64"): "macosx_11_0_arm64",
}


def installed_numpy() -> Path:
    """The folder that holds the package."""
    return Path(np.__file__).parents[1]


def how_to_get_a_wheel(version: str, target: Target) -> str:
    tag = _PLATFORMS[target.system, min(target.architectures)]
    options = f"--only-binary :all: --platform {tag} --python-version {version.rstrip('t')}"
    return f"set pings/numpy_wheel to the file that `pip download numpy {options}` gives"


def unpack_wheel(wheel: Path, version: str, target: Target, folder: Path) -> Path:
    """Check that it suits that Python. Its platform is judged by its binaries, in the linker."""
    advice = how_to_get_a_wheel(version, target)
    if not wheel.is_file():
        raise ExportError(f"the numpy wheel {wheel} doesn't exist; {advice}")
    if not (match := _WHEEL.fullmatch(wheel.name)):
        raise ExportError(f"{wheel.name} is not the name of a numpy wheel; {advice}")
    if (int(match[1]), int(match[2])) < MINIMUM:
        raise ExportError(f"{wheel.name} is older than numpy 1.26; {advice}")
    if match[3] != "cp" + version.replace(".", ""):
        raise ExportError(f"{wheel.name} is not for Python {version}; {advice}")
    try:
        with zipfile.ZipFile(wheel) as archive:
            archive.extractall(folder / wheel.name)
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise ExportError(f"{wheel} is damaged ({error}); {advice}") from error
    if not any((folder / wheel.name).glob("numpy/*core/_multiarray_umath.*")):
        raise ExportError(f"{wheel} doesn't hold numpy; {advice}")
    return folder / wheel.name
