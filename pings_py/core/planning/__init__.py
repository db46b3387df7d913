"""Who gets each pulse, and in what order."""
