"""Write zips, which are the same byte for byte whenever their files are."""

import json
import zipfile
from collections.abc import Mapping
from pathlib import Path

from pings_py import __version__
from pings_py.export import pack
from pings_py.export.binaries import is_library
from tools.downloads import drafted
from tools.packs import Files


def write_pack(file: Path, platform: str, facts: Mapping[str, object], files: Files) -> None:
    manifest = {"format": pack.FORMAT, "pings": __version__, "platform": platform, **facts}
    write_archive(file, {pack.MANIFEST: json.dumps(manifest).encode()} | files)


def write_archive(file: Path, files: Files) -> None:
    with drafted(file) as draft, zipfile.ZipFile(draft, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (0o100755 if is_binary(name) else 0o100644) << 16
            is_packed = name.endswith((".pack", ".zip"))
            archive.writestr(entry, content, 0 if is_packed else zipfile.ZIP_DEFLATED)


def is_binary(name: str) -> bool:
    return name.endswith(("bin/python3", ".exe")) or is_library(Path(name))
