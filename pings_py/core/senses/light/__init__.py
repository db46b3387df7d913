"""How much light falls on a point."""
