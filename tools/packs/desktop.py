"""The pack for Linux, Windows or macOS: a whole bundle, cut into a base and extras."""

import io
import re
import zipfile
from pathlib import Path, PurePosixPath

from pings_py.compiled.names import hot_modules
from pings_py.export import macho
from tools import downloads
from tools.packs import Files, extras, own_binaries, promises
from tools.packs.archive import is_binary, write_pack
from tools.packs.whole import whole_bundle

DESKTOPS = {
    "linux-x86_64": ["linux-x86_64"],
    "linux-arm64": ["linux-arm64"],
    "windows-x86_64": ["windows-x86_64"],
    "macos": ["macos-x86_64", "macos-arm64"],
}
"""The platforms, each with one processor, that each pack serves."""

_SOURCES = f"lib/python{downloads.PYTHON}"
_PACKAGES = f"{_SOURCES}/site-packages"
# What stands in for each in the base. Where the real module lies beside it, Python prefers that.
_STAND_INS = {
    "linalg/_umath_linalg": "no_lapack",
    **dict.fromkeys(("fft", "polynomial", "random", "testing"), "no_extra"),
}
_ENGINE = "addons/pings/engine"
# The modules inside libpython, but for private ones that no game has a use for.
_BUILT_IN = "_thread atexit builtins errno faulthandler gc itertools marshal sys time"
_BUILT_IN_ON_WINDOWS = "_winapi array binascii cmath math mmap msvcrt nt winreg zlib"
_BUILT_IN_ELSEWHERE = "posix pwd"


def write_desktop_pack(file: Path, desktop: str, addon: Files) -> None:
    """`addon` has the paths of a project."""
    parts = [_files_for(platform, addon) for platform in DESKTOPS[desktop]]
    files = _universal(parts) if desktop == "macos" else parts[0]
    numpy = next(downloads.package(DESKTOPS[desktop][0], "numpy").glob("*.whl"))
    facts = {
        "python": downloads.PYTHON,
        "numpy": numpy.name.split("-")[1],
        "extras": {name: e.users.split() for name, e in extras.EXTRAS.items()} | {"editor": []},
        "exempt": extras.EXEMPT,
        "modules": sorted(_modules(files, desktop)),
    }
    write_pack(file, desktop, facts, files)


def _files_for(platform: str, addon: Files) -> Files:
    # They go in as the game's own code, to come out as bytecode.
    sources = [Path(__file__).with_name(f"{name}.py") for name in _STAND_INS.values()]
    whole = whole_bundle(platform, addon | {file.name: file.read_bytes() for file in sources})
    game = {name: whole.pop(name) for name in list(whole) if name.startswith("game/")}
    blas = next(name for name in whole if "openblas" in name and is_binary(name))
    base, layers = extras.split(whole, cut=blas)
    base[blas] = own_binaries.small_blas(platform, PurePosixPath(blas).name)
    for module, stand_in in _STAND_INS.items():
        (bytecode,) = (name for name in game if name.startswith(f"game/__pycache__/{stand_in}."))
        base[f"{_PACKAGES}/numpy/{module}.pyc"] = game[bytecode]
    layers["editor"] = {
        _PACKAGES + name.removeprefix(_ENGINE): content
        for name, content in addon.items()
        if name.startswith(f"{_ENGINE}/pings_py/export/")
    }
    layers["editor"] |= _take_spare_forms(base)
    promises.check_size(platform, base)
    files = {f"base/{name}": content for name, content in base.items()}
    for extra, layer in layers.items():
        files |= {f"extras/{extra}/{name}": content for name, content in layer.items()}
    promises.check_files(platform, files)
    return files


def _take_spare_forms(base: Files) -> Files:
    """Leave a game one form of each of the engine's modules. Returns the others, for the editor.

    A compiled one keeps its source, which Python runs if the binary can't load. The rest keep
    their bytecode.
    """
    hot = {f"{_PACKAGES}/{module.replace('.', '/')}.py" for module in hot_modules()}
    spare = {}
    for name in list(base):
        if name.startswith(f"{_PACKAGES}/pings_py/") and name.endswith(".py"):
            folder, _, stem = name.removesuffix(".py").rpartition("/")
            cached = f"{folder}/__pycache__/{stem}.cpython-{downloads.PYTHON.replace('.', '')}.pyc"
            bytecode = base.pop(cached)
            if name not in hot:
                base[f"{name}c"] = spare[cached] = bytecode
                spare[name] = base.pop(name)
    return spare


def _universal(parts: list[Files]) -> Files:
    """Of other files than binaries, the few that differ only describe the build."""
    files = {name: content for part in parts for name, content in part.items()}
    for name in filter(is_binary, files):
        files[name] = macho.joined([part[name] for part in parts if name in part])
    return files


def _modules(files: Files, desktop: str) -> set[str]:
    with zipfile.ZipFile(io.BytesIO(files["base/lib/standard.zip"])) as archive:
        paths = archive.namelist()
    extension = re.compile(rf"(base|extras/[^/]+)/({_SOURCES}/lib-dynload/.*\.so|[^/]*\.pyd)")
    paths += [PurePosixPath(name).name for name in files if extension.fullmatch(name)]
    names = {re.split(r"[./]", path)[0] for path in paths}
    own = _BUILT_IN_ON_WINDOWS if desktop.startswith("windows") else _BUILT_IN_ELSEWHERE
    return names | {*_BUILT_IN.split(), *own.split(), "numpy", "pings_py"}
