"""Answer the editor's export plugin."""

import json
from pathlib import Path
from typing import Any

from pings_py.bridge.probe import answer
from pings_py.export.bundle import Order, build_bundle
from pings_py.export.target import ExportError, target_of

_PACK_ONLY = (
    "A pack holds no Python. Ship it with the {} folder of a full export, "
    "and export in full whenever a .py file changes."
)


def main(request_in_hex: str) -> None:
    try:
        answer(_serve(json.loads(bytes.fromhex(request_in_hex))))
    except (ExportError, OSError) as error:
        answer({"problem": str(error)})


def _serve(request: dict[str, Any]) -> dict[str, object]:
    project = Path(request["project"])
    target = target_of(request["system"], request["features"])
    output = project / request["output"]
    # Godot builds a Mac game out of sight, so there the plugin hands it the bundle to copy.
    is_staged = target.system == "macos"
    # It zips any other game after this, so the name of an archive here means "Export PCK/ZIP".
    if output.suffix.lower() == ".pck" or (output.suffix.lower() == ".zip" and not is_staged):
        return {"warnings": [_PACK_ONLY.format(target.folder_name)]}

    def path(option: str) -> Path | None:
        text = request[option].strip().removeprefix("res://")
        return project / Path(text).expanduser() if text else None

    order = Order(
        project=project,
        target=target,
        destination=Path(request["stage"]) if is_staged else output.parent,
        runtime_folder=path("runtime_folder"),
        numpy_wheel=path("numpy_wheel"),
        extra_files=request["extra_files"],
        excluded_files=request["excluded_files"],
        transport=request["transport"],
    )
    result = build_bundle(order)
    staged = str(result.folder) if is_staged else ""
    return {"summary": result.summary, "warnings": result.warnings, "staged": staged}
