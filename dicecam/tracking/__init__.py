"""Frames over time to throws: motion, hands and rest. Knows no game."""
