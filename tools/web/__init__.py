"""Builds the web's runtime pack: Pyodide, numpy and the engine's compiled modules."""
