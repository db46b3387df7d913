"""Compile a game's modules, also for a Python of another version than this one.

That Python runs this file as a script, so it imports only the standard library.
"""

import importlib.util
import marshal
import pickle
import shutil
import subprocess
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

AS_WRITTEN, BARE = 0, 2
"""Python's levels of optimisation. The second leaves out docstrings and asserts."""
_CHECKED_HASH = 0b11
_VERSION = f"{sys.version_info.major}.{sys.version_info.minor}"


@dataclass(frozen=True)
class Compiler:
    version: str
    run: Callable[[bytes, str, int], bytes]
    """Makes a .pyc file out of a source, its name, and AS_WRITTEN or BARE."""

    @property
    def tag(self) -> str:
        """What the names in __pycache__ have for this version."""
        return "cpython-" + self.version.replace(".", "")


def _compiled(source: bytes, name: str, level: int) -> bytes:
    """A .pyc file that holds no path or time of this machine."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        code = compile(source, name, "exec", dont_inherit=True, optimize=level)
    header = importlib.util.MAGIC_NUMBER + _CHECKED_HASH.to_bytes(4, "little")
    return header + importlib.util.source_hash(source) + marshal.dumps(code)


OUR_COMPILER = Compiler(_VERSION, _compiled)


@contextmanager
def compiler_for(version: str, interpreters: Iterable[Path]) -> Iterator[Compiler | None]:
    """This Python, or else the first of those, or of PATH's, that runs here and has the version."""
    version = version.rstrip("t")
    if version == _VERSION:
        yield OUR_COMPILER
        return
    commands = [[str(interpreter)] for interpreter in interpreters]
    for name, *options in ([f"python{version}"], ["py", f"-{version}"]):
        if program := shutil.which(name):
            commands.append([program, *options])
    for command in commands:
        with _serving(command) as child:
            if child and child.stdout and child.stdout.readline().strip() == version.encode():
                yield Compiler(version, partial(_ask, child))
                return
    yield None


@contextmanager
def _serving(command: list[str]) -> Iterator[subprocess.Popen[bytes] | None]:
    pipe, child = subprocess.PIPE, None
    with suppress(OSError):
        arguments = [*command, "-I", "-S", "-B", __file__]
        child = subprocess.Popen(arguments, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)
    try:
        yield child
    finally:
        if child:
            child.communicate()


def _ask(child: subprocess.Popen[bytes], source: bytes, name: str, level: int) -> bytes:
    assert child.stdin
    assert child.stdout
    child.stdin.write(pickle.dumps((source, name, level)))
    child.stdin.flush()
    try:
        answer: bytes | SyntaxError = pickle.load(child.stdout)
    except EOFError as error:
        raise ChildProcessError(f"the Python that compiles {name} has crashed") from error
    if isinstance(answer, SyntaxError):
        raise answer
    return answer


def _serve() -> None:
    """Until the input ends, with an EOFError that no one reads."""
    print(_VERSION, flush=True)
    while True:
        try:
            answer: bytes | SyntaxError = _compiled(*pickle.load(sys.stdin.buffer))
        except SyntaxError as error:
            answer = error
        sys.stdout.buffer.write(pickle.dumps(answer))
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    _serve()
