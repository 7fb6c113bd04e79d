"""Draws chosen dice at chosen places on a plain mat, for making test videos. Needs no system fonts."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from dicecam.picture import Picture
from dicecam.vision.kinds import KINDS
from models.render.clutter import draw_hand
from models.render.markings import Lettering, Markings, plain_markings
from models.render.materials import Material, linear, typical_colour
from models.render.mats import smooth_noise
from models.render.scene import Camera, Lighting, Placed, place, render, stack
from models.render.sensor import develop
from models.render.solids import solid

_LIGHTING = Lighting(np.array([[0.45, 0.45, 0.77, 0.55, 0.2, 0.3]]), ambient=0.55)


@dataclass(frozen=True)
class StagedDie:
    kind: str
    """A shape ("d4" to "d20", "d100"), "pips", "fate", or a Go First numbering ("A" to "D")."""
    value: int
    colour: str
    x: float
    y: float
    """In pixels."""
    turn: float = 0.0
    lean: float = 0.0
    """Both in degrees; a lean cocks the die."""
    on: "StagedDie | None" = None
    """The die that it lies on, if not the mat."""


class Stage:
    def __init__(self, width: int = 640, height: int = 360, die_pixels: float = 72, tilt: float = 8) -> None:
        unit = die_pixels / 1.35
        self._camera = Camera(width, height, unit, 1.4 * width / unit, np.radians(tilt))
        felt = 1 + 0.05 * smooth_noise(np.random.default_rng(0), 9, 16, (width, height))
        self._mat = np.multiply.outer(felt, linear(150, 0.3, 0.48)).astype(np.float32)

    def picture(
        self, dice: Sequence[StagedDie], hand: tuple[float, float] | None = None, holding: bool = False
    ) -> Picture:
        """`hand` is where a palm is, reaching in from the left: over the dice, or under them if `holding`."""
        mat = self._mat.copy()
        if hand and holding:
            self._draw_hand(mat, hand)
        canvas, _ = render(mat, self._camera, _LIGHTING, [self._placed(die) for die in dice])
        if hand and not holding:
            self._draw_hand(canvas, hand)
        return develop(canvas)

    def _draw_hand(self, canvas: Picture, palm: tuple[float, float]) -> None:
        draw_hand(np.random.default_rng(1), canvas, np.array(palm), 0, self._camera.pixels_per_unit * 0.8)

    def _placed(self, die: StagedDie) -> Placed:
        markings = _markings(die.kind)
        body = typical_colour(die.colour)
        ink = typical_colour("black" if die.colour in ("white", "yellow", "pink", "orange") else "white")
        top = list(KINDS[die.kind].values.values()).index(die.value)
        material, at = Material(body, body, ink, edge_radius=0.025), self._camera.on_mat(die.x, die.y)
        placed = place(markings, material, top, at, np.radians(die.turn), np.radians(die.lean))
        if die.on:
            stack(placed, self._placed(die.on))
        return placed


@cache
def _markings(kind: str) -> Markings:
    lettering = Lettering(None, 1.0 if kind == "d4" else 1.15, np.pi / 4 * (kind == "d6"), six_mark="line")
    return plain_markings(solid(KINDS[kind].solid), KINDS[kind].marks, lettering, np.random.default_rng(2))
