"""A pytest plugin: each test of a `test_*.gd` file is an item for each transport."""

import re

import pytest

from tests.harness.process import TIMEOUT
from tests.harness.shared import TRANSPORTS, once, require_transport, shared_game
from tests.harness.suite_run import find_tests, run_suites
from tests.harness.wine import windows_game

_TIMEOUT = re.compile(r"^const TIMEOUT\b.*= *(\d+)", re.MULTILINE)


def pytest_collect_file(file_path, parent):
    if file_path.match("test_*.gd"):
        return SuiteFile.from_parent(parent, path=file_path)
    return None


def pytest_collection_modifyitems(items):
    # Those that share a process lie together, or every worker would stop to wait for it.
    items.sort(key=lambda item: (0, item.process) if isinstance(item, SuiteTest) else (1, ""))


class SuiteFile(pytest.File):
    def collect(self):
        source = self.path.read_text(encoding="utf-8")
        self.timeout = int(match[1]) if (match := _TIMEOUT.search(source)) else TIMEOUT
        if not (tests := find_tests(source)):
            raise self.CollectError(f"{self.path} has no `func test_*()`")
        for transport in TRANSPORTS:
            for test, line in tests.items():
                name = f"{test}[{transport}]"
                yield SuiteTest.from_parent(
                    self, name=name, test=test, transport=transport, line=line
                )


class SuiteTest(pytest.Item):
    def __init__(self, *, test, transport, line, **arguments):
        super().__init__(**arguments)
        self.test = f"res://{self.path.relative_to(self.config.rootpath).as_posix()}::{test}"
        self.transport = transport
        self.line = line
        self.process = f"suites on {transport}, {self.parent.timeout} s a test"

    def runtest(self):
        require_transport(self.transport)
        game = (windows_game if self.config.option.wine else shared_game)(self.config)

        def run_selected():
            return run_suites(game, self._selected(), self.transport, self.parent.timeout)

        result = once(self.config, self.process, run_selected)[self.test]
        self.add_report_section("call", "Godot output", result["output"].strip())
        if result["failures"]:
            pytest.fail("\n".join(result["failures"]), pytrace=False)

    def reportinfo(self):
        return self.path, self.line, self.name

    def _selected(self):
        # Every xdist worker collects all the items, not only its own share.
        suite_tests = (item for item in self.session.items if isinstance(item, SuiteTest))
        return [item.test for item in suite_tests if item.process == self.process]
