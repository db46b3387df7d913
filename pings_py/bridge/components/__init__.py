"""The Python end of components that sit on Godot nodes."""
