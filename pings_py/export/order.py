"""What an export preset asks for."""

from dataclasses import dataclass
from pathlib import Path

from pings_py.export.target import Target


@dataclass(frozen=True)
class Signing:
    """How Godot will sign a Mac game. Without Xcode's `codesign`, it is ad hoc."""

    is_on: bool = False
    uses_xcode: bool = False
    identity: str = ""
    options: tuple[str, ...] = ()
    is_sandboxed: bool = False


@dataclass(frozen=True)
class Order:
    project: Path
    target: Target
    destination: Path  # the folder that gets the bundle
    runtime_folder: Path | None = None
    numpy_wheel: Path | None = None
    extra_files: str = ""
    excluded_files: str = ""
    transport: str = "auto"
    signing: Signing = Signing()

    @property
    def addon(self) -> Path:
        return self.project / "addons/pings"
