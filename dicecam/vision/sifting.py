"""Sifts the finder's boxes down to the dice. Each of the three networks has a say."""

from collections.abc import Sequence

import numpy as np

from dicecam.picture import Picture
from dicecam.vision.finding import find_boxes, shared_areas
from dicecam.vision.marks import OTHER
from dicecam.vision.networks import Networks
from dicecam.vision.patches import cut_crop
from dicecam.vision.sighting import Sighting, read_faces, sight_crops

_LEGIBILITY_WEIGHT, _ILLEGIBLE_PENALTY = 2.0, 1.2
_LEAST_LOGIT = 0.0
_EVIDENT_LOGIT = 4.0
_ODD_SIZE_PENALTY = (np.log([1.5, 2.2]), (0, 2.5))
_NESTED = 0.7
_MOST_OF_PICTURE = 0.6


def sight_dice(networks: Networks, frames: Sequence[Picture]) -> list[Sighting]:
    """What is, or may be, a die in the last of `frames`."""
    found = find_boxes(networks.finder, frames[-1])
    sightings = sight_crops(
        networks.poser, [[cut_crop(frame, row[:4]) for frame in frames] for row in found], found
    )
    hopeless = _LEAST_LOGIT + _ILLEGIBLE_PENALTY - _LEGIBILITY_WEIGHT
    hopeful = [die for die in sightings if die.faces and die.die_logit > hopeless]
    likeliest_tops = [(die, max(die.faces, key=lambda face: face.top_logit)) for die in hopeful]
    read_faces(networks.reader, likeliest_tops)
    for die, face in likeliest_tops:
        assert face.marks is not None
        legibility = float(face.marks[:OTHER].max())
        die.die_logit += _LEGIBILITY_WEIGHT * legibility - _ILLEGIBLE_PENALTY
    _doubt_odd_sizes(hopeful)
    return _without_parts([die for die in hopeful if die.die_logit > _LEAST_LOGIT], frames[-1])


def _doubt_odd_sizes(sightings: list[Sighting]) -> None:
    """Dice on one mat are much alike in size."""
    log_sizes = np.log([max(die.box[2:] - die.box[:2]) for die in sightings])
    evident = [die.die_logit > _EVIDENT_LOGIT for die in sightings]
    if sum(evident) >= 2:
        oddness = np.abs(log_sizes - np.median(log_sizes[evident]))
        for die, penalty in zip(sightings, np.interp(oddness, *_ODD_SIZE_PENALTY), strict=True):
            die.die_logit -= penalty


def _without_parts(sightings: list[Sighting], picture: Picture) -> list[Sighting]:
    """Drops a face taken for a small die, and a huddle of dice taken for a large one."""
    if len(sightings) < 2:
        return sightings
    shared = shared_areas(np.array([die.box for die in sightings]))
    areas = shared.diagonal()
    # A square tray with one die in it looks much like a huge d6 showing 1, so the die gets to go first.
    fills_picture = areas > (_MOST_OF_PICTURE * min(picture.shape[:2])) ** 2
    kept: list[int] = []
    for index in np.argsort(3 * fills_picture - [die.die_logit for die in sightings]).tolist():
        if (shared[index, kept] / np.minimum(areas[index], areas[kept])).sum() < _NESTED:
            kept.append(index)
    return [sightings[index] for index in kept]
