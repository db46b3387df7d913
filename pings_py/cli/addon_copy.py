"""Copy the addon into a game, over an earlier version if there is one.

A manifest records what was installed. It tells a stale file of ours, which goes, from a file that
the user added, which stays, and from one that the user edited, which is set aside first.
"""

import hashlib
import itertools
from pathlib import Path

from pings_py.cli.files import LOCAL, read_tree, write_atomically

MANIFEST = ".manifest"

# Godot writes these beside a file, and rewrites them as it likes.
_SIDECARS = (".uid", ".import")
# A team edits this to commit its packs.
_TEAMS_CHOICE = "packs/.gitignore"


def copy_addon(source: Path, target: Path) -> list[Path]:
    """Make `target` hold this version of the addon. Return the backups of edited files."""
    if source.resolve() == target.resolve():
        return []
    new = read_tree(source)
    present = read_tree(target)
    if _TEAMS_CHOICE in new and _TEAMS_CHOICE in present:
        new[_TEAMS_CHOICE] = present[_TEAMS_CHOICE]
    installed = _parse_manifest(present.get(MANIFEST, b""))
    # Only names found on disk are acted on, so a damaged manifest can't reach outside the addon.
    stale = [name for name in present if name not in new and _owner(name) in installed]
    stale = [name for name in stale if _owner(name) not in new]

    edited = {
        name: content
        for name, content in present.items()
        if (name in new or name in stale)
        and not name.endswith(_SIDECARS)
        and _digest(content) not in (installed.get(name), _digest(new.get(name, b"")))
    }
    backups = _back_up(edited, target / LOCAL)

    for name in stale:
        _remove(target / name, target)
    for name, content in new.items():
        write_atomically(target / name, content)
    manifest = "".join(f"{_digest(content)} {name}\n" for name, content in new.items())
    write_atomically(target / MANIFEST, manifest.encode())
    return backups


def _owner(name: str) -> str:
    return name.rpartition(".")[0] if name.endswith(_SIDECARS) else name


def _parse_manifest(manifest: bytes) -> dict[str, str]:
    lines = (line.partition(" ") for line in manifest.decode(errors="replace").splitlines())
    return {name: digest for digest, _, name in lines}


def _digest(content: bytes) -> str:
    # Git may change line ends on checkout, which is no edit.
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:16]


def _back_up(files: dict[str, bytes], local: Path) -> list[Path]:
    folders = (local / f"backup-{number}" for number in itertools.count(1))
    folder = next(folder for folder in folders if not folder.exists())
    for name, content in files.items():
        write_atomically(folder / name, content)
    return [folder / name for name in files]


def _remove(file: Path, addon: Path) -> None:
    file.unlink()
    for folder in file.parents:
        if folder == addon or any(folder.iterdir()):
            break
        folder.rmdir()
