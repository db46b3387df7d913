"""The questions that change nothing."""
