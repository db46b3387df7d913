"""The shapes that the gizmos and the overlay draw."""
