"""One picture to readings. Knows no game."""
