import pytest

from tests.engine.support import Yard


@pytest.fixture
def yard():
    return Yard()
