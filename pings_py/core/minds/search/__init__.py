"""Where a lost target can be by now. A step only notes looks; all else waits until a game asks."""
