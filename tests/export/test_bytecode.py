"""Bytecode from a Python in a child, as for another version."""

import sys
from pathlib import Path

import pytest

from pings_py.export import bytecode
from pings_py.export.bytecode import OUR_COMPILER, compiler_for


def test_a_child_of_the_right_version_compiles_and_others_are_passed_over(monkeypatch, tmp_path):
    monkeypatch.setattr(bytecode, "_VERSION", "3.0")
    interpreters = [tmp_path / "gone", Path(__file__), Path(sys.executable)]
    with compiler_for(OUR_COMPILER.version, interpreters) as compiler:
        assert compiler is not OUR_COMPILER
        assert compiler.tag == sys.implementation.cache_tag
        with pytest.raises(SyntaxError):
            compiler.run(b"def", "broken.py")
        source = f"long = {'é' * 100_000!r}".encode()
        assert compiler.run(source, "a.py")[:1000] == OUR_COMPILER.run(source, "a.py")[:1000]
    with compiler_for("3.99", interpreters) as compiler:
        assert compiler is None
