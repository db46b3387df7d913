"""The archives that bridge/web.js lays over the root folder of a browser's Python."""

import gzip
import io
import tarfile
from pathlib import Path

from pings_py.export.target import ExportError

PLATFORM = "web-wasm32"
"""The folder of the web's compiled modules."""


def site_packages(python: str) -> str:
    return f"lib/python{python}/site-packages"


def archive_of(root: Path) -> bytes:
    """A .tar.gz, which browsers can unpack by themselves."""
    return gzip.compress(tar_of(root), mtime=0)


def tar_of(root: Path) -> bytes:
    """With no dates, owners or folders."""
    tar = io.BytesIO()
    with tarfile.open(fileobj=tar, mode="w", format=tarfile.USTAR_FORMAT, encoding="utf-8") as out:
        for file in sorted(filter(Path.is_file, root.rglob("*"))):
            entry = tarfile.TarInfo(file.relative_to(root).as_posix())
            entry.size = file.stat().st_size
            try:
                out.addfile(entry, io.BytesIO(file.read_bytes()))
            except ValueError as error:
                raise ExportError(f"{entry.name} is too long a path for the web") from error
    return tar.getvalue()
