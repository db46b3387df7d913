"""Compiles the engine's hot modules: Python to Cython's dialect, that to C, and C to binaries."""

from tools.programs import ToolError


class CompileError(ToolError):
    """A module can't be compiled. The message says why."""


class NoToolchainError(CompileError):
    """This machine can compile no module at all."""
