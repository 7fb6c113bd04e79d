"""Rendered dice that a simulated owner can throw, or turn to a chosen face, under one camera and lamp."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dicecam.capture.pictures import decode_picture
from dicecam.picture import Picture
from dicecam.vision.kinds import KINDS
from dicecam.vision.labels import Label
from models.render.glyphs import font_families, pick_font
from models.render.markings import Markings, random_markings
from models.render.materials import Material, random_colour_name, random_material
from models.render.scene import Camera, place, render
from models.render.sensor import photograph
from models.render.solids import solid
from models.render.surroundings import Surroundings

SEVEN = ("d4", "d6", "d8", "d10", "d100", "d12", "d20")
_PIXELS_A_UNIT, _SPACING = 62, 2.1
_MOST_LOGOS = 2


@dataclass(frozen=True)
class SimulatedDie:
    shape: str
    colour: str
    markings: Markings
    material: Material
    faces: tuple[str, ...]
    """In the order of its marks, and as a set's description writes them."""


def ornate_set(rng: np.random.Generator) -> list[SimulatedDie]:
    """Seven matching dice with scrollwork, a frame, a few logos, and a typeface held out of training."""
    colour, font = random_colour_name(rng), pick_font(rng, font_families(held_out=True))
    look, dice = random_material(rng, colour, "d8", solid("d8").radius, False), []
    for shape in SEVEN:
        body, values = solid(KINDS[shape].solid), KINDS[shape].values
        while True:
            markings = random_markings(rng, body, shape, font)
            hidden = [value for mark, value in values.items() if mark not in markings.marks]
            if shape == "d4" or (markings.ornate and len(hidden) <= _MOST_LOGOS):
                break
        faces = (
            str(values[mark]) if mark in values else f"logo {'ab'[len(hidden) - 1]}={hidden.pop()}"
            for mark in markings.marks
        )
        material = look._replace(corner_radius=body.radius, edge_radius=0.02)
        dice.append(SimulatedDie(shape, colour, markings, material, tuple(faces)))
    return dice


class Room:
    """A mat, a lamp and a camera. Exposure, white balance, blur and noise differ from picture to picture."""

    def __init__(self, rng: np.random.Generator, columns: int = 4, rows: int = 2) -> None:
        self._rng, self._columns, self._rows = rng, columns, rows
        width, height = (round((count + 0.4) * _SPACING * _PIXELS_A_UNIT) for count in (columns, rows))
        self._camera = Camera(width, height, _PIXELS_A_UNIT, 18, np.radians(rng.uniform(0, 28)))
        around = Surroundings(rng, font_families(held_out=True), 1)
        self._mat, self._lighting = around.mat(self._camera), around.lighting(self._camera)

    def picture(self, dice: Sequence[SimulatedDie], tops: Sequence[int]) -> tuple[Picture, list[Label]]:
        """The dice at any angle and in any order, and the box of each. `tops` index their faces."""
        rng, camera, placed = self._rng, self._camera, []
        for die, top, cell in zip(dice, tops, rng.permutation(self._columns * self._rows), strict=False):
            row, column = divmod(int(cell), self._columns)
            x, y = (np.array([column, row]) + 0.7 + rng.uniform(-0.1, 0.1, 2)) * _SPACING * _PIXELS_A_UNIT
            placed.append(place(die.markings, die.material, top, camera.on_mat(x, y + 8), rng.uniform(0, 7)))
        canvas, boxes = render(self._mat, camera, self._lighting, placed)
        jpeg = photograph(rng, canvas, (camera.width, camera.height), float(np.exp(rng.normal(-0.1, 0.15))))
        return decode_picture(jpeg, "a render"), [Label(box=box.tolist()) for box in boxes]
