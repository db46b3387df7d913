"""What joins the engine to Godot: the wire format, and the Python end of each transport."""
