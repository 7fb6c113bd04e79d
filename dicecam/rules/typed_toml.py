"""Moved to dicecam.schema."""

from dicecam.schema import parse_toml

__all__ = ["parse_toml"]
