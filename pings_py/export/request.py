"""Answer the editor's export plugin."""

import json
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

from pings_py.bridge.probe import answer
from pings_py.export import web
from pings_py.export.bundle import build_bundle
from pings_py.export.layout import files_in
from pings_py.export.order import Order, Signing
from pings_py.export.target import ExportError, check_precision, check_template, target_of

# An empty folder for Godot to copy, which it does only once it has written the game.
_RECEIPT = "exported"
_XCODE = 3  # as the value of the preset's codesign/codesign


def main(request_in_hex: str) -> None:
    """Make the bundle, before Godot exports the game."""
    _serve(_bundle, request_in_hex)


def settle(request_in_hex: str) -> None:
    """Afterwards drop the earlier bundle, or put it back if Godot's part has failed."""
    _serve(_settle, request_in_hex)


def _serve(work: Callable[[dict[str, Any]], dict[str, object]], request_in_hex: str) -> None:
    try:
        answer(work(json.loads(bytes.fromhex(request_in_hex))))
    except (ExportError, OSError) as error:
        answer({"problem": str(error)})


def _bundle(request: dict[str, Any]) -> dict[str, object]:
    project, stage = Path(request["project"]), Path(request["stage"])
    if request["system"] == "Web":
        check_precision(request["features"])
        filters = request["extra_files"], request["excluded_files"]
        return web.prepare(project, (project / request["output"]).parent, stage, *filters)
    target = target_of(request["system"], request["features"])

    def path(option: str) -> Path | None:
        text = (request[option] or "").strip().removeprefix("res://")
        return project / Path(text).expanduser() if text else None

    if template := path("template"):
        check_template(template)
    # Godot builds a Mac game out of sight, so there the plugin hands it the bundle to copy.
    is_staged = target.system == "macos"
    order = Order(
        project=project,
        target=target,
        destination=stage if is_staged else (project / request["output"]).parent,
        runtime_folder=path("runtime_folder"),
        numpy_wheel=path("numpy_wheel"),
        extra_files=request["extra_files"],
        excluded_files=request["excluded_files"],
        transport=request["transport"],
        signing=_signing(request["codesign"]),
    )
    aside = order.destination / f".{stage.name}"
    result = build_bundle(order, aside)
    told = {"summary": result.summary, "warnings": result.warnings}
    if is_staged:
        # One by one. Of a folder Godot would try to sign the folders in it, and drop the run bits.
        copies = {
            file.as_posix(): ("Contents/Resources" / file.parent.relative_to(stage)).as_posix()
            for file in files_in(result.folder)
        }
        return {**told, "copies": copies}
    (stage / _RECEIPT).mkdir()
    unsettled = {"folder": str(result.folder), "aside": str(aside)}
    return {**told, "copies": {str(stage / _RECEIPT): aside.name}, "unsettled": unsettled}


def _signing(codesign: dict[str, Any]) -> Signing:
    return Signing(
        is_on=bool(codesign["codesign"]),
        uses_xcode=codesign["codesign"] == _XCODE,
        identity=codesign["identity"] or "",
        options=tuple(filter(None, map(str.strip, codesign["custom_options"] or ()))),
        is_sandboxed=bool(codesign["entitlements/app_sandbox/enabled"]),
    )


def _settle(request: dict[str, Any]) -> dict[str, object]:
    folder, aside = Path(request["folder"]), Path(request["aside"])
    if not (aside / _RECEIPT).exists():
        folder.rename(aside / "unwanted")
        if (aside / folder.name).exists():
            (aside / folder.name).rename(folder)
    shutil.rmtree(aside)
    return {}
