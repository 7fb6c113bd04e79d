"""Tells a frozen picture from dice that have stopped."""

import math

import cv2

from dicecam.tracking.shots import Shot

_STUCK_LEVELS = 12
_STUCK_FOR_S = 0.5
_TOO_FAST_TO_STOP = 9.0
"""In dice's areas that change in a second."""
_NOISY = 0.2


class Freezing:
    """Fast dice do not stop dead, and a noisy camera never gives the very same picture twice."""

    def __init__(self) -> None:
        self.stuck_until = -math.inf
        self.has_thawed = False
        """The picture seemed frozen until the last shot."""
        self._paces = (0.0, 0.0)
        self._noisy_share = 0.0
        """Of the shots in which nothing happened, those that still differed from the one before."""

    def compare(self, previous: Shot, shot: Shot, is_quiet: bool) -> None:
        difference = cv2.norm(shot.thumbnail, previous.thumbnail, cv2.NORM_INF)
        earlier_pace, pace = self._paces
        is_suspect = (earlier_pace and pace > _TOO_FAST_TO_STOP) or (pace and not difference)
        self.has_thawed = difference > _STUCK_LEVELS and previous.time_s < self.stuck_until
        if difference > _STUCK_LEVELS:
            self.stuck_until = -math.inf
        elif is_suspect and self._noisy_share > _NOISY:
            self.stuck_until = previous.time_s + _STUCK_FOR_S
        if is_quiet:
            self.note_noise(difference)

    def note_noise(self, difference: float) -> None:
        self._noisy_share += 0.1 * ((difference > 0) - self._noisy_share)

    def note_pace(self, dice_areas_a_second: float) -> None:
        self._paces = self._paces[1], dice_areas_a_second
