"""The licences of all that is in the web's pack, as one text."""

import json
from pathlib import Path

from tools.web import emscripten, pyodide

_ROOT = Path(__file__).resolve().parents[2]
# npm's package has no licence file.
_PYODIDE = f"""Pyodide {pyodide.VERSION} is under the Mozilla Public License 2.0, which is at
https://mozilla.org/MPL/2.0/. Its source code is at https://github.com/pyodide/pyodide.
"""
# What Pyodide is built from. Emscripten's own environment has these as conda-forge's packages.
_PARTS = ("python", "bzip2", "libexpat", "libffi", "liblzma", "libmpdec", "libzlib", "zstd")


def licences() -> bytes:
    prefix = emscripten.programs().parent
    sources = next(prefix.glob("lib/emscripten-*"))
    files = {
        "Pings": [_ROOT / "LICENSE"],
        "numpy": sorted(pyodide.site().glob("numpy-*.dist-info/licenses/**/*")),
        "Emscripten": [sources / "LICENSE"],
        "musl": [sources / "system/lib/libc/musl/COPYRIGHT"],
    }
    for name in _PARTS:
        record = json.loads(next(prefix.glob(f"conda-meta/{name}-[0-9]*.json")).read_bytes())
        files[name] = sorted(Path(record["extracted_package_dir"]).glob("info/licenses/**/*"))
    texts = {"Pyodide": _PYODIDE.encode()}
    for name, paths in files.items():
        texts[name] = b"\n\n".join(path.read_bytes() for path in paths if path.is_file())
        assert texts[name], f"found no licence for {name}"
    return b"\n\n".join(b"== %s ==\n\n%s" % (name.encode(), text) for name, text in texts.items())
