"""Who is awake: visibility, regions round observers, pings, and the votes of update slots."""
