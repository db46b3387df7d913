"""A released import path. The enums are declared in the schema."""

from ..protocol.enums import *  # noqa: F403
