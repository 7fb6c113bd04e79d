"""Measures the reader against labelled pictures."""
