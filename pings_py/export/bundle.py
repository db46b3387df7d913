"""Build the folder that an exported game runs its Python from."""

import os
import subprocess
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from pings_py.export import elf, game_code, mac_signing, macho, modules, numpy_source
from pings_py.export.assembly import Assembly
from pings_py.export.bytecode import Compiler, compiler_for
from pings_py.export.game_imports import GameImports, doesnt_compile
from pings_py.export.layout import Contents, Layout, binaries_in, files_in
from pings_py.export.order import Order
from pings_py.export.pack import FOLDER, how_to_get, pack_name
from pings_py.export.pack_copy import PackCopy
from pings_py.export.runtime import is_running_from_a_pack
from pings_py.export.target import ExportError, this_machine

_MARK = "README.txt"
_README = b"Pings made this folder for the game beside it. Each export replaces it.\n"
_TRIAL = """
import numpy, pings_py.bridge.child, pings_py.bridge.embedded, pings_py.bridge.probe
pings_py.World().step(0.1)
"""
_TRIAL_SECONDS = 120
_USUAL_SIZE = 90_000_000
_FIRST_ARM_MACOS = (11, 0)
_WITHOUT_A_PACK = "windows-arm64"
_NO_BYTECODE_MARK = "no-bytecode.txt"  # for bridge/bundle.gd
_NO_BYTECODE = (
    "The game's first start will be slow, because there is no Python {0} here to make its "
    "bytecode. Fix: put python{0} on PATH."
)


@dataclass
class Result:
    folder: Path
    summary: str = ""
    warnings: list[str] = field(default_factory=list)


def build_bundle(order: Order, aside: Path | None = None) -> Result:
    """Replace an earlier bundle, but only with a whole new one.

    `aside` is a folder to make, which then keeps the earlier one under its name.
    """
    result = Result(order.destination / order.target.folder_name)
    if result.folder.exists() and not _is_a_bundle(result.folder):
        raise ExportError(f"{result.folder} is in the way; move it, or export to another folder")
    if not order.destination.is_dir():
        raise ExportError(f"the folder {order.destination} doesn't exist")
    with tempfile.TemporaryDirectory(prefix=".pings-", dir=order.destination) as scratch:
        draft = Path(scratch, "new")
        _Builder(order, draft, result).build(Path(scratch))
        earlier = Path(scratch, "earlier")
        earlier.mkdir()
        if result.folder.exists():
            result.folder.rename(earlier / result.folder.name)
        draft.rename(result.folder)
        if aside:
            earlier.rename(aside)
    return result


def _is_a_bundle(folder: Path) -> bool:
    return (folder / _MARK).is_file() and (folder / _MARK).read_bytes() == _README


def _uses_a_pack(order: Order) -> bool:
    """If not, the game gets the Python that the preset names, or else the editor's."""
    target = order.target
    if order.runtime_folder:
        return False
    if target.shared_with(this_machine()) and not is_running_from_a_pack():
        is_there = (order.project / FOLDER / pack_name(target.platform)).is_file()
        return is_there and not order.numpy_wheel
    if target.platform == _WITHOUT_A_PACK:
        raise ExportError(
            f"there is no runtime pack for {target}; export for x86_64, which runs there too, or "
            "set pings/runtime_folder to a Python for it, and pings/numpy_wheel to its numpy"
        )
    return True


