"""Save games: the live state as plain data, for both hosts."""
