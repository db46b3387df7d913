"""The Python host: `World` and the objects that its users hold."""
