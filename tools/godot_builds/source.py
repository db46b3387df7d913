"""Godot's source as Debian has it, with the libraries that Debian strips from it put back."""

import shutil
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from tools.godot_builds.debian import DebianFile

GODOT = DebianFile(
    "g/godot/godot_4.6.3+ds.orig.tar.xz",
    "2c7f6b7b2566182869d3f50829b8260179137ff169c34026640f9e8f9c3c0506",
)
# Debian strips the certificates too, and no test needs them.
SCONS_OPTIONS = ("builtin_certs=no",)

# These two files are Godot's own, but Debian strips them with the rest of their folder.
_MBEDTLS_PARTS = (
    *("AES_C", "BASE64_C", "CTR_DRBG_C", "ENTROPY_C", "MD_C", "MD5_C", "SHA1_C", "SHA256_C"),
    *("CIPHER_MODE_CBC", "CIPHER_MODE_CFB", "NO_DEFAULT_ENTROPY_SOURCES", "NO_PLATFORM_ENTROPY"),
)
_MBEDTLS_FILES = {
    "include/godot_core_mbedtls_config.h": (
        "".join(f"#define MBEDTLS_{part}\n" for part in _MBEDTLS_PARTS)
        + "#ifdef _WIN32\n#define MBEDTLS_PLATFORM_C\n#endif\n"
    ),
    "library/godot_core_mbedtls_platform.c": '#include "platform.c"\n#include "platform_util.c"\n',
}


@dataclass(frozen=True)
class Library:
    archive: DebianFile
    root: str = "."  # the part of the archive that Godot keeps
    added: dict[str, str] = field(default_factory=dict)


# By their folders in thirdparty/.
LIBRARIES = {
    "brotli": Library(
        DebianFile(
            "b/brotli/brotli_1.2.0.orig.tar.gz",
            "eb5f7dadf215d0670665fd81566e1fe2dfdc154d983f09142de7299df4c182e6",
        ),
        root="c",
    ),
    # Godot's own is altered, so compile this one apart, and pass builtin_enet=no.
    "enet": Library(
        DebianFile(
            "e/enet/enet_1.3.18+ds.orig.tar.xz",
            "f1ba5f8aaf253cb19b9545031450bf74122f151435998259ca978808e9e4fec3",
        )
    ),
    "freetype": Library(
        DebianFile(
            "f/freetype/freetype_2.14.3+dfsg.orig.tar.xz",
            "dc1bec263a6fffa436029efe6428f601d6b1a0b800837508ee3e49bbab8f1006",
        )
    ),
    "libpng": Library(
        DebianFile(
            "libp/libpng1.6/libpng1.6_1.6.48.orig.tar.gz",
            "b17e99026055727e8cba99160c3a9a7f9af788e9f786daeadded5a42243f1dd0",
        ),
        added={"pnglibconf.h": '#include "scripts/pnglibconf.h.prebuilt"\n'},
    ),
    "libwebp": Library(
        DebianFile(
            "libw/libwebp/libwebp_1.6.0.orig.tar.gz",
            "e4ab7009bf0629fd11982d4c2aa83964cf244cffba7347ecd39019a9e38c4564",
        )
    ),
    "mbedtls": Library(
        DebianFile(
            "m/mbedtls/mbedtls_3.6.7.orig.tar.bz2",
            "a7e8bcbec0e6f761b4af24f25677626b35f762f68eef79c08677a363212d11f6",
        ),
        added=_MBEDTLS_FILES,
    ),
    "zlib": Library(
        DebianFile(
            "z/zlib/zlib_1.3.dfsg+really1.3.2.orig.tar.gz",
            "7b6903eb019983987b7112eccf90f1703f1c6c0e0cede36564bf611d19ca579d",
        )
    ),
    "zstd": Library(
        DebianFile(
            "libz/libzstd/libzstd_1.5.7+dfsg.orig.tar.xz",
            "0c092ef267edce57ba7f3f2645c861f72eaf5e76273c6c3632869423464b90a5",
        ),
        root="lib",
    ),
}
_NEEDED_BY_ALL = ("libpng", "mbedtls", "zlib", "zstd")


def prepare_source(folder: Path, libraries: Iterable[str] = ()) -> None:
    """Unpack what `folder` lacks, so that a build in it goes on from where it was.

    mbedtls is there only for Godot's core: leave its module off.
    """
    unpack_once(Library(GODOT, added={"thirdparty/certs/ca-bundle.crt": ""}), folder)
    for name in (*_NEEDED_BY_ALL, *libraries):
        unpack_once(LIBRARIES[name], folder / "thirdparty" / name)


def unpack_once(library: Library, folder: Path) -> None:
    if folder.exists():
        return
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        library.archive.unpack(Path(scratch, "all"))
        kept = Path(scratch, "all", library.root)
        for name, text in library.added.items():
            (kept / name).parent.mkdir(parents=True, exist_ok=True)
            (kept / name).write_text(text)
        shutil.move(kept, folder)
