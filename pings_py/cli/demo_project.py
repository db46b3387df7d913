"""The demo scenes, and a folder from which Godot can run them."""

import hashlib
from pathlib import Path

from pings_py import __version__
from pings_py.cli.files import ADDON, in_checkout, read_tree, source_project, write_atomically
from pings_py.cli.godot import cache_folder
from pings_py.cli.godot_run import import_project


def demo_names() -> list[str]:
    scenes = source_project().glob("scenes/*/*.tscn")
    return sorted(scene.stem for scene in scenes if scene.stem == scene.parent.name)


def prepare_project(godot: Path) -> Path:
    """The demo project, imported."""
    project = source_project() if in_checkout() else _copy_to_cache(source_project())
    stamp = project / ".godot/pings-imported"
    if not stamp.is_file() or stamp.read_text() != _fingerprint(project, godot):
        print("Importing the demo project...", flush=True)
        import_project(godot, project)
        # Taken again, since importing adds files.
        write_atomically(stamp, _fingerprint(project, godot).encode())
    return project


def _copy_to_cache(source: Path) -> Path:
    """Godot writes into a project, and site-packages is not ours to write."""
    copy = cache_folder() / f"demo-{__version__}-{_fingerprint(source)}"
    for name, content in read_tree(source).items():
        if not (copy / name).exists():
            write_atomically(copy / name, content)
    return copy


def _fingerprint(project: Path, *extras: object) -> str:
    digest = hashlib.sha256(repr(extras).encode() + (project / "project.godot").read_bytes())
    for folder in (ADDON, "scenes"):
        for name, content in read_tree(project / folder).items():
            digest.update(name.encode() + content)
    return digest.hexdigest()[:12]
