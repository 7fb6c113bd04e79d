"""One picture to readings. Knows no game."""

from dicecam.vision.reader import Reader

__all__ = ["Reader"]
