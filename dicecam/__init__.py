"""Reads physical dice with a webcam and announces the result."""
