"""Gather the licence of everything in a bundle."""

import json
import re
import shutil
import subprocess
from collections.abc import Iterable
from pathlib import Path

from pings_py.export.modules import write
from pings_py.export.runtime import Runtime


def copy_licences(
    folder: Path, runtime: Runtime, numpy_site: Path, addon: Path, libraries: list[Path]
) -> list[str]:
    """Return the names of the parts whose licence wasn't found."""
    python = [runtime.standard_library / "LICENSE.txt", *runtime.prefix.glob("LICENSE*")]
    packages = _Packages(runtime.prefix)
    parts = {
        "Pings": [addon / "LICENSE"],
        "Python": [*python, *packages.licences_of(runtime.executable)],
        "numpy": _of_the_wheel(numpy_site)
        or packages.licences_of(numpy_site / "numpy/__init__.py"),
    }
    for library in libraries:
        if "sqlite3" in library.name:  # in the public domain
            continue
        found = packages.licences_of(library)
        # A Python that no package manager made names its libraries in its own licence.
        is_pythons = not packages.is_conda and library.is_relative_to(runtime.prefix)
        if found or not is_pythons:
            parts[library.name] = found
    missing = []
    for name, paths in parts.items():
        if text := _joined(paths):
            write(folder / f"{name}.txt", text)
        else:
            missing.append(name)
    return missing


def copy_numpys_licence(folder: Path, unpacked_wheel: Path) -> None:
    if text := _joined(_of_the_wheel(unpacked_wheel)):
        write(folder / "numpy.txt", text)


def _of_the_wheel(site: Path) -> list[Path]:
    return [*site.glob("numpy-*-info/LICENSE*"), *site.glob("numpy-*-info/licenses")]


class _Packages:
    """Asks conda, dpkg or rpm where the licence of a file is."""

    def __init__(self, prefix: Path) -> None:
        self._prefix = prefix.resolve()
        self._conda = [json.loads(file.read_bytes()) for file in prefix.glob("conda-meta/*.json")]
        self.is_conda = bool(self._conda)

    def licences_of(self, file: Path) -> list[Path]:
        file = file.resolve()
        if self.is_conda and file.is_relative_to(self._prefix):
            return self._from_conda(file.relative_to(self._prefix).as_posix())
        # Debian may list a file under either name of a merged folder.
        for line in _ask("dpkg-query", "--search", str(file), str(file).removeprefix("/usr")):
            notice = Path("/usr/share/doc", line.partition(":")[0], "copyright")
            if notice.is_file():
                text = notice.read_text(encoding="utf-8", errors="replace")
                cited = re.findall(r"/usr/share/common-licenses/[\w.-]*\w", text)
                return [notice, *map(Path, sorted(set(cited)))]
        return [
            Path(line) for line in _ask("rpm", "--query", "--licensefiles", "--file", str(file))
        ]

    def _from_conda(self, name: str) -> list[Path]:
        for package in self._conda:
            if name in package.get("files", ()):
                unpacked = package.get("extracted_package_dir") or package["link"]["source"]
                shared = [file for file in package["files"] if file.startswith("share/licenses/")]
                return [Path(unpacked, "info/licenses"), *(self._prefix / file for file in shared)]
        return []


def _ask(program: str, *arguments: str) -> list[str]:
    if not shutil.which(program):
        return []
    result = subprocess.run([program, *arguments], capture_output=True, check=False)
    return result.stdout.decode(errors="replace").splitlines()


def _joined(paths: Iterable[Path]) -> bytes:
    files = [file for path in paths for file in (path, *sorted(path.rglob("*"))) if file.is_file()]
    return b"\n\n".join(dict.fromkeys(file.read_bytes() for file in files))
