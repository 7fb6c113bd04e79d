"""Simulated evenings of dice with exact truth, played through dicecam's live path and scored by the roll."""
