"""The engine: commands in, replies out. No I/O, no wall clock, nothing of Godot."""
