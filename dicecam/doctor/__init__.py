"""Looks at dice on the mat, and says what would help the camera to read them."""

from dicecam.doctor.checkup import Checkup, examine
from dicecam.tracking.conditions import Advice

__all__ = ["Advice", "Checkup", "examine"]
