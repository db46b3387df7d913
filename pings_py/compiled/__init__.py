"""Has Python import the compiled form of a module, where one was built from that very source."""

import hashlib
import os
import sys
import sysconfig
from importlib.machinery import ExtensionFileLoader, ModuleSpec
from importlib.util import spec_from_file_location
from pathlib import Path

PACKAGE = Path(__file__).parents[1]
FOLDER = Path(__file__).with_name(sysconfig.get_platform())
TYPES = PACKAGE / "protocol/typed.pxd"


def file_name(module: str) -> str:
    """It holds a digest of the source, so that an edit is never hidden by an older build."""
    source = PACKAGE.parent.joinpath(*module.split(".")).with_suffix(".py")
    text = source.read_text("utf-8") + TYPES.read_text("utf-8")
    return f"{module}-{hashlib.sha256(text.encode()).hexdigest()[:16]}.so"


class _Finder:
    def __init__(self) -> None:
        self._built = {file.name.partition("-")[0] for file in FOLDER.glob("*.so")}

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        if name not in self._built or not (file := FOLDER / file_name(name)).exists():
            return None
        return spec_from_file_location(name, file, loader=ExtensionFileLoader(name, str(file)))


if os.environ.get("PINGS_COMPILED") != "0":
    sys.meta_path.insert(0, _Finder())
