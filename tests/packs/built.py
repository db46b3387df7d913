"""This machine's pack and zip, built once for a run of the tests."""

import subprocess
import sys
from pathlib import Path

import pytest

from pings_py.compiled.names import this_platform
from pings_py.export.pack import pack_name
from tests.harness import shared
from tests.harness.game import ROOT

_BUILD = """
import sys, pathlib, tools.package
output = pathlib.Path(sys.argv[2])
tools.package.build([sys.argv[1]], output, output / "binaries")
"""


def built_pack(config, platform=None):
    """The editor's zip lies beside it: `.with_suffix(".zip")`."""
    if sys.platform != "linux":
        pytest.skip("building a pack needs Linux")
    platform = platform or this_platform()

    def build():
        folder = config._tmp_path_factory.mktemp("dist")
        command = [sys.executable, "-c", _BUILD, platform, folder]
        run = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
        return str(folder), run.returncode != 0 and run.stdout + run.stderr

    folder, failure = shared.once(config, f"pack for {platform}", build)
    if failure:
        pytest.fail(failure, pytrace=False)
    return Path(folder, pack_name(platform))
