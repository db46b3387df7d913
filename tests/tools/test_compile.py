"""What the compiler makes of a module behaves as the module does, or is refused."""

import sys

import pytest

from pings_py.core.tables.pairs import Pulses
from pings_py.protocol.columns import Arrays, Columns
from tests.cli.support import copy_checkout, run
from tests.compiled.support import python, require_compiled
from tools.compiler import CompileError, building
from tools.compiler.natives import Module
from tools.compiler.translation import Translation
from tools.programs import ToolError

SAMPLE = '''"""Sums that C would get wrong."""

from .protocol.typed import (
    Bool,
    Float32s,
    Int,
    flags,
    float32s,
    int32s,
    native,
)

_SHIFT: Int = 40


@native
class Walker:
    steps: Int
    _places: Float32s

    def __init__(self, places: object) -> None:
        self._places, self.steps = float32s(places), -1

    # It may fail.
    @native
    def is_left(self, row: Int) -> Bool:
        return self._places[row] < 0

    @native
    def count(self) -> Int:
        return self.steps


def sums(
    singles: object, counts: object, marks: object
) -> tuple[
    object, ...
]:
    x, n, mark = float32s(singles), int32s(counts), flags(marks)
    walker: Walker = Walker(singles)
    first, total = x[0], 0
    total += n[0]

    def unchanged(items: list[int]) -> list[int]:
        return items

    return (
        *(first * x[1], x[0] * x[1] + x[0], n[0] * n[0], total * 8, 1 << _SHIFT, -n[0] // 7),
        *(mark[0], mark[0] + mark[0], walker.is_left(0), walker.count(), walker.is_left(len(n))),
        unchanged("native, and é"),
    )
'''
USER = """
import numpy

from .protocol.typed import Int
from .sample import Walker


def steps_after(places: object) -> Int:
    walker = Walker(places)
    walker.steps += 4
    return walker.count()
"""
RUN = """
import numpy as np, pings_py.sample as sample
print(sample.__file__.endswith(".py"))
singles = np.array([0.1, 0.3], np.float32)
print(sample.sums(singles, np.array([2**30], np.int32), np.array([True])))
sample.sums(singles, np.zeros(2, np.int32), np.array([True]))
"""


@pytest.fixture
def checkout(tmp_path):
    require_compiled()
    return copy_checkout(tmp_path, "addons", "pings_py", "tools")


def test_a_compiled_module_reckons_as_python_does_and_fails_on_the_same_line(checkout):
    (checkout / "pings_py/sample.py").write_text(SAMPLE, "utf-8")
    source = run(sys.executable, "-X", "utf8", "-c", RUN, cwd=checkout)
    python("tools/compile.py", cwd=checkout)
    compiled = run(sys.executable, "-X", "utf8", "-c", RUN, cwd=checkout)

    assert f"{2**60}, {2**33}, {2**40}, -153391690, True, 2, False, -1, False," in source.stdout
    assert compiled.stdout == source.stdout.replace("True", "False", 1)
    for result in (source, compiled):
        assert 'sample.py", line 27, in ' in result.stderr
        assert "return self._places[row] < 0" in result.stderr
        assert result.stderr.splitlines()[-1].startswith("IndexError")


def test_a_module_uses_anothers_native_class_in_c(checkout):
    (checkout / "pings_py/sample.py").write_text(SAMPLE, "utf-8")
    (checkout / "pings_py/user.py").write_text(USER, "utf-8")
    python("tools/compile.py", cwd=checkout)
    use = (
        "import pings_py.user as u; print(u.steps_after(u.numpy.zeros(1, 'f')), 'Walker' in dir(u))"
    )
    assert python("-c", use, cwd=checkout).stdout == "3 False\n"
    assert python("-c", use, cwd=checkout, PINGS_COMPILED="0").stdout == "3 True\n"


def test_no_plain_subclass_overrides_a_native_method():
    """Compiled callers wouldn't notice if one did."""
    methods = {name for name, each in vars(Arrays).items() if callable(each) and name[0] != "_"}
    kinds = [Columns]
    for kind in kinds:
        kinds += kind.__subclasses__()
        assert not methods & set(vars(kind))
    assert "take" in methods
    assert Pulses in kinds


def test_a_second_build_needs_no_work_and_drops_what_is_stale(checkout):
    python("tools/compile.py", cwd=checkout)
    built = {file: file.stat().st_mtime_ns for file in checkout.glob("pings_py/compiled/*/pings*")}
    next(iter(built)).with_name("pings_py.gone-00000000.so").touch()
    python("tools/compile.py", cwd=checkout)
    files = checkout.glob("pings_py/compiled/*/pings*")
    assert {file: file.stat().st_mtime_ns for file in files} == built


def test_no_compiler_is_one_line_and_no_failure(checkout):
    result = python("tools/compile.py", cwd=checkout, PATH="", CC=None)
    (line,) = result.stderr.splitlines()
    assert "uncompiled, and so slowly, because no C compiler found" in line


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("return other(int64s(array))", "a view can't be handed to Python code"),
        ("return int64s(array)[other]", "Index should be typed"),
        ("return int64s(array + 1)[0]", "a view only borrows"),
    ],
)
def test_a_misused_view_is_refused_with_its_place(tmp_path, line, cause):
    source = tmp_path / "sample.py"
    source.write_text(f"from .typed import int64s\ndef first(array, other):\n    {line}\n")
    with pytest.raises(ToolError, match=rf"sample\.py:( line )?3:.*{cause}"):
        building.c_of("pings_py.sample", source)


def test_an_imported_native_function_is_refused_as_a_value(tmp_path):
    source = tmp_path / "sample.py"
    imports = "from .protocol.columns import kept\nfrom .protocol.typed import Int\n"
    source.write_text(f"{imports}def all_kept(parts):\n    return map(kept, parts)\n")
    with pytest.raises(CompileError, match="line 4: native kept can only be called"):
        building.c_of("pings_py.sample", source)


def test_translation_keeps_each_lines_number(tmp_path):
    (tmp_path / "sample.py").write_text(SAMPLE, "utf-8")
    module = Module("pings_py.sample", tmp_path / "sample.py")
    translated = Translation(module, {"Float32s"}).text().splitlines()
    assert len(translated) == len(SAMPLE.splitlines())
    assert translated[-3] == SAMPLE.splitlines()[-3]
