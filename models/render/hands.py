"""A jointed hand and its arm, made of capsules, as layers that can be coloured and laid over a picture."""

from itertools import pairwise

import cv2
import numpy as np
from scipy.spatial.transform import Rotation

from dicecam.picture import Array
from models.render.clutter import draw_hand
from models.render.mats import smooth_noise

UNIT = 11
"""Pixels to a d6's edge."""
PALM = np.array([27, 9]) * UNIT
_SIZE = (38 * UNIT, 18 * UNIT)
_Rng = np.random.Generator
_Bone = tuple[Array, Array]
"""Its two ends, each as x, y, height and radius."""


def random_hand(rng: _Rng) -> tuple[Array, Array]:
    """It points right. Gives its shading, outline, sleeve and nails as four channels, and its fingertips."""
    roll = rng.normal(rng.choice([0, 1.3, -1.3, np.pi], p=[0.6, 0.1, 0.1, 0.2]), 0.3)
    turn = np.eye(4)
    turn[:3, :3] = Rotation.from_euler("xy", (roll, rng.normal(0.1, 0.3))).as_matrix()
    turn[1] *= rng.choice([-1, 1])
    fingers = [[(turn @ one, turn @ other) for one, other in finger] for finger in _fingers(rng)]
    wrist = turn @ (-2.8, 0, 0, rng.uniform(1.2, 1.9))
    arm = (wrist, np.array([-30, rng.normal(0, 3), 3, rng.uniform(1.8, 3)]))
    height = np.full(_SIZE[::-1], -np.inf, np.float32)
    for bone in (arm, *(bone for finger in fingers for bone in finger)):
        _raise(height, bone)
    outline = np.isfinite(height).astype(np.float32)
    sleeve = _sleeve(rng, outline)
    tips = np.array([finger[-1][1][:2] for finger in fingers]) * UNIT + PALM
    nails = np.zeros_like(outline)
    for tip in tips.astype(int).tolist() * (abs(roll) < 1 and rng.random() < 0.6):
        cv2.circle(nails, tip, UNIT // 3, 1, cv2.FILLED)
    shading = _shaded(rng, np.where(outline, height, 0) + 0.3 * sleeve * _noise(rng, 1.5), outline)
    return np.dstack([shading, outline, sleeve, nails]).astype(np.float32), tips


def flat_hand(rng: _Rng) -> tuple[Array, Array]:
    """The same for a hand with few features, as a glove has."""
    seed = rng.integers(2**32)
    dark, light = (np.full((*_SIZE[::-1], 3), level, np.float32) for level in (0, 1))
    for canvas in (dark, light):
        draw_hand(np.random.default_rng(seed), canvas, PALM, 0, UNIT)
    outline = (light == dark).all(axis=2)
    shading, sleeve = np.sqrt(dark[..., 2] / dark[..., 2].max()), _sleeve(rng, outline)
    rows = rng.choice(np.flatnonzero(outline[:, PALM[0] + 2 * UNIT]), 5)
    tips = np.array([(np.flatnonzero(outline[row])[-1], row) for row in rows])
    # The arm must reach the edge of any picture.
    layers = np.dstack([shading, outline, sleeve, 0 * sleeve]).astype(np.float32)
    layers[:, : PALM[0] - 15 * UNIT] = layers[:, [PALM[0] - 15 * UNIT]]
    return layers, tips


def _sleeve(rng: _Rng, outline: Array) -> Array:
    return np.asarray(
        outline * (np.arange(_SIZE[0]) < PALM[0] - rng.uniform(2.5, 12) * UNIT) * (rng.random() < 0.55)
    )


def _fingers(rng: _Rng) -> list[list[_Bone]]:
    """Each from the wrist, so that together they make the palm."""
    spread, curl, girth = rng.uniform(-0.03, 0.22), rng.random() ** 2 * 1.4, rng.uniform(0.42, 0.66)
    fingers = []
    for across, length in zip((-2.4, -1.5, -0.5, 0.5, 1.5), (3.4, 4.2, 4.7, 4.4, 3.5), strict=True):
        is_thumb = across < -2
        knuckle = np.array([-0.4 if is_thumb else 2.2 - 0.15 * across**2, across * 1.05, 0, 1.3 * girth])
        joints = [np.array([-2.6, across * 0.4, 0, 1.1]), knuckle]
        heading = rng.uniform(-1, 0.2) if is_thumb else across * spread + rng.normal(0, 0.04)
        bend = rng.uniform(0, 1.3) if rng.random() < 0.2 else curl * rng.uniform(0.8, 1.2)
        for count, share in enumerate((0.45, 0.3, 0.25), 1):
            down = count * bend * (0.5 if is_thumb else 0.9)
            way = np.array([np.cos(heading) * np.cos(down), np.sin(heading) * np.cos(down), -np.sin(down)])
            joints.append(np.append(joints[-1][:3] + way * length * share, girth * (1.1 - 0.08 * count)))
        fingers.append(list(pairwise(joints)))
    return fingers


def _raise(height: Array, bone: _Bone) -> None:
    ends = np.array(bone)
    corners = [(ends[:, :2] - ends[:, 3:]).min(axis=0), (ends[:, :2] + ends[:, 3:]).max(axis=0)]
    (left, top), (right, bottom) = (np.array(corners) * UNIT + PALM).clip(0, _SIZE).astype(int)
    x = (np.arange(left, right) - PALM[0]) / UNIT - ends[0, 0]
    y = (np.arange(top, bottom)[:, None] - PALM[1]) / UNIT - ends[0, 1]
    along_x, along_y, rise, widening = ends[1] - ends[0]
    share = ((x * along_x + y * along_y) / (along_x**2 + along_y**2 + 1e-6)).clip(0, 1)
    depth = (ends[0, 3] + share * widening) ** 2 - (x - share * along_x) ** 2 - (y - share * along_y) ** 2
    surface = np.where(depth > 0, ends[0, 2] + share * rise + np.sqrt(depth.clip(0)), -np.inf)
    np.maximum(height[top:bottom, left:right], surface, out=height[top:bottom, left:right])


def _shaded(rng: _Rng, height: Array, outline: Array) -> Array:
    def smoothed(units: float) -> Array:
        inside, weight = (cv2.GaussianBlur(it, (0, 0), units * UNIT) for it in (height * outline, outline))
        return np.asarray(inside / (weight + 1e-4))

    height = height.astype(np.float32)
    flesh = smoothed(rng.uniform(0.04, 0.25)) + 0.1 * rng.random() ** 2 * _noise(rng, 0.6)
    down, across = np.gradient(flesh * UNIT)
    lamp, ambient = rng.normal(0, 0.7, 2), rng.uniform(0.1, 0.8)
    facing = (1 + lamp[0] * across + lamp[1] * down) / np.sqrt((1 + across**2 + down**2) * (1 + lamp @ lamp))
    creases = np.exp(np.minimum(flesh - smoothed(0.5), 0) * rng.uniform(0, 1.5))
    light = np.sqrt((ambient + (1.2 - ambient) * facing.clip(0)) * creases)
    return np.asarray(
        light * (1 + 0.1 * rng.random() * _noise(rng, 2) + 0.08 * rng.random() * _noise(rng, 0.25))
    )


def _noise(rng: _Rng, units: float) -> Array:
    return smooth_noise(rng, int(_SIZE[1] / UNIT / units), int(_SIZE[0] / UNIT / units), _SIZE)
