"""Level files: a scene as the lab needs it, with no code."""
