from tests.demos.conftest import demos, long_play  # noqa: F401
