"""Load the Godot test harness, which docs/contributing.md describes."""

pytest_plugins = [
    "tests.godot.harness.fixtures",
    "tests.godot.harness.collection",
    "tests.godot.harness.no_skips",
]
