"""Build release templates for the web, with threads and without, with only what the tests use."""

import os
import sys
from pathlib import Path

from filelock import FileLock

from pings_py.cli.godot import cache_folder
from tools.godot_builds.source import SCONS_OPTIONS, prepare_source
from tools.programs import ToolError, run
from tools.web import emscripten

_FOLDER = cache_folder() / "web"

# With no WebP, a game for this template must import its textures as PNG.
_MODULES = ("gdscript", "godot_physics_2d", "multiplayer", "freetype", "text_server_fb")
_DISABLED = ("xr", "navigation_2d", "navigation_3d")
# What a step spends its time in gets Godot's usual -Os. For the rest that would double the build.
_OPTIMIZED = ("core/", "modules/gdscript/", "platform/", "thirdparty/mbedtls/")
_LEVEL = f"${{('-O0','-Os')[str(SOURCE).startswith({_OPTIMIZED})]}}".replace(" ", "")
_OPTIONS = (
    *SCONS_OPTIONS,
    *("platform=web", "target=template_release", "accesskit=no", "sdl=no"),
    *("scu_build=yes", "scu_limit=32", "warnings=no", "progress=no"),
    *("optimize=custom", f"ccflags={_LEVEL}", "linkflags=-O1", "modules_enabled_by_default=no"),
    *(f"module_{name}_enabled=yes" for name in _MODULES),
    *(f"disable_{name}=yes" for name in _DISABLED),
)


def web_template(*, threads: bool) -> Path:
    """The first time this builds it, and after an interruption it goes on."""
    template = _FOLDER / ("template-threads.zip" if threads else "template.zip")
    source = _FOLDER / "source"
    _FOLDER.mkdir(parents=True, exist_ok=True)
    if template.exists():  # the other may be building
        return template
    with FileLock(_FOLDER / "template.lock"):
        if not template.exists():
            prepare_source(source, ["brotli", "freetype"])
            scons = [emscripten.programs() / name for name in ("python", "scons")]
            options = [f"-j{os.cpu_count()}", "--keep-going", f"threads={threads}", *_OPTIONS]
            run(*scons, *options, cwd=source, env=emscripten.variables(), is_shown=True)
            next(source.glob("bin/godot.web.*.zip")).rename(template)
    return template


if __name__ == "__main__":
    try:
        for threads in (False, True):
            print(web_template(threads=threads))
    except ToolError as error:
        sys.exit(f"web.py: {error}")
