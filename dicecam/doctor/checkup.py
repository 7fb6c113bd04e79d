"""From one picture of dice at rest to advice, and to the settings that suit the camera."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from statistics import mean, median
from typing import Any

import cv2
import numpy as np

from dicecam.dice import Box, Doubt
from dicecam.doctor import measures
from dicecam.picture import Picture
from dicecam.tracking.conditions import BLURRED, Advice, blur
from dicecam.tracking.mirror import is_mirrored
from dicecam.tracking.view import View
from dicecam.vision.memory.table_memory import PoseReport
from dicecam.vision.reader import Reader, SeenDie
from dicecam.vision.tilt import Tilt

_SMALL_PIXELS = 48
_DARK_LEVEL = 70
_CLIPPED_OF_DICE, _CLIPPED_OF_MAT = 0.3, 0.5
_STEEP_DEGREES = 45
_DICE_TO_TELL_TILT = 3
"""One die alone may be cocked, or show a side as its top."""

_REMEDIES = {
    "no-dice": "Put a few dice on the mat. If they are there, they are too small, blurred or not watched.",
    "mirrored": "The numerals are back to front. Switch the mirror setting.",
    "too-small": "The dice are too small. Move the camera closer, or raise its resolution.",
    "out-of-focus": "The dice are out of focus. Wipe the lens and refocus, or move the camera back.",
    "too-dark": "The picture is too dark. Add a lamp to one side of the mat.",
    "too-bright": "The picture is overexposed, which loses ink and colour. Lower the exposure or the light.",
    "glare": "There is glare on the dice. Move the light away from the camera, or bounce it off a wall.",
    "too-steep": "The camera's tilt is too steep to see the top faces well. Raise it over the mat.",
    "outside-area": "Some dice lie outside the watched area, and would not count. Widen it, or clear it.",
    "cut-off": "A die is partly out of view. Move the camera back, widen the watched area, or use a tray.",
}


@dataclass(frozen=True)
class Checkup:
    dice: int
    die_pixels: int | None
    tilt_degrees: int | None
    mirrored: bool | None
    """Whether the camera mirrors its picture, whatever the setting. None if these dice do not tell."""
    advice: list[Advice]
    settings: dict[str, Any]
    """What was learned, as changes to the table's settings."""
    pose: PoseReport | None = None
    """What play has taught of this camera. None for a file."""

    @property
    def summary(self) -> str:
        from_play = []
        if self.pose:
            learned = self.pose["summary"] if self.pose["known"] else "Too few throws to go by yet."
            from_play.append(f"From play: {learned}")
        if not self.dice:
            return " ".join(["No dice are in view.", *from_play])
        sentences = [
            f"{self.dice} {'die' if self.dice == 1 else 'dice'}, about {self.die_pixels} pixels across."
        ]
        if self.tilt_degrees is None:
            sentences.append(f"It takes {_DICE_TO_TELL_TILT} dice to measure the camera's tilt.")
        else:
            sentences.append(f"The camera is tilted about {self.tilt_degrees} degrees from straight down.")
        if self.mirrored is None:
            sentences.append("It takes a few clear numerals to tell whether the picture is mirrored.")
        else:
            sentences.append(f"The camera {'mirrors' if self.mirrored else 'does not mirror'} its picture.")
        return " ".join(sentences + from_play)

    def to_json(self) -> dict[str, Any]:
        return {**asdict(self), "summary": self.summary}


def examine(as_filmed: Picture, view: View, pose: PoseReport | None = None) -> Checkup:
    # The whole picture, since a part of it would seem to be the view of a camera that points elsewhere.
    whole = view.unmirror(as_filmed)
    (dice, tilt), (flipped_dice, flipped_tilt) = _see(whole), _see(cv2.flip(whole, 1))
    wrong_way_round = is_mirrored(_within(dice, view.window(whole)), flipped_dice, whole.shape[1])
    mirrored = None if wrong_way_round is None else wrong_way_round != view.mirror
    settings: dict[str, Any] = {}
    problems = []
    if wrong_way_round:
        dice, tilt, view = flipped_dice, flipped_tilt, view.turned_round()
        settings = {"mirror": view.mirror, **({"area": view.area} if view.area else {})}
        problems.append("mirrored")
    degrees = round(tilt.degrees) if len(dice) >= _DICE_TO_TELL_TILT else None
    if degrees is not None:
        settings["tilt_degrees"] = degrees
    mat, window = view.watched(as_filmed)[::4, ::4], view.window(whole)
    dice, all_dice = _within(dice, window), dice
    problems += ["outside-area"] if len(dice) < len(all_dice) else []
    problems += _problems(dice, degrees, mat, window) if dice else _problems_without_dice(mat)
    advice = [Advice(problem, _REMEDIES[problem]) for problem in problems]
    pixels = round(median(map(measures.width, dice))) if dice else None
    return Checkup(len(dice), pixels, degrees, mirrored, advice, settings, pose)


def _see(picture: Picture) -> tuple[list[SeenDie], Tilt]:
    tilt = Tilt()
    return [die for die in Reader().see([picture], tilt) if die.reading.doubt is not Doubt.MAYBE_NO_DIE], tilt


def _within(dice: Sequence[SeenDie], window: Box) -> list[SeenDie]:
    return [die for die in dice if _margin(die, window) > -0.5]


def _margin(die: SeenDie, window: Box) -> float:
    """From the die to the window's nearest edge, in widths of the die. Negative if it sticks out."""
    return float(((die.detection.box - window) * np.array([1, 1, -1, -1])).min()) / measures.width(die)


def _problems(dice: Sequence[SeenDie], degrees: int | None, mat: Picture, window: Box) -> Iterator[str]:
    if median(map(measures.width, dice)) < _SMALL_PIXELS:
        yield "too-small"
    elif median(map(blur, dice)) > BLURRED:  # A small die is always soft, once enlarged.
        yield "out-of-focus"
    if median(measures.highlight(die.detection.crops[-1]) for die in dice) < _DARK_LEVEL:
        yield "too-dark"
    clipped = mean(measures.clipped_share(measures.middle(die)) for die in dice)
    if clipped > _CLIPPED_OF_DICE or measures.clipped_share(mat) > _CLIPPED_OF_MAT:
        yield "too-bright"
    elif any(map(measures.has_glare, dice)):
        yield "glare"
    if degrees is not None and degrees > _STEEP_DEGREES:
        yield "too-steep"
    if any(die.reading.doubt is Doubt.CUT_OFF or _margin(die, window) < -0.1 for die in dice):
        yield "cut-off"


def _problems_without_dice(mat: Picture) -> Iterator[str]:
    if measures.highlight(mat) < _DARK_LEVEL:
        yield "too-dark"
    elif measures.clipped_share(mat) > _CLIPPED_OF_MAT:
        yield "too-bright"
    yield "no-dice"
