"""The fixtures that a game's own tests get."""

import re
import sys
import tomllib

from tests.cli import support
from tests.harness.game import ROOT
from tests.recordings.support import record_a_walk

FAILING_TEST = """
def test_fails(world, spy):
    ears = world.add_listener((10.4, 0, 0), name="Guard3")
    spy(ears)
    step = world.emit(Footstep())
    world.step(1 / 60)
    assert_heard(world, step, ears)
"""


def test_the_examples_in_the_docs_pass_and_a_failure_is_the_explanation(tmp_path):
    examples = re.findall(r"```python\n(.*?)```", (ROOT / "docs/testing.md").read_text(), re.DOTALL)
    (tmp_path / "tests/recordings").mkdir(parents=True)
    (tmp_path / "tests/test_game.py").write_text("\n".join([*examples, FAILING_TEST]))
    record_a_walk(tmp_path / "tests/recordings/walk.pings")
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]

    result = support.run(
        *(sys.executable, "-m", "pytest", "-p", project["entry-points"]["pytest11"]["pings"]),
        cwd=tmp_path,
        PYTHONPATH=ROOT,
        PYTEST_DISABLE_PLUGIN_AUTOLOAD=1,
        PYTEST_ADDOPTS=None,
    )
    assert "1 failed, 2 passed" in result.stdout, result.stdout + result.stderr
    assert "AssertionError: Guard3 was 2.4 m out of range of Footstep" in result.stdout
    assert "testing.py" not in result.stdout
