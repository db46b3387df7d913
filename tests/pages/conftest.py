import shutil
import sys

import pytest

from tests.demos.conftest import long_play  # noqa: F401
from tests.pages.browser import Browser
from tests.pages.support import page_of, record_a_heist
from tests.recordings.support import command


@pytest.fixture(scope="session")
def chromium(tmp_path_factory):
    binary = shutil.which("chromium") or shutil.which("chromium-browser")
    if not binary or sys.platform == "win32":
        pytest.skip("needs Chromium, from the package chromium")
    browser = Browser(binary, tmp_path_factory.mktemp("chromium"))
    yield browser
    browser.close()


@pytest.fixture(scope="session")
def heist(tmp_path_factory):
    """The page of the support's heist."""
    file = record_a_heist(tmp_path_factory.mktemp("heist") / "heist.pings")
    return page_of(file)


@pytest.fixture
def show(chromium, capsys, tmp_path):
    """Opens a history page, or a recording as one. It must log no problem and load nothing else."""
    opened = []

    def check():
        chromium.ask("0")
        assert (chromium.problems, chromium.requests) == ([], [opened[-1].as_uri()])

    def open_page(file, fragment="", *options):
        if opened:
            check()
        opened.append(file if file.suffix == ".html" else tmp_path / "page.html")
        if file != opened[-1]:
            assert command(capsys, "history", file, "--html", opened[-1], *options)[0] == 0
        chromium.resize(1280, 800)
        chromium.open(opened[-1], fragment)
        return chromium

    yield open_page
    check()
