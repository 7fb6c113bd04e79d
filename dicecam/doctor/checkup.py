"""From one picture of dice at rest to advice, and to the settings that suit the camera."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from statistics import median
from typing import Any

import cv2

from dicecam.dice import Doubt
from dicecam.doctor import measures
from dicecam.doctor.mirror import is_mirrored
from dicecam.picture import Picture
from dicecam.tracking.looks import View
from dicecam.vision.reader import Reader, SeenDie
from dicecam.vision.tilt import Tilt

_SMALL_PIXELS = 48
_BLURRED = 0.033
_DARK_LEVEL = 70
_STEEP_DEGREES = 45
_DICE_TO_TELL_TILT = 3
"""One die alone may be cocked, or show a side as its top."""

_REMEDIES = {
    "no-dice": "Put a few dice on the mat. If they are there, they are too small, blurred or not watched.",
    "mirrored": "The numerals are back to front. Switch the mirror setting.",
    "too-small": "The dice are too small. Move the camera closer, or raise its resolution.",
    "out-of-focus": "The dice are out of focus. Wipe the lens and refocus, or move the camera back.",
    "too-dark": "The picture is too dark. Add a lamp to one side of the mat.",
    "glare": "There is glare on the dice. Move the light away from the camera, or bounce it off a wall.",
    "too-steep": "The camera's tilt is too steep to see the top faces well. Raise it over the mat.",
    "cut-off": "A die is partly out of view. Move the camera back, widen the watched area, or use a tray.",
}


@dataclass(frozen=True)
class Advice:
    problem: str
    """A name that scripts can rely on."""
    words: str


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

    @property
    def summary(self) -> str:
        if not self.dice:
            return "No dice are in view."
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
        return " ".join(sentences)

    def to_json(self) -> dict[str, Any]:
        return {**asdict(self), "summary": self.summary}


def examine(as_filmed: Picture, view: View) -> Checkup:
    whole = view.unmirror(as_filmed)
    left, top, right, bottom = view.window(whole)
    mat = whole[top:bottom, left:right]
    (dice, tilt), (flipped_dice, flipped_tilt) = _see(mat), _see(cv2.flip(mat, 1))
    wrong_way_round = is_mirrored(dice, flipped_dice, mat.shape[1])
    settings: dict[str, Any] = {}
    problems = []
    if wrong_way_round:
        dice, tilt = flipped_dice, flipped_tilt
        settings = _turned_round(view)
        problems.append("mirrored")
    degrees = round(tilt.degrees) if len(dice) >= _DICE_TO_TELL_TILT else None
    if degrees is not None:
        settings["tilt_degrees"] = degrees
    problems += _problems(dice, degrees) if dice else _problems_without_dice(mat)
    advice = [Advice(problem, _REMEDIES[problem]) for problem in problems]
    pixels = round(median(map(measures.width, dice))) if dice else None
    mirrored = None if wrong_way_round is None else wrong_way_round != view.mirror
    return Checkup(len(dice), pixels, degrees, mirrored, advice, settings)


def _see(mat: Picture) -> tuple[list[SeenDie], Tilt]:
    tilt = Tilt()
    return [die for die in Reader().see([mat], tilt) if die.reading.doubt is not Doubt.MAYBE_NO_DIE], tilt


def _turned_round(view: View) -> dict[str, Any]:
    """The area is flipped with the picture, so that it stays on the same part of the table."""
    if view.area is None:
        return {"mirror": not view.mirror}
    left, top, right, bottom = view.area
    return {"mirror": not view.mirror, "area": (round(1 - right, 6), top, round(1 - left, 6), bottom)}


def _problems(dice: Sequence[SeenDie], degrees: int | None) -> Iterator[str]:
    if median(map(measures.width, dice)) < _SMALL_PIXELS:
        yield "too-small"
    elif median(map(measures.blur, dice)) > _BLURRED:  # A small die is always soft, once enlarged.
        yield "out-of-focus"
    if median(measures.highlight(die.sighting.crops[-1]) for die in dice) < _DARK_LEVEL:
        yield "too-dark"
    if any(map(measures.has_glare, dice)):
        yield "glare"
    if degrees is not None and degrees > _STEEP_DEGREES:
        yield "too-steep"
    if any(die.reading.doubt is Doubt.CUT_OFF for die in dice):
        yield "cut-off"


def _problems_without_dice(mat: Picture) -> list[str]:
    return ["too-dark", "no-dice"] if measures.highlight(mat[::4, ::4]) < _DARK_LEVEL else ["no-dice"]
