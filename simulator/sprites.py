"""Things that the training renderer draws once, and that are then laid over many frames."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from dicecam.picture import Array, Picture
from models.render.scene import Camera, Lighting, Placed, render
from models.render.sensor import develop


@dataclass(frozen=True)
class Sprite:
    colour: Picture
    """What it adds to the picture."""
    through: Picture
    """How much of what lies behind is left, of 255: none under the thing, and some in its shadow."""
    anchor: tuple[float, float]

    @classmethod
    def of(
        cls, draw: Callable[[Array], Array], size: tuple[int, int], anchor: tuple[float, float]
    ) -> "Sprite":
        """Draws the thing on black and on white, in linear light. The difference is what shows through."""
        on_black, on_white = (draw(np.full((size[1], size[0], 3), level, np.float32)) for level in (0, 1))
        through = on_white - on_black
        return cls(develop(on_black), develop(through / max(float(np.percentile(through, 90)), 0.3)), anchor)

    @cached_property
    def footprint(self) -> Array:
        """Points spread over what it covers, from its anchor."""
        return np.asarray(np.argwhere(self.through[::4, ::4, 0] < 40)[:, ::-1] * 4 - self.anchor)

    def turned(self, degrees: float) -> "Sprite":
        matrix = cv2.getRotationMatrix2D(self.anchor, degrees, 1)
        height, width = self.colour.shape[:2]
        corners = np.array([[0, 0, 1], [width, 0, 1], [0, height, 1], [width, height, 1]]) @ matrix.T
        corner = np.floor(corners.min(axis=0))
        matrix[:, 2] -= corner
        size = np.ceil(corners.max(axis=0) - corner).astype(int).tolist()
        colour, through = (
            cv2.warpAffine(layer, matrix, size, borderValue=(outside,) * 3)
            for layer, outside in ((self.colour, 0), (self.through, 255))
        )
        return Sprite(colour, through, tuple(self.anchor - corner))

    def paste(self, picture: Picture, at: Array, smear: Array | None = None) -> None:
        """`smear` is how far it moves while the shutter is open."""
        corner = np.round(at - self.anchor).astype(int)
        edges = np.clip([corner, corner + self.colour.shape[1::-1]], 0, picture.shape[1::-1])
        if (edges[0] == edges[1]).any():
            return
        window, colour, through = (
            layer[top:bottom, left:right]
            for layer, origin in ((picture, 0), (self.colour, corner), (self.through, corner))
            for (left, top), (right, bottom) in [edges - origin]
        )
        if smear is not None and np.abs(smear).max() >= 2:
            across, down = (int(each) | 1 for each in np.abs(smear))
            colour, through = cv2.blur(colour, (across, down)), cv2.blur(through, (across, down))
        window[:] = cv2.add(cv2.multiply(window, through, scale=1 / 255), colour)


@dataclass(frozen=True)
class _Window(Camera):
    """A small part of a camera's picture."""

    whole_matrix: Array | None = None
    corner: tuple[float, float] = (0, 0)

    @cached_property
    def matrix(self) -> Array:
        assert self.whole_matrix is not None
        shift = np.array([[1, 0, -self.corner[0]], [0, 1, -self.corner[1]], [0, 0, 1]])
        return np.asarray(shift @ self.whole_matrix)


def solid_sprite(camera: Camera, lighting: Lighting, thing: Placed, at: Array) -> Sprite:
    """A solid that stands at this pixel, in the perspective that it has there."""
    half = round(2.1 * camera.pixels_per_unit)
    corner = tuple(np.round(at) - half)
    view = (camera.pixels_per_unit, camera.distance, camera.tilt, camera.roll)
    window = _Window(2 * half, 2 * half, *view, camera.matrix, corner)
    return Sprite.of(lambda mat: render(mat, window, lighting, [thing])[0], (2 * half,) * 2, (half, half))
