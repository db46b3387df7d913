"""Heat maps: how well a noise is heard, and how soon a thief is spotted, at each place."""