class _Builder:
    def __init__(self, order: Order, folder: Path, result: Result) -> None:
        self._order, self._folder, self._result = order, folder, result
        self._warn = result.warnings.append
        self._files = game_code.game_files(order.project, order.extra_files, order.excluded_files)
        self._imports = GameImports(order.project, self._files)
        self._python = (
            PackCopy(order, folder, self._imports.names)
            if _uses_a_pack(order)
            else Assembly(order, folder)
        )
        self._layout = Layout(order.target.system, self._python.version)

    def build(self, scratch: Path) -> None:
        order, python = self._order, self._python
        with compiler_for(python.version, python.interpreters) as compiler:
            contents = python.write(scratch, compiler)
            self._add_game(compiler)
        self._result.warnings += game_code.idle_filters(self._files, order.extra_files)
        self._result.warnings += self._imports.check(contents.modules) + contents.warnings
        if python.needs_a_compiler and not compiler:
            self._warn(_NO_BYTECODE.format(python.version.rstrip("t")))
            modules.write(self._folder / _NO_BYTECODE_MARK, b"The game makes its own.\n")
        if contents.target != order.target:
            self._warn(f"The game will work only on {contents.target}, as its Python does.")
        modules.write(self._folder / _MARK, _README)
        modules.write(self._folder / ".gdignore", b"")  # for an export into the project
        if order.target.system == "macos":
            mac_signing.sign_ad_hoc(self._folder, contents.target)
        if contents.target.shared_with(this_machine()):
            self._try_out()
        if order.target.system == "macos":
            mac_signing.prepare_for_godot(self._folder, self._layout, order.signing, scratch)
        self._summarise(contents)

    def _add_game(self, compiler: Compiler | None) -> None:
        folder = self._folder / "game"
        modules.write(folder / ".gdignore", b"")  # archives and stores drop an empty folder
        for file in self._files:
            try:
                modules.copy_with_source(self._order.project / file, folder, file, compiler)
            except SyntaxError as error:  # for an older Python than the editor's
                raise doesnt_compile(file, error) from error

    def _try_out(self) -> None:
        command = [str(self._folder / self._layout.executable), "-B", "-X", "utf8", "-c", _TRIAL]
        env = {name: value for name, value in os.environ.items() if name == "SYSTEMROOT"}
        try:
            run = subprocess.run(
                command, env=env, capture_output=True, timeout=_TRIAL_SECONDS, check=False
            )
        except subprocess.TimeoutExpired as error:
            raise ExportError("the bundled Python hangs") from error
        except OSError as error:
            raise ExportError(f"the bundled Python can't be started: {error}") from error
        if run.returncode != 0:
            lines = run.stderr.decode(errors="replace").strip().splitlines()
            cause = lines[-1] if lines else f"it ended with status {run.returncode}"
            raise ExportError(f"the bundled Python doesn't run the engine: {cause}")

    def _summarise(self, contents: Contents) -> None:
        version = self._python.version
        advice = numpy_source.how_to_get_a_wheel(version, contents.target)
        size = sum(file.stat().st_size for file in files_in(self._folder))
        is_whole = isinstance(self._python, Assembly)
        if is_whole and size > _USUAL_SIZE and not self._order.numpy_wheel:
            self._warn(f"The bundle is over 90 MB. If this numpy's BLAS is the cause, {advice}.")
        text = f"Bundled Python {version} and numpy, {size / 1e6:.0f} MB"
        if files := binaries_in(self._folder, elf.MAGIC):
            glibc = max(elf.Elf(file.read_bytes()).oldest_glibc for file in files)
            text += f", for glibc {_dotted(glibc)} or newer"
        if files := binaries_in(self._folder, macho.MAGICS):
            macos, file = max((macho.oldest_macos(file.read_bytes()), file) for file in files)
            text += f", for macOS {_dotted(macos)} or newer"
            if macos > _FIRST_ARM_MACOS:
                fix = f" For older Macs, {advice}." if "numpy" in file.parts else ""
                self._warn(f"The game needs macOS {_dotted(macos)}, as {file.name} does.{fix}")
        text += f", as {self._result.folder.name}."
        if contents.extras:
            text += f" For the game's own Python it has {', '.join(contents.extras)}."
        if is_whole and not (self._order.runtime_folder or self._order.numpy_wheel):
            text += " That is the editor's Python. For a smaller game that runs on older systems, "
            text += f"{how_to_get(contents.target.platform)}."
        self._result.summary = text


def _dotted(version: tuple[int, ...]) -> str:
    return ".".join(map(str, version))
