"""A level from above: its plan, which the page draws too, and pictures of it."""
