import shutil
import sys

import pytest

from tests.pages.browser import Browser


@pytest.fixture(scope="session")
def chromium(tmp_path_factory):
    binary = shutil.which("chromium") or shutil.which("chromium-browser")
    if not binary or sys.platform == "win32":
        pytest.skip("needs Chromium, from the package chromium")
    browser = Browser(binary, tmp_path_factory.mktemp("chromium"))
    yield browser
    browser.close()
