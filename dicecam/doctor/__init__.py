"""Looks at dice on the mat, and says what would help the camera to read them."""

from dicecam.doctor.checkup import Advice, Checkup, examine

__all__ = ["Advice", "Checkup", "examine"]
