"""Wires a camera, a table, the store and the outputs together."""

from dicecam.session.session import Session

__all__ = ["Session"]
