"""All that the core holds, and its past."""
