"""Sign a Mac game's Python. Godot signs a file only if it ends in .dylib or has no ending."""

import plistlib
import struct
import subprocess
from pathlib import Path

from pings_py.export import macho
from pings_py.export.layout import Layout, binaries_in, files_in
from pings_py.export.order import Signing
from pings_py.export.target import ExportError, Target

# With no ending Godot would sign it as hardened code, which may load no library signed ad hoc.
# bridge/bundle.gd has this name too.
_INTERPRETER = Path("bin/python3.bin")
_IN_THE_GAMES_SANDBOX = {"com.apple.security.app-sandbox": True, "com.apple.security.inherit": True}


def sign_ad_hoc(folder: Path, target: Target) -> None:
    """Also drop the code for processors that the game is not for."""
    for file in binaries_in(folder, macho.MAGICS):
        try:
            if data := macho.thinned(file.read_bytes(), target.architectures):
                file.write_bytes(macho.signed(data, file.name))
            else:
                file.unlink()
        except (struct.error, LookupError, ValueError) as error:
            raise ExportError(f"{file.name} can't be signed: {error}") from error


def prepare_for_godot(folder: Path, layout: Layout, signing: Signing, scratch: Path) -> None:
    """Leave Godot only the .dylib files to sign."""
    (folder / layout.executable).rename(folder / _INTERPRETER)
    (folder / layout.path_file).rename(folder / f"{_INTERPRETER}._pth")
    bare = [file for file in files_in(folder / "game") if "." not in file.name]
    if bare and signing.is_on:
        name = bare[0].relative_to(folder / "game").as_posix()
        raise ExportError(f"Godot would try to sign res://{name} as a program; give it an ending")
    if signing.uses_xcode:
        modules = [file for file in binaries_in(folder, macho.MAGICS) if file.suffix == ".so"]
        _codesign(signing, *modules)
        rights = scratch / "entitlements.plist"
        rights.write_bytes(plistlib.dumps(_IN_THE_GAMES_SANDBOX if signing.is_sandboxed else {}))
        _codesign(signing, "--entitlements", rights, folder / _INTERPRETER)


def _codesign(signing: Signing, *arguments: str | Path) -> None:
    """With the options that Godot gives it, so that the game can be notarized."""
    identity = signing.identity or "-"
    hardened = [] if identity == "-" else ["--timestamp", "--options", "runtime"]
    command = ["codesign", *hardened, *signing.options, "-f", "-s", identity, *arguments]
    try:
        run = subprocess.run(command, capture_output=True, check=False)
    except FileNotFoundError as error:
        raise ExportError("found no codesign; install Xcode's command line tools") from error
    if run.returncode != 0:
        said = run.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise ExportError(f"codesign couldn't sign the game's Python: {said}")
