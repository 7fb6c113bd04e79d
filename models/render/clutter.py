"""Things on a table that are not dice and have no simple solid: hands, miniatures, pens, cables."""

import cv2
import numpy as np

from dicecam.picture import Array
from models.render.materials import linear, random_colour
from models.render.mats import smooth_noise

_Rng = np.random.Generator


def draw_hand(rng: _Rng, canvas: Array, palm: Array, heading: float, unit: float) -> None:
    """`unit` is a d6's edge in pixels; the fingers point along `heading`."""
    mask = np.zeros(canvas.shape[:2], np.uint8)
    forward = np.array([np.cos(heading), np.sin(heading)])
    sideways = forward[::-1] * (-1, 1)
    _stroke(mask, palm - forward * 20 * unit, palm, 3.6 * unit)
    _stroke(mask, palm - forward * unit, palm + forward * 0.5 * unit, 4.6 * unit)
    spread, curl = rng.uniform(0.02, 0.25), rng.uniform(0.35, 1)
    for finger in (-2.6, -1.5, -0.5, 0.5, 1.5):
        knuckle = palm + (forward * (2.6 - 0.4 * finger**2) + sideways * finger * 1.1) * unit
        tip = knuckle + (forward + sideways * finger * spread) * rng.uniform(3.4, 4.6) * curl * unit
        _stroke(mask, knuckle, tip, 1.03 * unit)
    skin = linear(rng.uniform(8, 28), rng.uniform(0.22, 0.6), rng.uniform(0.35, 0.95))
    _draw_rounded(rng, canvas, mask, skin * (1 + 0.06 * _mottle(rng, canvas, unit * 0.4)), unit * 0.55)


def draw_oddment(rng: _Rng, canvas: Array, centre: Array, unit: float) -> None:
    """A miniature on its base, or something long and thin."""
    mask = np.zeros(canvas.shape[:2], np.uint8)
    if rng.random() < 0.35:
        reach = rng.normal(0, 3 * unit, 2)
        _stroke(mask, centre - reach, centre + reach, unit * rng.uniform(0.15, 0.7))
    else:
        if rng.random() < 0.6:
            _stroke(mask, centre, centre, unit * rng.uniform(0.7, 1.7))
        for _ in range(rng.integers(2, 8)):
            ends = centre + rng.normal(0, 0.42 * unit, (2, 2))
            _stroke(mask, ends[0], ends[1], unit * rng.uniform(0.08, 0.55))
    first, second = random_colour(rng), random_colour(rng)
    mix = np.clip(_mottle(rng, canvas, unit * rng.uniform(0.12, 0.6)) * 2, 0, 1) * (rng.random() < 0.7)
    _draw_rounded(rng, canvas, mask, first + (second - first) * mix, unit * rng.uniform(0.1, 0.5))


def _stroke(mask: Array, start: Array, end: Array, width: float) -> None:
    cv2.line(mask, start.astype(int).tolist(), end.astype(int).tolist(), 255, max(1, round(width)))


def _mottle(rng: _Rng, canvas: Array, cell: float) -> Array:
    height, width = canvas.shape[:2]
    return smooth_noise(rng, int(height / cell) + 2, int(width / cell) + 2, (width, height))[..., None]


def _draw_rounded(rng: _Rng, canvas: Array, mask: Array, colour: Array, bulge: float) -> None:
    """Shades a flat shape as if it were inflated, and drops its shadow."""
    rise = np.minimum(cv2.distanceTransform(mask, cv2.DIST_L2, 3) / bulge, 1)
    relief = cv2.GaussianBlur(np.sqrt(rise * (2 - rise)), (0, 0), 1)
    lamp = rng.normal(0, 0.3, 2) * bulge
    down, across = np.gradient(relief)
    brightness = np.clip(0.35 + 0.6 * relief + lamp[0] * across + lamp[1] * down, 0.05, 1.6)
    cover = mask.astype(np.float32) / 255
    shadow = cv2.warpAffine(cover, np.array([[1, 0, lamp[0] * 3], [0, 1, lamp[1] * 3]]), cover.shape[::-1])
    canvas *= 1 - 0.5 * cv2.blur(shadow, (int(bulge) + 2, int(bulge) + 2))[..., None]
    np.copyto(canvas, colour * brightness[..., None], where=mask[..., None] > 0, casting="unsafe")
