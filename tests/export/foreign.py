"""Pythons for other platforms, made of binaries that have headers and no code."""

import hashlib
import plistlib
import struct
import zipfile

from pings_py.export import macho

INTEL, APPLE = 0x01000007, 0x0100000C
HARDENED = 0x10000
SYSTEM = "/usr/lib/libSystem.B.dylib"
MAC_WHEEL = "numpy-2.0.0-cp399-cp399-macosx_11_0_arm64.whl"


def windows_binary(*imports, machine=0x8664):
    """One section, at address 0x1000 and offset 0x200, that holds the table of imports."""
    names_at = 0x1000 + 20 * (len(imports) + 1)
    table = b"".join(struct.pack("<12xI4x", names_at + 64 * i) for i in range(len(imports)))
    names = b"".join(name.encode().ljust(64, b"\0") for name in imports)
    head = b"MZ".ljust(0x3C, b"\0") + struct.pack("<I4sHH12xH2x", 0x40, b"PE", machine, 1, 240)
    head += struct.pack("<H118xI116x", 0x20B, 0x1000)
    head += struct.pack("<8s4xI4xI16x", b".idata", 0x1000, 0x200)
    return head.ljust(0x200, b"\0") + table + bytes(20) + names


def mac_binary(*needed, machine=APPLE, macos=11, is_program=False, room=1024):
    """Unsigned, with one section, which starts `room` bytes after the commands."""
    commands = [struct.pack("<III12x104s", 0xC, 128, 24, name.encode()) for name in needed]
    commands.append(struct.pack("<6I", 0x32, 24, 1, macos << 16, macos << 16, 0))
    code_at, tail_at = 32 + sum(map(len, commands)) + 152 + 72 + room, 0x4000
    text = struct.pack("<II16s4Q4I", 0x19, 152, b"__TEXT", 0, tail_at, 0, tail_at, 5, 5, 1, 0)
    text += struct.pack("<16s16sQQI28x", b"__text", b"__TEXT", code_at, 4, code_at)
    tail = struct.pack("<II16s4Q4I", 0x19, 72, b"__LINKEDIT", tail_at, 20, tail_at, 20, 1, 1, 0, 0)
    table = b"".join([text, tail, *commands])
    kind = 2 if is_program else 6
    head = struct.pack("<II4x3I8x", 0xFEEDFACF, machine, kind, len(commands) + 2, len(table))
    return ((head + table).ljust(code_at, b"\0") + b"code").ljust(tail_at + 20, b"\0")


def mac_signatures(data):
    """Check each processor's signature as the kernel does. Return their flags."""
    flags = []
    for part in macho.slices(data):
        offset, found = 32, []
        for _ in range(struct.unpack_from("<I", part, 16)[0]):
            kind, size, start, length = struct.unpack_from("<4I", part, offset)
            found += [(start, length)] * (kind == 0x1D)
            offset += size
        ((start, length),) = found
        assert start % 16 == 0
        assert start + length == len(part)
        magic, _, _, slot, at = struct.unpack_from(">5I", part, start)
        assert (magic, slot) == (0xFADE0CC0, 0)
        directory = struct.unpack_from(">9I4B", part, start + at)
        magic, _, _, flag, hashes_at, _, _, pages, limit, _, kind, _, bits = directory
        assert (magic, limit, kind, pages) == (0xFADE0C02, start, 2, -(-start >> bits))
        code = part[:limit]
        hashes = [hashlib.sha256(code[i << bits : (i + 1) << bits]).digest() for i in range(pages)]
        assert part[start + at + hashes_at :].startswith(b"".join(hashes))
        flags.append(flag)
    return flags


def write_files(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def windows_python(folder):
    """Python 3.99, so that it is never the version that runs the tests."""
    files = {
        "python.exe": windows_binary("python399.dll", "VCRUNTIME140.dll", "KERNEL32.dll"),
        "python399.dll": windows_binary("api-ms-win-crt-math-l1-1-0.dll"),
        "python3.dll": windows_binary(),
        "vcruntime140.dll": windows_binary(),
        "DLLs/_ctypes.pyd": windows_binary("python399.dll", "libffi-8.dll"),
        "DLLs/libffi-8.dll": windows_binary(),
        "DLLs/_tkinter.pyd": windows_binary("tcl86t.dll"),
        "DLLs/tcl86t.dll": windows_binary(),
        "Lib/os.py": b"",
        "Lib/tkinter/__init__.py": b"",
        "Lib/site-packages/private.py": b"",
        "LICENSE.txt": b"Python's licence",
    }
    return write_files(folder, files)


def mac_python(folder):
    files = {
        "bin/python3.99": mac_binary("@rpath/libpython3.99.dylib", SYSTEM, is_program=True),
        "lib/libpython3.99.dylib": mac_binary(),
        "lib/python3.99/os.py": b"",
        "lib/python3.99/LICENSE.txt": b"Python's licence",
    }
    return write_files(folder, files)


def mac_framework(folder):
    """As python.org's: for both processors, and linked by the names of where it is installed."""
    home = "/Library/Frameworks/Python.framework/Versions/3.99"

    def binary(*needed, **options):
        return universal(SYSTEM, *(f"{home}/{name}" for name in needed), **options)

    files = {
        "Python": binary(),
        "bin/python3.99": binary("Python", is_program=True) + b"only starts the other",
        "Resources/Python.app/Contents/MacOS/Python": binary("Python", is_program=True),
        "lib/libssl.3.dylib": binary("lib/libcrypto.3.dylib"),
        "lib/libcrypto.3.dylib": binary(),
        "lib/python3.99/lib-dynload/_ssl.cpython-399-darwin.so": binary("lib/libssl.3.dylib"),
        "lib/python3.99/os.py": b"",
        "lib/python3.99/LICENSE.txt": b"Python's licence",
    }
    write_files(folder / "Python.framework/Versions/3.99", files)
    return folder / "Python.framework"


def universal(*needed, **options):
    return macho.joined([mac_binary(*needed, machine=each, **options) for each in (INTEL, APPLE)])


def mac_template(file):
    """Godot's macos.zip, with a program that has no code."""
    about = {"CFBundleExecutable": "$binary", "CFBundleIdentifier": "$bundle_identifier"}
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("macos_template.app/Contents/Info.plist", plistlib.dumps(about))
        program = "macos_template.app/Contents/MacOS/godot_macos_release.universal"
        archive.writestr(program, universal(is_program=True))
    return file


def numpy_wheel(folder, name="numpy-2.0.0-cp399-cp399-win_amd64.whl", binary=None):
    suffix = "pyd" if binary is None else "so"
    with zipfile.ZipFile(folder / name, "w") as archive:
        archive.writestr("numpy/__init__.py", "")
        archive.writestr("numpy/tests/test_all.py", "")
        archive.writestr(f"numpy/_core/_multiarray_umath.{suffix}", binary or windows_binary())
        archive.writestr("numpy-2.0.0.dist-info/LICENSE.txt", "numpy's licence")
    return folder / name
