"""What an exported game carries: a trimmed Python, numpy, the engine and its own Python files."""
