"""Whether two dice are painted alike."""

from collections.abc import Sequence
from typing import Annotated, Self

import numpy as np
from pydantic import BaseModel, Field, FiniteFloat

from dicecam.dice import COLOURS
from dicecam.picture import Array
from dicecam.vision.detection import Detection

SAME_PAINT = 1.25
"""On renders, nine in ten pairs of throws of one die are nearer, and one in a hundred pairs of colours."""
_HUE_STEP, _BRIGHTNESS_STEP, _NAME_STEP = 0.2, 0.45, 0.5

ForEachColour = Annotated[list[FiniteFloat], Field(min_length=len(COLOURS), max_length=len(COLOURS))]
_BlueGreenRed = tuple[FiniteFloat, FiniteFloat, FiniteFloat]


class Colouring(BaseModel):
    """As in `Detection`."""

    tint: _BlueGreenRed
    light: _BlueGreenRed | None = None
    colours: ForEachColour

    @classmethod
    def of(cls, die: Detection) -> Self:
        light = np.broadcast_to(die.light, 3)
        return cls(tint=die.tint.tolist(), light=light.tolist(), colours=die.colours.tolist())


class Palette:
    """Many colourings, to compare one with."""

    def __init__(self, colourings: Sequence[Colouring]) -> None:
        self._tints = np.array([each.tint for each in colourings]).reshape(-1, 3)
        self._lights = np.array([each.light or (np.nan,) * 3 for each in colourings]).reshape(-1, 3)
        self._roots = np.sqrt(np.array([each.colours for each in colourings]).clip(0)).reshape(
            -1, len(COLOURS)
        )

    def distances(self, die: Colouring) -> Array:
        """Another lamp leaves a die alike beside its mat, and another mat leaves it alike as filmed."""
        beside_the_mat = die.tint - self._tints
        as_filmed = beside_the_mat + np.array(die.light or np.nan) - self._lights
        by_name = (1 - self._roots @ np.sqrt(die.colours)) / _NAME_STEP
        return np.asarray(np.fmin(_steps(beside_the_mat), _steps(as_filmed)) + by_name)


def _steps(apart: Array) -> Array:
    brightness = apart.mean(axis=1)
    hue = np.linalg.norm(apart - brightness[:, None], axis=1)
    return np.asarray(np.hypot(hue / _HUE_STEP, brightness / _BRIGHTNESS_STEP))
