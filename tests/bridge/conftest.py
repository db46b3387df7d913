import pytest

from tests.bridge.bare_game import BareGame
from tests.harness.shared import require_transport


@pytest.fixture
def bare(godot, tmp_path):
    # Nothing on the way to Python may go through a shell or assume ASCII.
    return BareGame(godot, tmp_path / "Zoë's $game")


@pytest.fixture
def native():
    require_transport("embedded")
