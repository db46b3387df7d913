"""What is read out of a game's Python files."""

from pathlib import Path

import pytest

from pings_py.export.game_imports import GameImports
from pings_py.export.target import ExportError

AVAILABLE = {"contextlib", "importlib", "json", "numpy", "os", "pings_py", "sys", "typing"}


@pytest.fixture
def read(tmp_path):
    def imports_of(source, **others):
        files = {Path(f"{name}.py"): text for name, text in {"guard": source, **others}.items()}
        for file, text in files.items():
            (tmp_path / file).write_text(text)
        return GameImports(tmp_path, list(files))

    return imports_of


@pytest.mark.parametrize(
    "source",
    [
        "import numpy.linalg",
        "from numpy import linalg as la",
        "from numpy.linalg import *",
        "import numpy\nnumpy.linalg.inv(a).T",
        "import numpy as np\ndef think():\n  return [np.linalg.inv(a) for a in b]",
        "from numpy import *\nlinalg.inv(a)",
        "import numpy as np\nxp = np\nxp.linalg",
        "import numpy as np\nself.maths = np\nself.maths.linalg",
        "import numpy as np\ngetattr(np, 'linalg')",
        "from shared import np\nnp.linalg",
        "import shared\nshared.np.linalg",
        "importlib.import_module('numpy.linalg')",
        "__import__('numpy.linalg')",
        "try:\n  import numpy.linalg\nexcept ImportError:\n  pass",
    ],
)
def test_every_way_to_reach_a_module_is_seen(read, source):
    names = read(source, shared="import numpy as np").names
    assert any(name.startswith("numpy.linalg") for name in names)


@pytest.mark.parametrize(
    "source",
    [
        "import numpy as np\nmine.linalg.inv(np.eye(2))",
        "if typing.TYPE_CHECKING:\n  import numpy.linalg",
        "import pytest, numpy.linalg",
    ],
)
def test_what_a_game_never_reaches_is_not(read, source):
    assert not any("linalg" in name for name in read(source).names)


def test_a_method_that_needs_a_module_is_seen(read):
    assert "numpy.random.multivariate_normal" in read("self.rng.multivariate_normal(a, b)").names


def test_a_function_doesnt_stand_for_its_whole_module(read):
    assert read("import numpy as np\nnp.linalg.norm(a)").names == {"numpy", "numpy.linalg.norm"}


@pytest.mark.parametrize(
    ("source", "name"),
    [
        ("def think():\n  from scipy import spatial", "scipy"),
        ("from numpy import f2py", "numpy.f2py"),
        ("import pings_py.cli.main", "pings_py.cli"),
        ("importlib.import_module('scipy')", "scipy"),
        ("try:\n  import scipy\nexcept ValueError:\n  pass", "scipy"),
        ("if TYPE_CHECKING:\n  pass\nelse:\n  import scipy", "scipy"),
        ("if not TYPE_CHECKING:\n  import scipy", "scipy"),
    ],
)
def test_what_is_lacking_is_named(read, source, name):
    with pytest.raises(ExportError, match=f"res://guard.py imports {name}, which"):
        read(source).check(AVAILABLE)


@pytest.mark.parametrize(
    "source",
    [
        "import json, os.path, scout\nfrom . import sibling\nfrom numpy import array",
        "importlib.import_module('.sibling', __package__)",
        "if typing.TYPE_CHECKING:\n  import pandas",
        "if __name__ == '__main__':\n  import matplotlib",
        "if sys.platform == 'win32':\n  import winreg",
        "try:\n  import numba\nexcept (OSError, ImportError):\n  import slower",
        "with contextlib.suppress(ImportError):\n  import numba",
    ],
)
def test_what_the_game_runs_without_is_let_through(read, source):
    assert read(source, scout="").check(AVAILABLE) == []


def test_a_games_tests_dont_fail_its_export(read):
    assert read("import pytest").check(AVAILABLE) == [
        "res://guard.py imports pytest, which the exported game doesn't have."
    ]
