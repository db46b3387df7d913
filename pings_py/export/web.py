"""Make the files with which a game for the web starts Python. They go into the game's own pack,
which every server, the editor's too, serves as it is, and which a progressive web app caches."""

import tempfile
from pathlib import Path

from pings_py.compiled import names
from pings_py.export import game_code, modules
from pings_py.export.game_imports import GameImports
from pings_py.export.pack import Pack, find_pack
from pings_py.export.target import ExportError
from pings_py.export.web_archive import PLATFORM, archive_of, site_packages

_IN_THE_GAME = "res://addons/pings/web"
_LICENCES = "pings_licences.txt"
_SLOW = (
    "The game will run the engine uncompiled, and so slowly, because the web's pack wasn't built "
    "from this very engine. Fix: undo any edit to the engine, or get the pack again."
)


def prepare(
    project: Path, destination: Path, stage: Path, extra_files: str, excluded_files: str
) -> dict[str, object]:
    """The export plugin's answer. `packed` has the file in `stage` for each path in the game."""
    pack = Pack(find_pack(project, "web"))
    if pack.platform != "web":
        raise ExportError(f"{pack.file} is a pack for {pack.platform}, not for the web")
    if not destination.is_dir():
        raise ExportError(f"the folder {destination} doesn't exist")
    files = game_code.game_files(project, extra_files, excluded_files)
    warnings = game_code.idle_filters(files, extra_files)
    warnings += GameImports(project, files).check({*pack.modules, "numpy", "pings_py"})
    if not compiled_modules() <= set(pack.read("compiled").decode().split()):
        warnings.append(_SLOW)
    parts = {
        "web.js": (names.PACKAGE / "bridge/web.js").read_bytes(),
        "python.tar.gz": pack.read("python.tar.gz"),
        "game.tar.gz": _engine_and_game(project, files, pack.python),
    }
    for name, content in parts.items():
        (stage / name).write_bytes(content)
    (destination / _LICENCES).write_bytes(pack.read("licences"))
    size = sum(map(len, parts.values()))
    return {
        "summary": f"Added Python {pack.python} and numpy to the game's pack, {size / 1e6:.1f} MB.",
        "warnings": warnings,
        "packed": {f"{_IN_THE_GAME}/{name}": str(stage / name) for name in parts},
    }


def compiled_modules() -> set[str]:
    return {names.file_name(module, PLATFORM) for module in (*names.hot_modules(), names.SHARED)}


def _engine_and_game(project: Path, files: list[Path], python: str) -> bytes:
    with tempfile.TemporaryDirectory() as root:
        modules.copy_engine(Path(root, site_packages(python)), None)
        for file in files:
            modules.copy_with_source(project / file, Path(root, "game"), file, None)
        return archive_of(Path(root))
