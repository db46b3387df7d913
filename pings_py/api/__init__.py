"""The Python host. `world.py` is its front, and beside it is a file for each thing that users hold.

`tables/` lies below those objects and keeps their entries. `stepping/` lies above and runs them.
"""
