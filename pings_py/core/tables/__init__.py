"""The rows that the core keeps, as numpy columns addressed by id."""
