"""Shared by the tests of compiled modules."""

import os
import sys

import pytest

from tests.cli.support import run
from tests.harness.game import ROOT
from tools.compiler import NoToolchainError, toolchain


def require_compiled():
    """Skips where this run of the tests is meant to be uncompiled, or has to be."""
    if os.environ.get("PINGS_COMPILED") == "0":
        pytest.skip("PINGS_COMPILED is 0")
    try:
        toolchain.this_machines()
    except NoToolchainError as error:
        pytest.skip(f"nothing can be compiled, because {error}")


def python(*arguments, cwd=ROOT, **environment):
    result = run(sys.executable, *arguments, cwd=cwd, **environment)
    assert result.returncode == 0, result.stderr
    return result
