"""Build the web's runtime pack. pings_py/export/web.py reads it."""

import json
import shutil
import tempfile
from pathlib import Path

from pings_py.export.web_archive import PLATFORM, archive_of, site_packages, tar_of
from tools.compiler import building
from tools.packs import PackError
from tools.packs.archive import write_pack
from tools.programs import run
from tools.web import compiler, emscripten, pyodide
from tools.web.licences import licences

_AS_THEY_ARE = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm")


def write_web_pack(file: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch, "root")
        modules = _add_bytecode(root)
        _add_pyodide(root / "pyodide")
        compiled = root / site_packages(pyodide.PYTHON) / "pings_py/compiled"
        building.build(compiler.toolchain(Path(scratch)), compiled)
        names = sorted(file.name for file in compiled.glob(f"{PLATFORM}/*"))
        _compress_packages(root, Path(scratch, "packages"))
        files = {
            "python.tar.gz": archive_of(root),
            "compiled": "\n".join(names).encode(),
            "licences": licences(),
        }
    facts = {"python": pyodide.PYTHON, "numpy": pyodide.NUMPY, "modules": modules}
    write_pack(file, "web", facts | {"extras": {}, "exempt": []}, files)


def _add_bytecode(root: Path) -> list[str]:
    """Return the names of the standard modules."""
    result = pyodide.python("tools.web.precompile", root)
    if result.returncode != 0:
        raise PackError(f"Pyodide failed:\n{result.stderr}")
    return list[str](json.loads(result.stdout))


def _compress_packages(root: Path, scratch: Path) -> None:
    """Zstandard finds what the compiled modules have in common. gzip's window is too short."""
    scratch.mkdir()
    (root / "lib").rename(scratch / "lib")
    tar = root / "pyodide/packages.tar"
    tar.write_bytes(tar_of(scratch))
    run(emscripten.programs() / "zstd", "-19", "--quiet", "--rm", tar)


def _add_pyodide(folder: Path) -> None:
    package = pyodide.home()
    for name in _AS_THEY_ARE:
        shutil.copyfile(package / name, folder / name)
    # With no packages listed, nothing can make Pyodide fetch one.
    lock = json.loads((package / "pyodide-lock.json").read_bytes()) | {"packages": {}}
    (folder / "pyodide-lock.json").write_text(json.dumps(lock))
