"""Frames over time become throws, throws become rolls, and rolls are kept."""
