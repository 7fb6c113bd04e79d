"""What is around the dice in a random picture: the mat, what lies on it, and the light."""

from collections.abc import Sequence

import cv2
import numpy as np

from dicecam.picture import Array
from models.render.clutter import draw_emblem, draw_glint, draw_hand, draw_oddment, draw_tray
from models.render.glyphs import Font, glyph, logos, pick_font
from models.render.materials import random_colour
from models.render.mats import MAT_SIZE, random_mat
from models.render.scene import Camera, Lighting


class Surroundings:
    def __init__(self, rng: np.random.Generator, fonts: Sequence[Sequence[Font]], mat_count: int) -> None:
        self.rng = rng
        self._mats = [random_mat(rng, fonts) for _ in range(mat_count)]
        self._fonts = fonts

    def print_emblem(self, canvas: Array, centre: Array, radius: float) -> None:
        rng, font = self.rng, pick_font(self.rng, self._fonts)
        texts = [*map(str, rng.integers(0, 21, 3)), "".join(rng.choice(list("AEKMRT?:123+"), 3))]
        inks = [glyph(font, text) for text in texts] + [logos()[rng.integers(len(logos()))]]
        draw_emblem(rng, canvas, centre, radius, inks)

    def hand_reaching(self, canvas: Array, target: Array, unit: float, reach: float) -> None:
        heading = self.rng.uniform(0, 7)
        draw_hand(
            self.rng,
            canvas,
            target - np.array([np.cos(heading), np.sin(heading)]) * reach * unit,
            heading,
            unit,
        )

    def mat(self, camera: Camera) -> Array:
        rng = self.rng
        texels_per_unit = np.exp(rng.uniform(-1.1, 0.6)) * min(camera.pixels_per_unit, 70)
        to_mat = cv2.getRotationMatrix2D((0, 0), rng.uniform(0, 360), texels_per_unit)
        to_mat[:, 1] *= -1  # A texture's rows run down, and the mat's y runs up.
        to_mat[:, 2] = rng.uniform(0.2, 0.8, 2) * MAT_SIZE
        matrix = np.vstack([to_mat, (0, 0, 1)]) @ np.linalg.inv(camera.mat_to_picture)

        def any_mat() -> Array:
            mat, flags = self._mats[rng.integers(len(self._mats))], cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
            return cv2.warpPerspective(
                mat, matrix, (camera.width, camera.height), None, flags, cv2.BORDER_WRAP
            )

        seen = any_mat()
        if rng.random() < 0.2:  # The edge of a mat, a tray or a sheet of paper.
            (x, y), (width, height) = (rng.uniform((0, 0.5), (1, 2), (2, 2)).T * camera.width).tolist()
            corners = cv2.boxPoints(((x, y), (width, height), rng.uniform(0, 90)))
            inside = cv2.fillConvexPoly(np.zeros(seen.shape[:2], np.uint8), corners.astype(np.int32), 1)
            seen = cv2.copyTo(any_mat(), inside, seen)
        mat = np.square(cv2.transform(seen.astype(np.float32), np.diag(rng.uniform(0.85, 1.05, 3) / 255)))
        if rng.random() < 0.05:
            radius = camera.pixels_per_unit * rng.uniform(0.3, 1.5)
            draw_glint(rng, mat, rng.uniform(0, mat.shape[1::-1]), radius)
        return mat

    def lighting(self, camera: Camera) -> Lighting:
        rng = self.rng
        directions = np.column_stack([rng.normal(0, 0.7, (2, 2)), np.ones(2)])
        if rng.random() < 0.22:  # Where the top faces mirror it: glare is the commonest cause of misreading.
            directions[0] = camera.eye * (-1, -1, 1) / camera.distance + rng.normal(0, 0.1, 3)
        elif rng.random() < 0.15:  # A flash, or a ring light.
            directions[0] = camera.eye / camera.distance + rng.normal(0, 0.08, 3)
        directions[:, 2] = directions[:, 2].clip(0.3)
        directions /= np.linalg.norm(directions, axis=1, keepdims=True)
        ambient, key_share = rng.uniform(0.15, 0.85), rng.uniform(0.5, 1)
        strengths = (1.1 - ambient) * np.array([key_share, 1 - key_share]) / np.sqrt(directions[:, 2])
        sizes = rng.uniform(0.07, 0.45, 2)
        glares = rng.uniform(0.1, 1, 2) * strengths * 0.25 / sizes
        return Lighting(
            np.column_stack([directions, strengths, sizes, glares]), ambient, rng.uniform(0.02, 0.3)
        )

    def exposure(self) -> float:
        spread = 0.9 if self.rng.random() < 0.25 else 0.3
        return float(np.exp(np.clip(self.rng.normal(-0.2, spread), -2.3, 1.3)))

    def _lay_board(self, canvas: Array, centre: Array, radius: float) -> None:
        """A whole board, card or book from afar: a patterned polygon with a rim, much as a die is."""
        rng, sides = self.rng, self.rng.choice([4, 4, 5, 6, 6, 8])
        angles = np.arange(sides) * 2 * np.pi / sides + rng.uniform(0, 7)
        corners = np.column_stack([np.cos(angles), np.sin(angles)]) * radius * rng.uniform(0.65, 1.1, 2)
        shrunk = cv2.resize(self._mats[rng.integers(len(self._mats))], None, None, 0.25, 0.25, cv2.INTER_AREA)
        art = np.square(cv2.resize(shrunk, canvas.shape[1::-1]).astype(np.float32) / 255)
        for share, paint in ((1, random_colour(rng)), (rng.uniform(0.7, 1), art)):
            outline = [(centre + corners * share).astype(np.int32)]
            inside = cv2.fillPoly(np.zeros(canvas.shape[:2], np.uint8), outline, 1)
            np.copyto(canvas, paint, where=inside[..., None] > 0, casting="unsafe")

    def cluttered_mat(self, camera: Camera) -> Array:
        rng, mat, unit = self.rng, self.mat(camera), camera.pixels_per_unit
        size = np.array(mat.shape[1::-1])
        if rng.random() < (0.4 if unit < 12 else 0.06):
            draw_tray(rng, mat, size * rng.uniform(0.3, 0.7, 2), unit * rng.uniform(3, 8))
        elif rng.random() < 0.1:
            self._lay_board(mat, size * rng.uniform(0.25, 0.75, 2), min(size) * rng.uniform(0.1, 0.45))
        for _ in range(rng.integers(1, 6) * (rng.random() < 0.15)):
            self.print_emblem(mat, rng.uniform(0, size), unit * rng.uniform(0.45, 1.1))
        for _ in range(rng.poisson(0.4)):
            draw_oddment(rng, mat, rng.uniform(0, size), unit)
        if rng.random() < 0.12:
            self.hand_reaching(mat, rng.uniform(0, size), unit, 4)
        return mat
