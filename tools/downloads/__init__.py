"""What pins.toml names, for each platform or tool: fetched, checked, unpacked and kept."""

import hashlib
import json
import shutil
import stat
import sys
import tarfile
import tempfile
import tomllib
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from pings_py.cli.godot import cache_folder
from pings_py.compiled.names import this_platform
from tools.programs import ToolError, run

PINS: dict[str, dict[str, str]] = tomllib.loads(Path(__file__).with_name("pins.toml").read_text())
PYTHON = "3.13"

_CONDA_PLATFORMS = {
    "linux-x86_64": "linux-64",
    "linux-arm64": "linux-aarch64",
    "windows-x86_64": "win-64",
    "macos-x86_64": "osx-64",
    "macos-arm64": "osx-arm64",
}
_PLATFORM_OF_TOOL = {
    "emscripten": "linux-x86_64",
    "windows-godot": "linux-x86_64",
    "wine": "windows-x86_64",
}
# micromamba would judge a package for another system by this machine.
_ANY_SYSTEM = {"CONDA_OVERRIDE_OSX": "11.0", "CONDA_OVERRIDE_GLIBC": "2.28"}


class DownloadError(ToolError):
    """A file can't be had, or is not the one that is pinned."""


def package(platform: str, name: str) -> Path:
    """The unpacked files of one package, such as "python" or "numpy". A wheel lies among them."""
    return _unpacked(platform, [_file_of(platform, name)])[0]


def version(platform: str, name: str) -> str:
    return _parts(_file_of(platform, name))[1]


def wheels(platform: str) -> list[Path]:
    """Each unpacked, as by `package`."""
    return [_unpacked(platform, [file])[0] for file in PINS[platform] if file.endswith(".whl")]


def conda_packages(platform: str) -> list[Path]:
    """Unpacked and not installed, so that they hold no path of this machine."""
    return _unpacked(platform, [file for file in PINS[platform] if file.endswith(".conda")])


def install(tool: str, prefix: Path) -> None:
    """Make `prefix` a conda environment of just the pinned packages, unless it is one."""
    pins, packages = PINS[tool], Path(f"{prefix}.packages")
    prefix.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{prefix}.lock"):
        records = [json.loads(file.read_bytes()) for file in prefix.glob("conda-meta/*.json")]
        if {record["fn"]: record.get("sha256") for record in records} == pins:
            return
        print(f"Installing the packages for {tool}", flush=True)
        for folder in (prefix, packages):
            shutil.rmtree(folder, ignore_errors=True)
        packages.mkdir()
        _download(tool, list(pins), packages)
        for file, pinned in pins.items():
            _checked(packages, file, pinned)
        _conda_exactly(tool, list(pins), packages, prefix, "--offline")


def conda_create(prefix: Path, *arguments: str, platform: str = "", **variables: str) -> None:
    """`micromamba create` from conda-forge alone. The arguments are packages and options."""
    source = ["--override-channels", "-c", "conda-forge"]
    if platform:
        source += ["--platform", _CONDA_PLATFORMS[platform]]
    run(_micromamba(), "create", "-y", "-p", prefix, *source, *arguments, env=variables)


@contextmanager
def drafted(path: Path) -> Iterator[Path]:
    """A file or folder to make, which becomes `path` only once it is whole."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
        yield Path(scratch, "draft")
        Path(scratch, "draft").replace(path)


def _file_of(platform: str, name: str) -> str:
    if not (files := [file for file in PINS.get(platform, ()) if _parts(file)[0] == name]):
        raise DownloadError(f"pins.toml has no {name} for {platform}")
    return files[0]


def _unpacked(platform: str, files: list[str]) -> list[Path]:
    home = cache_folder() / "downloads" / platform
    home.mkdir(parents=True, exist_ok=True)
    # By checksum, so that another pin never finds what an earlier one left.
    folders = {file: home / f"{_parts(file)[0]}-{PINS[platform][file][:16]}" for file in files}
    # One for each kind of file, since the client for one kind may have to be fetched on the way.
    lock = FileLock(home / f"{Path(files[0]).suffix}.lock")
    with lock, tempfile.TemporaryDirectory(dir=home) as scratch:
        if missing := [file for file in files if not folders[file].is_dir()]:
            print(f"Downloading {', '.join(missing)}", flush=True)
            _download(platform, missing, Path(scratch))
        for file in missing:
            archive = _checked(Path(scratch), file, PINS[platform][file])
            with drafted(folders[file]) as draft:
                _unpack(archive, draft)
    return list(folders.values())


def _download(platform: str, files: list[str], folder: Path) -> None:
    if files[0].endswith(".whl"):
        name, release, _, abi, tags = _parts(files[0])
        python = abi.removeprefix("cp") if abi.startswith("cp") else PYTHON
        options = ["--platform", tags.split(".")[0], "--python-version", python, "-d", str(folder)]
        pip = [sys.executable, "-m", "pip", "download", "-q", "--no-deps", "--only-binary=:all:"]
        run(*pip, *options, f"{name}=={release}")
    elif files[0].endswith(".tgz"):
        run("npm", "pack", "--silent", "@".join(_parts(files[0])), cwd=folder)
    elif _parts(files[0])[0] == "micromamba":
        script = Path(__file__).with_name("with_rattler.py")
        env = {"PYTHONPATH": str(package(platform, "py_rattler"))}
        run(sys.executable, script, _CONDA_PLATFORMS[platform], files[0], cwd=folder, env=env)
    else:
        _conda_exactly(platform, files, folder, folder / "unused", "--download-only")


def _conda_exactly(table: str, files: list[str], cache: Path, prefix: Path, option: str) -> None:
    wanted = ["{}=={}={}".format(*_parts(file)) for file in files]
    # A tool is to run on this machine, and may need a newer system than a game may.
    system = {} if table in _PLATFORM_OF_TOOL else _ANY_SYSTEM
    variables = {"CONDA_PKGS_DIRS": str(cache), **system}
    platform = _PLATFORM_OF_TOOL.get(table, table)
    conda_create(prefix, option, "--no-deps", *wanted, platform=platform, **variables)


def _checked(folder: Path, name: str, pinned: str) -> Path:
    if not (file := next(folder.rglob(name), None)):
        raise DownloadError(f"the registry gave another file than {name}")
    if (found := hashlib.sha256(file.read_bytes()).hexdigest()) != pinned:
        raise DownloadError(f"{name} has the checksum {found}, and pins.toml says {pinned}")
    return file


def _unpack(archive: Path, folder: Path) -> None:
    if archive.suffix == ".conda":
        run(_micromamba(), "package", "extract", archive, folder)
        return
    if archive.suffix in (".bz2", ".tgz"):
        with tarfile.open(archive) as packed:
            packed.extraction_filter = getattr(tarfile, "data_filter", None)  # from Python 3.11.4
            packed.extractall(folder)
        return
    with zipfile.ZipFile(archive) as wheel:
        for entry in wheel.infolist():
            file = Path(wheel.extract(entry, folder))
            if entry.external_attr >> 16 & stat.S_IXUSR:
                file.chmod(0o755)
    shutil.move(archive, folder)


def _parts(file: str) -> list[str]:
    """Its name and its version come first. For a conda package the build follows."""
    stem = Path(file).stem.removesuffix(".tar")
    return stem.split("-") if file.endswith(".whl") else stem.rsplit("-", 2)


def _micromamba() -> str | Path:
    return shutil.which("micromamba") or package(this_platform(), "micromamba") / "bin/micromamba"
