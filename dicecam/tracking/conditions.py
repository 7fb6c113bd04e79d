"""Bad conditions that show during play, each with its remedy."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import median

import cv2
import numpy as np

from dicecam.capture.frames import Frame
from dicecam.vision.lamplight import light_on
from dicecam.vision.patches import DIE_IN_CROP, ON_DIE
from dicecam.vision.reader import SeenDie

BLURRED = 0.033
_SMALL_PIXELS = 36
_FEWEST_FRAMES_A_SECOND = 8
_RATE_OVER_S = 3.0
_WHITE_ENOUGH = 0.68
"""The weakest channel over the strongest."""
_DICE_REMEMBERED, _DICE_TO_TELL = 12, 3
_MIRROR_NOTICE_S = 60

_WORDS = {
    "mirrored": "The picture was mirrored, so dicecam has turned it round. Check any earlier rolls.",
    "too-small": "The dice are small in the picture. Move the camera closer, or raise its resolution.",
    "low-frame-rate": "The camera sends few frames a second, so quick throws may be missed."
    " Add light, or lower its resolution.",
    "colour-cast": "The light seems strongly coloured, so dice may be given the wrong colour."
    " Add a white lamp, or set the camera's white balance.",
    "out-of-focus": "The dice are out of focus. Switch autofocus off and focus on the mat,"
    " or move the camera back.",
}


@dataclass(frozen=True)
class Advice:
    problem: str
    """A name that scripts can rely on."""
    words: str


class Conditions:
    """Advice rests on the last few dice and seconds, so it goes away once the remedy is applied."""

    def __init__(self) -> None:
        self.advice: list[Advice] = []
        self._widths: deque[float] = deque(maxlen=_DICE_REMEMBERED)
        self._blurs: deque[float] = deque(maxlen=_DICE_REMEMBERED // 2)
        self._whitenesses: deque[float] = deque(maxlen=_DICE_REMEMBERED)
        self._now = 0.0
        self._counting_since: float | None = None
        self._frames = 0
        self._is_slow = False
        self._turned_round_at: float | None = None

    def note_frame(self, frame: Frame) -> None:
        self._now, self._frames = frame.time_s, self._frames + 1 + frame.skipped
        if self._counting_since is None or frame.after_gap:
            self._counting_since, self._frames = frame.time_s, 0
        elif (elapsed_s := frame.time_s - self._counting_since) >= _RATE_OVER_S:
            self._is_slow = self._frames < _FEWEST_FRAMES_A_SECOND * elapsed_s
            self._counting_since, self._frames = frame.time_s, 0
            self._advise()

    def note_dice(self, dice: Sequence[SeenDie]) -> None:
        self._blurs.extend(map(blur, dice))
        self._whitenesses.extend(map(_whiteness, dice))
        self.note_widths([max(die.detection.box[2:] - die.detection.box[:2]) for die in dice])

    def note_widths(self, widths: Sequence[float]) -> None:
        self._widths.extend(widths)
        self._advise()

    def note_turned_round(self) -> None:
        self._turned_round_at = self._now
        self._advise()

    def _advise(self) -> None:
        self.advice = [Advice(problem, _WORDS[problem]) for problem in self._problems()]

    def _problems(self) -> Iterator[str]:
        if self._turned_round_at is not None and self._now - self._turned_round_at < _MIRROR_NOTICE_S:
            yield "mirrored"
        if len(self._widths) >= _DICE_TO_TELL and median(self._widths) < _SMALL_PIXELS:
            yield "too-small"
        elif len(self._blurs) >= _DICE_TO_TELL and median(self._blurs) > BLURRED:
            yield "out-of-focus"  # A small die is always soft, once enlarged.
        if self._is_slow:
            yield "low-frame-rate"
        if len(self._whitenesses) > _DICE_TO_TELL and max(self._whitenesses) < _WHITE_ENOUGH:
            yield "colour-cast"


def blur(die: SeenDie) -> float:
    """How far the die's sharpest edges are smeared, as a share of its width."""
    grey = cv2.cvtColor(die.detection.crops[-1], cv2.COLOR_BGR2GRAY).astype(np.float32)
    smooth = cv2.GaussianBlur(grey, (0, 0), 0.8)
    steepest = np.percentile(np.hypot(*np.gradient(smooth))[ON_DIE], 99)
    contrast = np.ptp(np.percentile(smooth[ON_DIE], [1, 99]))
    # A step that a Gaussian has blurred is this steep in its middle.
    return float(contrast / (np.sqrt(2 * np.pi) * max(steepest, 1e-3)) / DIE_IN_CROP)


def _whiteness(die: SeenDie) -> float:
    light = light_on(die.detection)
    return float(light.min() / light.max())
