"""A close look at each box: is it a die, which solid and colour, and where are its faces."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from dicecam.dice import COLOURS
from dicecam.picture import Array, Picture
from dicecam.vision.marks import COLOUR_LOGITS, IS_DIE, IS_STACKED, MARKS, OTHER, SOLID_LOGITS, SOLIDS
from dicecam.vision.networks import Network, chance, softmax
from dicecam.vision.patches import (
    ANGLES,
    CROP_SIZE,
    POSE_SIZE,
    POSE_STRIDE,
    TURNS,
    bands_of,
    polar_patch,
    resized,
)
from dicecam.vision.votes import count_votes

_LEAST_FACE_SCORE = 0.25
_MOST_FACES = 10
_CLEAR_SOLID = 0.995
_COLOUR_ODDS = np.where(np.array(COLOURS) == "purple", 0.5, 1)
"""The photographed purple dice often look blue, which has taught the poser to call plain blue ones purple."""
_MIDDLE = np.hypot(*np.mgrid[-16:16, -16:16] + 0.5) < 9
"""Of a small crop. Ink is the lesser part of it."""

CUTS = np.array(
    [(1, 0, 0), (0.92, 0.04, 0.04), (1.08, -0.04, -0.04), (0.95, -0.05, 0.05), (1.05, 0.05, -0.05)]
)
"""Ways to cut out a face, since the poser's aim varies: a zoom, and a shift in radii."""


@dataclass
class Face:
    centre: Array
    radius: float
    """Both in pixels of the crop."""
    lean: Array
    """The x and y of its unit normal, as seen along the line of sight."""
    score: float
    top_logit: float
    """How much it looks like the top, from the crop alone."""
    marks: Array | None = None
    """The probability of each of MARKS, once it has been read."""
    band: str = "face"
    """Where the mark was found: see patches.bands_of."""

    @property
    def facing(self) -> float:
        return float(np.sqrt(max(1 - self.lean @ self.lean, 0)))

    def cut(self, index: int) -> tuple[Array, Array, float]:
        """Its centre, lean and radius, for one of the ways to cut it out."""
        zoom, shift = CUTS[index, 0], CUTS[index, 1:]
        return self.centre + shift * self.radius, self.lean, self.radius * zoom

    def patch(self, crop: Picture, band: str, cut: int) -> Picture:
        patch = polar_patch(crop, *self.cut(cut), band)
        # Every other cut lies between the reader's turns.
        return np.roll(patch, ANGLES // TURNS // 2, axis=0) if cut % 2 else patch


@dataclass
class Detection:
    box: Array
    crops: list[Picture]
    """One a frame."""
    finder_score: float
    poser_logit: float
    pile_logit: float
    """How much it looks as if it lay on another die, or under one."""
    solids: Array
    colours: Array
    faces: list[Face]
    die_logit: float = 0.0
    """The log odds that it is a die. `detect_dice` fills in this and the rest."""
    crowding: float = 0.0
    """The share of its box that another die's box covers."""
    normal_error: float = 0.09
    """How far its faces' normals are likely to be off, in radians."""
    light: Array | float = 0.0
    """The logarithm of the whole picture's usual blue, green and red."""

    @cached_property
    def tint(self) -> Array:
        """The logarithm of its body's colour, in a way that a change of lamp or exposure leaves alone."""
        middle = resized(self.crops[-1], 32, 32)[_MIDDLE]
        return np.asarray(np.log(np.median(middle, axis=0) + 12) - self.light)

    @cached_property
    def size(self) -> float:
        """Pixels across."""
        return float(max(self.box[2:] - self.box[:2]))

    @property
    def likeliest_top(self) -> Face:
        return max(self.faces, key=lambda face: face.top_logit)

    @property
    def presence(self) -> float:
        return chance(self.die_logit)

    @property
    def solid(self) -> str:
        return SOLIDS[self.solids.argmax()]


def examine_crops(poser: Network, crops: Sequence[list[Picture]], found: Array) -> list[Detection]:
    if not crops:
        return []
    small = np.stack([resized(each[-1], POSE_SIZE, POSE_SIZE) for each in crops])
    maps, whole = poser(small)
    unclear = (softmax(whole[:, SOLID_LOGITS]).max(axis=1) < _CLEAR_SOLID) & (whole[:, IS_DIE] > -1)
    if unclear.any():
        maps[unclear], whole[unclear] = _with_mirror_images(
            poser, small[unclear], maps[unclear], whole[unclear]
        )
    scores = found[:, 4].tolist(), whole[:, IS_DIE].tolist(), whole[:, IS_STACKED].tolist()
    solids, colours = softmax(whole[:, SOLID_LOGITS]), colour_chances(whole)
    columns = (found[:, :4], crops, *scores, solids, colours, [_faces(cells) for cells in maps])
    return [Detection(*row) for row in zip(*columns, strict=True)]


def colour_chances(whole: Array) -> Array:
    """From the poser's answers about whole dice."""
    return softmax(whole[:, COLOUR_LOGITS] + np.log(_COLOUR_ODDS))


def read_faces(reader: Network, wanted: Sequence[tuple[Detection, Face]], cuts: int = 1) -> None:
    """Fills in each face's marks, pooling so many cuts of it, which are taken from the frames in turn."""
    if not wanted:
        return
    bands = [(die.crops, face, band) for die, face in wanted for band in bands_of(die.solid)]
    patches = [
        face.patch(crops[-1 - cut % len(crops)], band, cut)
        for crops, face, band in bands
        for cut in range(cuts)
    ]
    logits = reader(np.stack(patches))[0]
    marks = softmax(logits.reshape(len(patches), -1)).reshape(logits.shape).sum(axis=1)
    pooled = softmax(np.log(marks + 1e-9).reshape(len(bands), cuts, len(MARKS)).mean(axis=1))
    least_readable_first = np.argsort(-pooled[:, OTHER])
    for index in least_readable_first:
        _, face, band = bands[index]
        face.marks, face.band = pooled[index], band


def _with_mirror_images(poser: Network, crops: Array, maps: Array, whole: Array) -> tuple[Array, Array]:
    """The poser's answers, averaged with those for the crops flipped across, down and both ways."""
    for across, down in ((-1, 1), (1, -1), (-1, -1)):
        flipped_maps, flipped_whole = poser(np.ascontiguousarray(crops[:, ::down, ::across]))
        signs = np.array([1, across, down, 1, across, down, 1], np.float32)[:, None, None]
        maps, whole = maps + flipped_maps[:, :, ::down, ::across] * signs, whole + flipped_whole
    return maps / 4, whole / 4


def _faces(cells: Array) -> list[Face]:
    stride = POSE_STRIDE * CROP_SIZE // POSE_SIZE
    votes = count_votes(cells, stride, _LEAST_FACE_SCORE, reach=0.6)[:_MOST_FACES]
    return [Face(row[1:3], float(np.exp(row[3]) * stride), row[4:6], row[0], row[6]) for row in votes]
