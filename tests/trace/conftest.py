from tests.demos.conftest import demos  # noqa: F401
