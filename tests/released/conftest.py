import pytest

from tests.released.support import RELEASES


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request):
    """The folder of each frozen release."""
    return request.param
