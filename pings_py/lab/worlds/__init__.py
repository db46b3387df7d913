"""Makes a `World`, with its Python objects, of an engine's rows: a level's, or another world's."""
