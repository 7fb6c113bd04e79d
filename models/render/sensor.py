"""What a cheap camera does to light: exposure, white balance, blur, noise, sharpening and JPEG."""

import cv2
import numpy as np

from dicecam.picture import Array, Picture
from dicecam.vision.patches import resized
from models.render.mats import smooth_noise

_COLOURED_LIGHT_SHARE = 0.08


def develop(canvas: Array) -> Picture:
    return cv2.convertScaleAbs(cv2.sqrt(np.maximum(canvas, 0)), alpha=255)


def photograph(rng: np.random.Generator, canvas: Array, size: tuple[int, int], exposure: float) -> bytes:
    """A JPEG of `size` from a linear-light canvas."""
    canvas = resized(canvas, *size)
    warmth = rng.normal(0.05, 0.16) + rng.uniform(0, 0.5) * (rng.random() < 0.12)
    gains = exposure * np.exp([-warmth, rng.normal(0, 0.04), warmth * 0.7])
    if rng.random() < _COLOURED_LIGHT_SHARE:
        tint = rng.uniform(-0.65, 0.65, 3)
        gains *= np.exp(tint - tint.mean())
    unevenness = np.exp(smooth_noise(rng, 3, 3, size) * rng.uniform(0, 0.25))
    if rng.random() < 0.12:
        shadow = np.clip(smooth_noise(rng, 2, 3, size) * rng.uniform(2, 15), 0, 1)
        unevenness *= 1 - rng.uniform(0.3, 0.75) * shadow
    picture = np.sqrt(np.maximum(cv2.transform(canvas, np.diag(gains)) * cv2.merge([unevenness] * 3), 0))
    picture = cv2.GaussianBlur(
        picture, (0, 0), rng.uniform(0.3, 0.7 + min(size[0], 144) / 200 * (rng.random() < 0.4))
    )
    if rng.random() < 0.4:
        picture += (picture - cv2.GaussianBlur(picture, (0, 0), rng.uniform(0.8, 2.5))) * rng.uniform(
            0.2, 1.3
        )
    if rng.random() < 0.3:
        saturation = rng.uniform(0.7, 1.6)
        picture = cv2.transform(picture, np.eye(3) * saturation + (1 - saturation) / 3)
    if rng.random() < 0.3:
        black = rng.uniform(-0.1, 0.25) * min(exposure, 1)
        picture = (picture - black) / (1 - black * rng.uniform(1, 2))
    picture += (rng.random((size[1], size[0], 3), np.float32) - 0.5) * rng.uniform(0, 0.38) ** 2
    quality = [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(55, 98))]
    return cv2.imencode(".jpg", (picture * 255).clip(0, 255).astype(np.uint8), quality)[1].tobytes()
