"""A pytest plugin: each test of a `test_*.gd` file is an item for each transport."""

import re

import pytest

from tests.harness.process import TIMEOUT
from tests.harness.shared import TRANSPORTS, once, require_transport, shared_game
from tests.harness.suite_run import run_suite

_TEST = re.compile(r"func (test_\w+)\s*\(")
_TIMEOUT = re.compile(r"^const TIMEOUT\b.*= *(\d+)", re.MULTILINE)


def pytest_collect_file(file_path, parent):
    if file_path.match("test_*.gd"):
        return SuiteFile.from_parent(parent, path=file_path)
    return None


class SuiteFile(pytest.File):
    def collect(self):
        source = self.path.read_text(encoding="utf-8")
        self.timeout = int(match[1]) if (match := _TIMEOUT.search(source)) else TIMEOUT
        tests = [
            (match[1], number)
            for number, line in enumerate(source.splitlines())
            if (match := _TEST.match(line))
        ]
        if not tests:
            raise self.CollectError(f"{self.path} has no `func test_*()`")
        for transport in TRANSPORTS:
            for test, line in tests:
                name = f"{test}[{transport}]"
                yield SuiteTest.from_parent(
                    self, name=name, test=test, transport=transport, line=line
                )


class SuiteTest(pytest.Item):
    def __init__(self, *, test, transport, line, **arguments):
        super().__init__(**arguments)
        self.test = test
        self.transport = transport
        self.line = line

    def runtest(self):
        require_transport(self.transport)
        game = shared_game(self.config)
        suite = f"res://{self.path.relative_to(self.config.rootpath).as_posix()}"

        def run_selected():
            return run_suite(game, suite, self._selected(), self.transport, self.parent.timeout)

        result = once(self.config, f"{suite} {self.transport}", run_selected)[self.test]
        self.add_report_section("call", "Godot output", result["output"].strip())
        if result["failures"]:
            pytest.fail("\n".join(result["failures"]), pytrace=False)

    def reportinfo(self):
        return self.path, self.line, self.name

    def _selected(self):
        # Every xdist worker collects all the items, not only its own share.
        return [
            item.test
            for item in self.session.items
            if item.path == self.path and item.transport == self.transport
        ]
