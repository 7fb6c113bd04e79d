"""Things on a table that are not dice and have no simple solid: hands, miniatures, print, trays, glints."""

from collections.abc import Sequence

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


def draw_emblem(rng: _Rng, canvas: Array, centre: Array, radius: float, inks: Sequence[Array]) -> None:
    """A printed counter, badge or small picture. Only its flatness and its outline tell it from a die."""
    side = 64
    art, cover = np.zeros((side, side, 3), np.float32), np.zeros((side, side), np.float32)
    is_round = rng.random() < 0.45
    for layer in reversed(range(1 + (rng.random() < 0.5))):
        count = 24 if is_round else int(rng.integers(5, 10))
        angles = (np.arange(count) + rng.uniform(0, 0.7 * (not is_round), count)) * 2 * np.pi / count
        reach = rng.uniform(1 if is_round else 0.55, 1, count) * (22 + 4 * layer)
        middle = side / 2 + rng.normal(0, 3 * layer, 2)
        outline = [
            (middle + np.column_stack([np.cos(angles), np.sin(angles)]) * reach[:, None]).astype(np.int32)
        ]
        paint = random_colour(rng, "white" if not layer and rng.random() < 0.65 else None)
        cv2.fillPoly(art, outline, paint.tolist())
        cv2.fillPoly(cover, outline, 1)
    lines = int(rng.choice([1, 1, 2, 2, 3]))
    for line in range(lines):
        ink, height = inks[int(rng.integers(len(inks)))], int(rng.uniform(16, 26) / lines**0.8)
        width = int(np.clip(height * ink.shape[1] / ink.shape[0], 2, 26))
        top, left = (side - lines * (height + 2)) // 2 + line * (height + 2), (side - width) // 2
        area, colour = art[top : top + height, left : left + width], "black" if rng.random() < 0.6 else None
        inked = cv2.resize(ink, (width, height), interpolation=cv2.INTER_AREA)[..., None] / 255
        area += (random_colour(rng, colour) - area) * inked
    turn: Array = cv2.getRotationMatrix2D((side / 2, side / 2), rng.uniform(0, 360), radius / 22)
    turn[:, 2] -= side / 2
    to_canvas = turn * [[1], [rng.uniform(0.55, 1)]]
    to_canvas[:, 2] += centre
    layers = cv2.GaussianBlur(np.dstack([art, cover]), (0, 0), max(0.5, 9 / radius))
    seen = cv2.warpAffine(layers, to_canvas, canvas.shape[1::-1])
    canvas += seen[..., :3] - canvas * seen[..., 3:]


def draw_tray(rng: _Rng, canvas: Array, centre: Array, radius: float) -> None:
    """From far away a tray looks like a die, and its corners like parts of one."""
    sides = rng.choice([4, 4, 4, 6, 8, 30])
    angles = np.arange(sides) * 2 * np.pi / sides + rng.uniform(0, 7)
    corners = np.column_stack([np.cos(angles), np.sin(angles)]) * radius * rng.uniform(0.8, 1.1, 2)
    outline, floor, rim = [(centre + corners).astype(np.int32)], *np.zeros((2, *canvas.shape[:2]), np.uint8)
    thickness = max(2, round(radius * rng.uniform(0.04, 0.2)))
    cv2.fillPoly(floor, outline, 255)
    cv2.polylines(rim, outline, True, 255, thickness)
    lining = random_colour(rng) * rng.uniform(0.2, 1)
    np.copyto(
        canvas, lining * (1 + 0.1 * _mottle(rng, canvas, 6)), where=floor[..., None] > 0, casting="unsafe"
    )
    _draw_rounded(rng, canvas, rim, lining if rng.random() < 0.4 else random_colour(rng), thickness * 0.5)


def draw_glint(rng: _Rng, canvas: Array, centre: Array, radius: float) -> None:
    """A lamp's reflection in a glossy mat."""
    height, width = canvas.shape[:2]
    away = np.add.outer((np.arange(height) - centre[1]) ** 2, (np.arange(width) - centre[0]) ** 2) / radius**2
    ripples = np.exp(_mottle(rng, canvas, max(radius * rng.uniform(0.08, 0.4), 1.5)) * rng.uniform(0, 0.9))
    canvas += rng.uniform(0.3, 1.5) * ripples / (1 + away[..., None] ** 2)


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
