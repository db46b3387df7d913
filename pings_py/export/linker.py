"""Copy binaries into a bundle, with every shared library that a player's system may lack."""

import os
import re
from pathlib import Path, PurePosixPath

from pings_py.export import macho, modules
from pings_py.export.binaries import Binary, read_binary
from pings_py.export.elf import Elf
from pings_py.export.runtime import Runtime
from pings_py.export.target import ExportError, Target

_GLIBC = re.compile(r"(ld-linux.*|lib(c|m|mvec|dl|pthread|rt|util|resolv|anl))\.so")
# Every Linux has these, and wheels count on them. A Python that brings its own may need newer ones.
_USUAL_ON_LINUX = ("libgcc_s.so.1", "libstdc++.so.6", "libz.so.1")
_PART_OF_WINDOWS = ("api-ms-win-", "ucrtbase")
_NEVER_PART_OF_WINDOWS = ("python", "vcruntime", "msvcp", "lib", "sqlite", "zlib", "ffi")
_PART_OF_MACOS = ("/usr/lib/", "/System/")
_SYSTEM_FOLDERS = (
    "lib/*-linux-gnu",
    "usr/lib/*-linux-gnu",
    "usr/lib64",
    "usr/lib",
    "usr/local/lib",
)


class MissingLibraryError(ExportError):
    pass


class Linker:
    """Plans with `add`, then copies with `write`."""

    def __init__(self, runtime: Runtime, target: Target, library_folder: Path) -> None:
        self.target = target
        """Narrows to the architectures that all the files have."""
        self.carried: list[Path] = []
        """The libraries that came along."""
        self._prefix = runtime.prefix
        self._library_folder = library_folder
        self._sources: dict[Path, Path] = {}  # by place in the bundle
        self._links: dict[Path, dict[str, Path]] = {}  # the place of each name that a file needs

    def add(self, files: dict[Path, Path]) -> None:
        """Plan these sources, by place, and what they need. After an error nothing has changed."""
        sources = self._sources | files
        links: dict[Path, dict[str, Path]] = {}
        target = self.target
        waiting = list(files)
        while waiting:
            place = waiting.pop()
            binary = read_binary(sources[place])
            if not (shared := target.shared_with(binary.target)):
                raise ExportError(f"{sources[place]} is for {binary.target}, not for {target}")
            target, links[place] = shared, {}
            for name in binary.needed:
                if found := self._resolve(name, sources[place], binary, sources):
                    links[place][name] = found[0]
                    if found[0] not in sources:
                        sources[found[0]] = found[1]
                        waiting.append(found[0])
        self.carried += [sources[place] for place in links if place not in files]
        self.target, self._sources = target, sources
        self._links |= links

    def write(self, bundle: Path) -> None:
        for place, source in self._sources.items():
            data = source.read_bytes()
            if self.target.system == "linux":
                data = self._relinked(Elf(data), place)
                if place.name.startswith("libcrypto"):
                    data = self._with_the_systems_settings(data)
            elif self.target.system == "macos":
                data = self._relinked_for_macos(data, place)
            modules.write(bundle / place, data)
            (bundle / place).chmod(0o755)

    def _relinked(self, image: Elf, place: Path) -> bytes:
        links = self._links[place]
        steps = {Path(os.path.relpath(link.parent, place.parent)) for link in links.values()}
        search_path = sorted(PurePosixPath("$ORIGIN", *step.parts).as_posix() for step in steps)
        renamed = {name: link.name for name, link in links.items() if name != link.name}
        return image.rewritten(search_path, renamed)

    def _relinked_for_macos(self, data: bytes, place: Path) -> bytes:
        """Framework builds name their libraries by where they were installed."""
        renamed = {
            name: "@loader_path/" + Path(os.path.relpath(link, place.parent)).as_posix()
            for name, link in self._links[place].items()
            if name.startswith("/")
        }
        try:
            return macho.relinked(data, renamed)
        except macho.NoRoomError as error:
            raise ExportError(f"{self._sources[place]} can't be moved: {error}") from error

    def _with_the_systems_settings(self, library: bytes) -> bytes:
        """conda's OpenSSL has the folder of its settings compiled in, and that stays behind."""
        own = os.fsencode(self._prefix / "ssl")
        systems = b"/etc/ssl".rjust(len(own), b"/")
        return library.replace(own, systems) if len(own) == len(systems) else library

    def _resolve(
        self, name: str, user: Path, binary: Binary, sources: dict[Path, Path]
    ) -> tuple[Path, Path] | None:
        """The place and source of a library, or None for one that is part of the system."""
        if _GLIBC.match(name) or name.lower().startswith(_PART_OF_WINDOWS):
            return None
        if name.startswith(_PART_OF_MACOS) and self.target.system == "macos":
            return None
        installed, name = name, PurePosixPath(name).name
        for place, source in sources.items():
            # A framework's library is renamed in the bundle, and its interpreter is its namesake.
            is_the_framework = place.suffix == ".dylib" and source.name == name
            if place.name.lower() == name.lower() or is_the_framework:
                return place, source
        if not (found := self._search(installed, user, binary)):
            is_windows = self.target.system == "windows"
            if is_windows and not name.lower().startswith(_NEVER_PART_OF_WINDOWS):
                return None
            if name in _USUAL_ON_LINUX:
                return None
            raise MissingLibraryError(f"{user} needs {installed}, which is nowhere to be found")
        # One BLAS goes by several names. Only on Linux can its users be told a single one.
        for place, source in sources.items():
            if self.target.system == "linux" and source.samefile(found):
                return place, source
        return self._library_folder / name, found

    def _search(self, installed: str, user: Path, binary: Binary) -> Path | None:
        name = PurePosixPath(installed).name
        origin = str(user.resolve().parent)
        folders = [Path(re.sub(r"\$\{?ORIGIN}?", lambda _: origin, f)) for f in binary.search_path]
        folders += [self._prefix / folder for folder in ("", "lib", "DLLs", "Library/bin")]
        if installed.startswith("/"):  # such as Homebrew's OpenSSL
            folders.append(Path(installed).parent)
        if self.target.system == "linux" and name not in _USUAL_ON_LINUX:
            folders += self._prefix.glob("lib/*-linux-gnu")
            folders += map(Path, filter(None, os.environ.get("LD_LIBRARY_PATH", "").split(":")))
            folders += [folder for pattern in _SYSTEM_FOLDERS for folder in Path("/").glob(pattern)]
        for folder in folders:
            for file in (folder / name, folder / name.lower()):
                if file.is_file() and self._fits(file):
                    return file
        return None

    def _fits(self, file: Path) -> bool:
        try:
            return self.target.shared_with(read_binary(file).target) is not None
        except ExportError:  # such as a 32-bit library of the same name
            return False
