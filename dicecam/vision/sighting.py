"""A close look at each box: is it a die, which solid and colour, and where are its faces."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dicecam.picture import Array, Picture
from dicecam.vision.finding import shared_areas
from dicecam.vision.marks import MARKS, SOLIDS
from dicecam.vision.networks import Network, sigmoid, softmax
from dicecam.vision.patches import (
    CROP_SIZE,
    POSE_SIZE,
    POSE_STRIDE,
    cut_crop,
    face_frame,
    polar_patch,
    resized,
)
from dicecam.vision.votes import count_votes

_LEAST_PRESENCE = 0.3
_LEAST_FACE_SCORE = 0.25
_MOST_FACES = 10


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

    @property
    def facing(self) -> float:
        return float(np.sqrt(max(1 - self.lean @ self.lean, 0)))


@dataclass
class Sighting:
    box: Array
    crops: list[Picture]
    """One a frame."""
    presence: float
    """The probability that it is a die."""
    solids: Array
    colours: Array
    features: Array
    faces: list[Face]

    @property
    def solid(self) -> str:
        return SOLIDS[self.solids.argmax()]

    def patch(self, face: Face, frame: int = -1, zoom: float = 1.0) -> Picture:
        return polar_patch(
            self.crops[frame], face.centre, face_frame(self.solid, face.lean, face.radius * zoom)
        )


def sight_dice(poser: Network, frames: Sequence[Picture], found: Array) -> list[Sighting]:
    """The boxes of `found` that hold dice, or may."""
    crops = [[cut_crop(frame, row[:4]) for frame in frames] for row in found]
    sightings = [s for s in sight_crops(poser, crops, found) if s.presence >= _LEAST_PRESENCE]
    return _without_parts(sightings)


def sight_crops(poser: Network, crops: Sequence[list[Picture]], found: Array) -> list[Sighting]:
    if not crops:
        return []
    maps, whole, features = poser(np.stack([resized(each[-1], POSE_SIZE, POSE_SIZE) for each in crops]))
    presence = sigmoid(0.6 * whole[:, 0] + 9 * (found[:, 4] - 0.5))
    solids, colours = softmax(whole[:, 1 : 1 + len(SOLIDS)]), softmax(whole[:, 1 + len(SOLIDS) :])
    return [
        Sighting(
            found[at, :4],
            crops[at],
            float(presence[at]),
            solids[at],
            colours[at],
            features[at],
            _faces(maps[at]),
        )
        for at in range(len(crops))
    ]


def read_faces(reader: Network, wanted: Sequence[tuple[Sighting, Face]]) -> None:
    """Fills in each face's marks, pooling the frames."""
    if not wanted:
        return
    patches = [die.patch(face, frame) for die, face in wanted for frame in range(len(die.crops))]
    logits = reader(np.stack(patches))[0]
    marks = softmax(logits.reshape(len(patches), -1)).reshape(logits.shape).sum(axis=1)
    pooled = softmax(np.log(marks + 1e-9).reshape(len(wanted), -1, len(MARKS)).mean(axis=1))
    for (_, face), probabilities in zip(wanted, pooled, strict=True):
        face.marks = probabilities


def _faces(cells: Array) -> list[Face]:
    stride = POSE_STRIDE * CROP_SIZE // POSE_SIZE
    votes = count_votes(cells, stride, _LEAST_FACE_SCORE, reach=0.6)[:_MOST_FACES]
    return [Face(row[1:3], float(np.exp(row[3]) * stride), row[4:6], row[0], row[6]) for row in votes]


def _without_parts(sightings: list[Sighting]) -> list[Sighting]:
    """Drops a face taken for a small die, and a huddle of dice taken for a large one."""
    if len(sightings) < 2:
        return sightings
    shared = shared_areas(np.array([die.box for die in sightings]))
    areas = shared.diagonal()
    nested = shared > 0.75 * np.minimum(areas, areas[:, None])
    standing = np.array([die.presence for die in sightings]) + 0.02 * np.log(areas)
    kept: list[int] = []
    for index in np.argsort(-standing):
        if not nested[index, kept].any():
            kept.append(index)
    return [sightings[index] for index in sorted(kept)]
