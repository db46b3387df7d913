"""Bytecode from a Python in a child, as for another version."""

import sys
from pathlib import Path

import pytest

from pings_py.export import bytecode
from pings_py.export.bytecode import AS_WRITTEN, BARE, OUR_COMPILER, compiler_for


def test_a_child_of_the_right_version_compiles_and_others_are_passed_over(monkeypatch, tmp_path):
    monkeypatch.setattr(bytecode, "_VERSION", "3.0")
    interpreters = [tmp_path / "gone", Path(__file__), Path(sys.executable)]
    with compiler_for(OUR_COMPILER.version, interpreters) as compiler:
        assert compiler is not OUR_COMPILER
        assert compiler.tag == sys.implementation.cache_tag
        with pytest.raises(SyntaxError):
            compiler.run(b"def", "broken.py", AS_WRITTEN)
        source = f"long = {'é' * 100_000!r}".encode()
        ours, theirs = (each.run(source, "a.py", AS_WRITTEN) for each in (OUR_COMPILER, compiler))
        assert ours[:1000] == theirs[:1000]
        assert b"Words" in compiler.run(b'"Words"', "a.py", AS_WRITTEN)
        assert b"Words" not in compiler.run(b'"Words"', "a.py", BARE)
    with compiler_for("3.99", interpreters) as compiler:
        assert compiler is None
