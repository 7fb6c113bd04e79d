"""Measurements of speed and memory. Run them on a quiet machine."""
