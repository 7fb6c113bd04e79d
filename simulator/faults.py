"""What rooms and cheap cameras do to a picture. A `Faults` with no names is a good webcam."""

from collections.abc import Collection, Sequence

import cv2
import numpy as np

from dicecam.picture import Array, Picture
from models.render.mats import smooth_noise
from simulator.props import Rng
from simulator.sprites import Sprite

FAULTS = (
    *("dim", "heavy noise", "flicker", "rolling bands", "exposure drift", "exposure jumps", "focus hunting"),
    *("wobble", "hand-held", "fidgeting hand", "screen", "candle", "warm light", "coloured light"),
    *("colour cycle", "10 fps", "5 fps", "repeated frames", "dropped frames", "freezes", "compression"),
    *("mirrored", "portrait"),
)
CARRIED_FOR_S = 2.5
_GRAINS = 5
Moves = Sequence[tuple[float, Array]]
"""When the camera is moved, and by what shift and turn."""


class Faults:
    def __init__(self, rng: Rng, names: Collection[str], size: tuple[int, int], hand: Sprite) -> None:
        self.names = names
        self.frames_a_second = 5 if "5 fps" in names else 10 if "10 fps" in names else 30
        self._rng, self._size, self._hand = rng, size, hand
        self._phases = rng.uniform(0, 7, (8, 3))
        sigma = 9 if "heavy noise" in names else 5 if "dim" in names else 1.5
        grains = (sigma * smooth_noise(rng, size[1] // 2, size[0] // 2, size) for _ in range(_GRAINS))
        self._grains = [cv2.cvtColor(cv2.convertScaleAbs(it + 128), cv2.COLOR_GRAY2BGR) for it in grains]
        self._film = rng.integers(20, 235, (5, 40, 3), np.uint8)

    def drops_frame(self) -> bool:
        return "dropped frames" in self.names and self._rng.random() < 0.4

    def repeats_frame(self, time_s: float) -> bool:
        is_frozen = "freezes" in self.names and time_s % 1.4 > 1
        return is_frozen or ("repeated frames" in self.names and self._rng.random() < 1 / 3)

    def spoil(self, picture: Picture, time_s: float, camera: Array) -> Picture:
        """May change `picture`."""
        self._add_distractions(picture, time_s)
        if not np.allclose(camera, np.eye(2, 3), atol=0.01):
            picture = cv2.warpAffine(picture, camera, self._size, borderMode=cv2.BORDER_REPLICATE)
        hunting = max(np.sin(np.pi * min(time_s % 2.3 / 0.8, 1)), 0) if "focus hunting" in self.names else 0
        if hunting > 0.1:
            picture = cv2.GaussianBlur(picture, (0, 0), hunting * self._size[1] / 200)
        gains = self._gains(time_s)
        if gains.size > 3:
            picture = cv2.multiply(
                picture, cv2.resize((gains * 128).astype(np.uint8), self._size), scale=1 / 128
            )
        elif (gains != 1).any():
            picture = cv2.transform(picture, np.diag(gains.ravel()))
        picture = cv2.addWeighted(picture, 1, self._grains[round(time_s * 30) % _GRAINS], 1, -128)
        if "compression" in self.names:
            jpeg = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, 30])[1]
            picture = np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR))
        if "portrait" in self.names:
            picture = cv2.rotate(picture, cv2.ROTATE_90_CLOCKWISE)
        return cv2.flip(picture, 1) if "mirrored" in self.names else picture

    def as_filmed(self, point: Array) -> Array:
        """Where `spoil` turns or mirrors a point of the camera's picture to."""
        (x, y), (width, height) = point, self._size
        x, y, width = (height - y, x, height) if "portrait" in self.names else (x, y, width)
        return np.array([width - x if "mirrored" in self.names else x, y])

    def _sway(self, index: int, time_s: float, hertz: float) -> float:
        """An irregular swing between -1 and 1."""
        return float(
            np.sin(2 * np.pi * hertz * time_s * np.array([0.57, 1, 1.81]) + self._phases[index]).mean()
        )

    def _add_distractions(self, picture: Picture, time_s: float) -> None:
        width, height = self._size
        if "screen" in self.names:
            scene = np.roll(self._film, 11 * int(time_s / 1.9), axis=1)[:, :12]
            panned = np.roll(cv2.resize(scene, (width // 3, height // 8)), int(50 * time_s), axis=1)
            picture[: height // 8, : width // 6] = panned[:, : width // 6]
        if "candle" in self.names:
            wick, radius = np.array([0.95 * width, 0.08 * height]), height // 22
            flame = wick + [radius / 4 * self._sway(axis, time_s, 3) for axis in (0, 1)]
            cv2.circle(picture, wick.astype(int).tolist(), radius, (140, 200, 230), -1, cv2.LINE_AA)
            cv2.circle(picture, flame.astype(int).tolist(), radius // 3, (240, 255, 255), -1, cv2.LINE_AA)
        if "fidgeting hand" in self.names:
            wander = [0.025 * height * self._sway(axis, time_s, 0.7) for axis in (2, 3)]
            self._hand.paste(picture, np.array([-0.28 * height, 0.95 * height]) + wander)

    def camera(self, time_s: float, bumps: Moves, carries: Moves) -> Array:
        """From the mat's pixels to the picture's."""
        pose: Array = np.zeros(3)
        for lifted_s, reach in carries:
            if 0 < time_s - lifted_s < CARRIED_FOR_S:
                pose += reach * np.sin(np.pi * (time_s - lifted_s) / CARRIED_FOR_S) ** 2
        for bumped_s, jolt in bumps:
            since_s = min(time_s - bumped_s, 1)
            pose += jolt * (1 - np.exp(-10 * since_s) * np.cos(35 * since_s) if since_s > 0 else 0)
        for name, sway, hertz in (("wobble", (2.5, 2.5, 0), 4.5), ("hand-held", (10, 10, 0.6), 0.4)):
            if name in self.names:
                pose = pose + np.multiply(
                    np.array(sway), [self._sway(4 + axis, time_s, hertz) for axis in range(3)]
                )
        matrix = cv2.getRotationMatrix2D((self._size[0] / 2, self._size[1] / 2), pose[2], 1)
        matrix[:, 2] += pose[:2]
        return matrix

    def _gains(self, time_s: float) -> Array:
        """A small map of how each channel is scaled."""
        jumped = abs(time_s // 1.5 % 2 - np.exp(-(time_s % 1.5) / 0.12))
        rows = np.linspace(0, 3, 48)[:, None, None]
        effects = {
            "dim": 0.55,
            "flicker": 1 + 0.06 * np.sin(27 * time_s),
            "rolling bands": 1 + 0.12 * np.sin(2 * np.pi * (rows - 2.1 * time_s)),
            "exposure drift": 1 + self._sway(7, time_s, 0.25) * np.array([0.2, 0.3, 0.4]),
            "exposure jumps": 1 + jumped * np.array([0.45, 0.3, 0.15]),
            "warm light": np.array([0.65, 0.9, 1.15]),
            "coloured light": np.array([[[1.2, 0.7, 0.65], [1.0, 0.6, 1.1]]]),
            "colour cycle": 0.85 + 0.3 * np.sin(0.8 * time_s + np.array([0, 2.1, 4.2])),
        }
        gains = np.ones((1, 1, 3))
        for name in self.names:
            gains = gains * effects.get(name, 1)
        return gains.clip(0, 1.99)
