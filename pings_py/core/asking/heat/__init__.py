"""Heat maps: the places where one can walk, and what would be heard or seen of one there.

Only the editor and the lab ask, so it is imported on first use.
"""
