from tests.demos.conftest import long_play  # noqa: F401
