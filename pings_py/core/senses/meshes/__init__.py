"""Navigation meshes as cells of floor, and the doors that stand on any map.

Cells are in plan: x and z lie flat, and y is up. A 2D mesh has its y and z swapped on the way in
and out. "Left" is the side on which `dx * z - dz * x` is positive, for a direction (dx, dz).
"""
