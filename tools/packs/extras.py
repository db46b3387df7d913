"""The heavy parts of a bundle, which only a game that needs them gets."""

from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import PurePosixPath

from pings_py.export.binaries import binary_of
from tools.packs import Files
from tools.packs.archive import is_binary


@dataclass(frozen=True)
class Extra:
    files: str
    """Patterns for the ends of their paths. The libraries that only they need go with them."""
    users: str
    """The dotted names that fail without it, or can do less."""


EXTRAS = {
    "numpy.linalg": Extra(
        "linalg/_umath_linalg.* linalg/lapack_lite.* numpy/polynomial/* numpy/testing/*",
        """numpy.linalg numpy.polynomial numpy.testing numpy.matlib numpy.matrix numpy.asmatrix
        numpy.bmat numpy.polyfit numpy.ma.polyfit numpy.poly numpy.poly1d numpy.roots
        numpy.ma.testutils numpy.random.multivariate_normal""",
    ),
    "numpy.random": Extra("numpy/random/*", "numpy.random numpy.matlib numpy.testing"),
    "numpy.fft": Extra("numpy/fft/*", "numpy.fft"),
    "ssl": Extra(
        "_ssl.* _hashlib.*",
        """ssl _ssl _hashlib hashlib.pbkdf2_hmac hashlib.scrypt hashlib.new
        hashlib.algorithms_available urllib.request urllib.robotparser http.client xmlrpc.client
        ftplib imaplib poplib smtplib logging.handlers.HTTPHandler logging.handlers.SMTPHandler
        asyncio.open_connection""",
    ),
    "sqlite3": Extra("_sqlite3.*", "sqlite3 _sqlite3 dbm shelve"),
    "xml": Extra(
        "pyexpat.* _elementtree.*", "xml xmlrpc plistlib pyexpat _elementtree platform.mac_ver"
    ),
    "compression": Extra(
        "_bz2.* _lzma.*", "bz2 lzma _bz2 _lzma tarfile zipfile shutil encodings.bz2_codec"
    ),
    "decimal": Extra("_decimal.*", "decimal _decimal"),
}
_WITHOUT_LAPACK = """LinAlgError cross diagonal matmul matrix_transpose multi_dot norm outer
tensordot trace vecdot vector_norm"""
EXEMPT = [f"numpy.linalg.{name}" for name in _WITHOUT_LAPACK.split()]
"""Names below an extra's users that work without it."""


def split(whole: Files, cut: str) -> tuple[Files, dict[str, Files]]:
    """The base and each extra. The base leaves out the library `cut`, even though it needs it."""
    by_name = {PurePosixPath(path).name.lower(): path for path in whole}
    needs = {
        path: [by_name[name] for name in _needed(path, content) if name in by_name]
        for path, content in whole.items()
        if is_binary(path)
    }
    own = {name: {path for path in whole if _is_of(path, extra)} for name, extra in EXTRAS.items()}
    libraries = {path for paths in needs.values() for path in paths}
    kept = _with_needs(set(whole) - libraries.union(*own.values()), needs | {cut: []}) - {cut}
    taken = {name: _with_needs(paths, needs) - kept for name, paths in own.items()}
    for paths in taken.values():
        paths.update({f"licences/{PurePosixPath(path).name}.txt" for path in paths} & set(whole))
        kept -= paths
    return _chosen(whole, kept), {name: _chosen(whole, paths) for name, paths in taken.items()}


def _needed(path: str, content: bytes) -> list[str]:
    return [PurePosixPath(name).name.lower() for name in binary_of(content, path).needed]


def _is_of(path: str, extra: Extra) -> bool:
    return any(fnmatchcase(f"/{path}", f"*/{pattern}") for pattern in extra.files.split())


def _with_needs(paths: set[str], needs: dict[str, list[str]]) -> set[str]:
    more = paths.union(*(needs.get(path, ()) for path in paths))
    return paths if more == paths else _with_needs(more, needs)


def _chosen(whole: Files, paths: set[str]) -> Files:
    return {path: whole[path] for path in sorted(paths)}
