"""Web pages of one file that need nothing else. No game carries them."""
