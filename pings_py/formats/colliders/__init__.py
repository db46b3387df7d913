"""A level's colliders as data: their rows, their triangles, and their outlines from above."""
