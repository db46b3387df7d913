"""The platform that a game is exported for, and the error for one that can't work."""

from __future__ import annotations

import platform
import re
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

_SYSTEMS = {"linux": "Linux", "windows": "Windows", "macos": "macOS"}
_ARCHITECTURES = ("x86_64", "arm64")
# Godot's version, such as 4.6.stable.mono.double.official, lies in its binary as text.
_DOUBLE_VERSION = re.compile(rb"\.(?:stable|dev|alpha|beta|rc)\d*(?:\.mono)?\.double")

SINGLE_ONLY = "Pings runs only in Godot's standard, single-precision builds"


class ExportError(Exception):
    """The exported game would not work. The message says why, and what to do."""


@dataclass(frozen=True)
class Target:
    system: str
    architectures: frozenset[str]  # two for a universal Mac game

    def __str__(self) -> str:
        return f"{_SYSTEMS[self.system]} {' and '.join(sorted(self.architectures))}"

    @property
    def key(self) -> str:
        """Its key in pings.gdextension, such as "linux.x86_64"."""
        return "macos" if self.system == "macos" else f"{self.system}.{min(self.architectures)}"

    @property
    def platform(self) -> str:
        """The name of its runtime pack, such as "linux-x86_64" or "macos"."""
        return self.key.replace(".", "-")

    @property
    def folder_name(self) -> str:
        """The name under which bridge/bundle.gd looks for the bundle."""
        return "pings_" + self.key.replace(".", "_")

    def shared_with(self, other: Target | None) -> Target | None:
        """The machines that both stand for, if there are any."""
        if other is None or other.system != self.system:
            return None
        shared = self.architectures & other.architectures
        return Target(self.system, shared) if shared else None


def target_of(system: str, features: Collection[str]) -> Target:
    """Read an export preset: Godot's name of its platform, and its feature tags."""
    if system.lower() not in _SYSTEMS:
        raise ExportError(f"Pings runs on Linux, Windows, macOS and the web, but not on {system}")
    check_precision(features)
    chosen = {name for name in _ARCHITECTURES if name in features or "universal" in features}
    if not chosen:
        raise ExportError("Pings needs the architecture x86_64 or arm64; choose one in the preset")
    return Target(system.lower(), frozenset(chosen))


def check_precision(features: Collection[str]) -> None:
    if "double" in features:
        raise ExportError(f"this is a double-precision Godot, and {SINGLE_ONLY}")


def check_template(template: Path) -> None:
    """A preset's features tell the editor's precision, and not that of a custom template."""
    if template.is_file() and _DOUBLE_VERSION.search(template.read_bytes()):
        raise ExportError(f"{template} is a double-precision template, and {SINGLE_ONLY}")


def this_machine() -> Target:
    system = platform.system().lower().replace("darwin", "macos")
    machine = platform.machine().lower().replace("amd64", "x86_64").replace("aarch64", "arm64")
    return Target(system, frozenset([machine]))
