"""Where games import Godot's value types from."""

from ..protocol.godot_types import *  # noqa: F403
