"""Build a headless Windows Godot: a debug template with only what the tests and demos use."""

import os
import re
import shlex
import sys
from pathlib import Path

from filelock import FileLock

from pings_py.cli.godot import cache_folder
from tools import downloads
from tools.godot_builds.debian import DebianFile
from tools.godot_builds.source import SCONS_OPTIONS, prepare_source
from tools.programs import ToolError, run

FOLDER = cache_folder() / "windows"
GODOT = FOLDER / "godot.exe"

_TARGET = "x86_64-w64-mingw32"
_STACK_BYTES = 128 << 20  # unoptimised, each GDScript call takes many times its usual room

# MinGW-w64's headers and libraries. Clang and LLD use them, and come ready to run from any folder.
_MINGW = (
    DebianFile(
        "m/mingw-w64/mingw-w64-common_12.0.0-5_all.deb",
        "97dce5d0d8aff1cade4786ad4ef5078345477a598829afcac2e7f2fbc5399990",
    ),
    DebianFile(
        "m/mingw-w64/mingw-w64-x86-64-dev_12.0.0-5_all.deb",
        "0bf89cf7454cccb49cd2a46a6f7b33896f6ae3a1a2fe33e02c40be6155bbb385",
    ),
    DebianFile(
        "g/gcc-mingw-w64/gcc-mingw-w64-x86-64-posix_14.2.0-19+27+b1_amd64.deb",
        "e32d24cfd1482394f16d9a84c1d0a9f5aa08ee826a79acc383c70cc8c23c4fe5",
    ),
    DebianFile(
        "g/gcc-mingw-w64/g++-mingw-w64-x86-64-posix_14.2.0-19+27+b1_amd64.deb",
        "cfa1773c2d0184819050138e587a81606d04a5f92e278b521b72b776d2c256c1",
    ),
)

_MODULES = (
    *("gdscript", "godot_physics_2d", "godot_physics_3d", "csg", "gridmap"),
    *("multiplayer", "enet", "webp", "zip"),
)
_LEFT_OUT = ("vulkan", "opengl3", "d3d12", "accesskit", "sdl", "brotli")
_DISABLED = ("advanced_gui", "xr", "navigation_2d", "navigation_3d")
# Godot compiles these whatever its options say, and they are a quarter of the work.
_UNUSED = {
    "servers/rendering/renderer_rd": "**/*",
    "servers/audio/effects": "*",
    "scene/animation": "animation_* root_motion_view",
    "scene/resources": "visual_shader*",
    "scene/gui": "code_edit color_mode color_picker* file_dialog graph_* item_list rich_text_*"
    " split_container tab_* text_edit tree",
    "scene/3d": "*_ik_3d ik_* aim_* bone_constraint_* bone_twist_* *_transform_modifier_* limit_*"
    " look_at_* modifier_* retarget_* spring_bone_* lightmap* voxel* gpu_particles_collision_*",
}
_OPTIONS = (
    *SCONS_OPTIONS,
    *("platform=windows", "arch=x86_64", "target=template_debug", "use_llvm=yes"),
    *("optimize=none", "scu_build=yes", "scu_limit=1024", "warnings=no", "progress=no"),
    *("windows_subsystem=console", "disable_path_overrides=no"),
    *("modules_enabled_by_default=no", "builtin_enet=no"),
    *(f"module_{name}_enabled=yes" for name in _MODULES),
    *(f"{name}=no" for name in _LEFT_OUT),
    *(f"disable_{name}=yes" for name in _DISABLED),
)


def build_godot() -> None:
    """Unless `GODOT` is there. After an interruption it goes on from where it was."""
    FOLDER.mkdir(parents=True, exist_ok=True)
    with FileLock(FOLDER / "godot.lock"):
        if not GODOT.exists():
            _build(FOLDER / "source").rename(GODOT)


def _build(source: Path) -> Path:
    prepare_source(source, ["enet", "libwebp"])
    _leave_out_unused(source)
    downloads.install("windows-godot", FOLDER / "llvm")
    tools, mingw = FOLDER / "llvm/bin", _mingw()
    _write_wrappers(tools, mingw)
    enet = source / "thirdparty/enet"
    run(mingw / f"bin/{_TARGET}-clang", "-c", "-w", "-Iinclude", *enet.glob("*.c"), cwd=enet)
    objects = " ".join(f"thirdparty/enet/{file.name}" for file in sorted(enet.glob("*.o")))
    # What is left still names some of the unused code, in functions that no test calls.
    linking = f"{objects} -Wl,-Xlink=-force:unresolved -Wl,-Xlink=-stack:{_STACK_BYTES}"
    flags = ["ccflags=-Ithirdparty/enet/include", f"linkflags={linking}"]
    scons: list[str | Path] = [
        tools / "python",
        tools / "scons",
        f"-j{os.cpu_count()}",
        "--keep-going",
    ]
    run(*scons, *_OPTIONS, *flags, cwd=source, env={"MINGW_PREFIX": str(mingw)}, is_shown=True)
    return next(source.glob("bin/godot.windows.*.exe"))


def _leave_out_unused(source: Path) -> None:
    """Empty their source files, and don't register their classes."""
    classes = []
    for folder, patterns in _UNUSED.items():
        for pattern in patterns.split():
            for file in (source / folder).glob(f"{pattern}.cpp"):
                if not file.name.endswith(".gen.cpp"):
                    file.write_text("")
            for header in (source / folder).glob(f"{pattern}.h"):
                classes += re.findall(r"GDCLASS\((\w+)", header.read_text())
    names = "|".join(classes)
    calls = rf"^\t+(GDREGISTER\w+\(({names})\)|({names})::\w+_shaders\(\));.*\n"
    for name in ("scene/register_scene_types.cpp", "servers/register_server_types.cpp"):
        file = source / name
        file.write_text(re.sub(calls, "", file.read_text(), flags=re.MULTILINE))


def _mingw() -> Path:
    root = FOLDER / "mingw"
    if not root.exists():
        for package in _MINGW:
            package.unpack(FOLDER / "mingw.partial")
        (FOLDER / "mingw.partial").rename(root)
    return root / "usr"


def _write_wrappers(tools: Path, mingw: Path) -> None:
    """Godot's build looks for its tools by these names."""
    gcc = mingw / f"lib/gcc/{_TARGET}/14-posix"
    headers = [gcc / "include/c++", gcc / f"include/c++/{_TARGET}"]
    clang: list[str | Path] = [
        *(tools / "clang-20", f"--target={_TARGET}", f"--sysroot={mingw}", f"-L{gcc}"),
        # GCC built the C++ library, and it emulates thread-local storage.
        *("-femulated-tls", "-pthread", "-fuse-ld=lld", f"-B{tools}", "-Qunused-arguments"),
    ]
    commands: dict[str, list[str | Path]] = {
        "clang": clang,
        "clang++": [*clang, "--driver-mode=g++", *(f"-isystem{folder}" for folder in headers)],
        "windres": [tools / "llvm-windres", f"-I{mingw / _TARGET / 'include'}"],
        "ar": [tools / "llvm-ar"],
        "ranlib": [tools / "llvm-ranlib"],
    }
    for name, command in commands.items():
        script = mingw / f"bin/{_TARGET}-{name}"
        script.write_text(f'#!/bin/sh\nexec {shlex.join(map(str, command))} "$@"\n')
        script.chmod(0o755)


if __name__ == "__main__":
    try:
        build_godot()
    except ToolError as error:
        sys.exit(f"windows.py: {error}")
    print(GODOT)
