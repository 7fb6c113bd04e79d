"""Whether two top faces carry the same picture, at any turn. One example is enough to compare with."""

import itertools

import cv2
import numpy as np

from dicecam.picture import Array, Picture
from dicecam.vision.detection import Face
from dicecam.vision.patches import TURNS, foreshortening

_SIDE, _FACE_RADIUS = 40, 16
"""Of a flattened face, in pixels."""
_COMPARED = 0.7
"""Of the face's radius. Further out lie its edges, which match whatever the picture."""
_ANGLES, _RINGS = 48, 10
_SHADING_SIGMA = 2.5
_BLANK_CONTRAST = 0.02
_SHIFTS = (-2.4, -1.2, 0, 1.2, 2.4)
_AIMS = np.array(list(itertools.product((0.92, 1, 1.08), _SHIFTS, _SHIFTS)))
"""A zoom and a shift in pixels, since the poser's aim varies."""
_STRAIGHT_ON = np.array([(1.0, 0, 0)])
_FEATURES_SHARE = 0.65
_EVEN_ODDS, _TO_LOG_ODDS = 0.72, 25.0
"""These three are from a logistic regression on rendered symbol dice, paired across two rooms."""


def flattened(crop: Picture, face: Face) -> Array:
    grey = cv2.GaussianBlur(cv2.cvtColor(crop, cv2.COLOR_BGR2GRAY).astype(np.float32), (0, 0), 0.8)
    squash = foreshortening(face.lean) * face.radius / _FACE_RADIUS
    to_crop = np.column_stack([squash, face.centre - 0.5 - squash @ np.full(2, (_SIDE - 1) / 2)])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    flat = cv2.warpAffine(grey, to_crop, (_SIDE, _SIDE), flags=flags, borderMode=cv2.BORDER_REPLICATE)
    return np.asarray((flat - cv2.GaussianBlur(flat, (0, 0), _SHADING_SIGMA)) / (flat.mean() + 40))


def same_picture_log_odds(sectors: Array, ink: Array, their_sectors: Array, their_inks: Array) -> Array:
    """For each of several examples. The networks' features and plain correlation err in different ways."""
    cosines = turned_cosines(unit(sectors), unit(np.concatenate(list(their_sectors)))).max(axis=(0, 1))
    by_features = cosines.reshape(len(their_inks), -1).max(axis=1)
    likeness = _FEATURES_SHARE * by_features + (1 - _FEATURES_SHARE) * ink_correlations(ink, their_inks)
    return np.asarray(_TO_LOG_ODDS * (likeness - _EVEN_ODDS))


def unit(features: Array) -> Array:
    lengths = np.sqrt((features**2).sum(axis=tuple(range(1, features.ndim)), keepdims=True))
    return np.asarray(features / (lengths + 1e-9), np.float32)


def turned_cosines(faces: Array, others: Array) -> Array:
    """TURNS x faces x others."""
    turned = np.stack([np.roll(faces, turn, axis=1) for turn in range(TURNS)])
    return np.asarray(turned.reshape(TURNS, len(faces), -1) @ others.reshape(len(others), -1).T)


def ink_correlations(ink: Array, others: Array) -> Array:
    """At the best turn, zoom and shift. A constant is added to both, so that a blank matches a blank."""
    mine = _unrolled(ink, _AIMS).reshape(len(_AIMS), -1)
    theirs = np.concatenate([_unrolled(other, _STRAIGHT_ON) for other in others])
    turned = np.stack([np.roll(theirs, turn, axis=1) for turn in range(_ANGLES)])
    products = turned.reshape(_ANGLES, len(others), -1) @ mine.T + _BLANK_CONTRAST**2
    energies = np.outer(
        (theirs**2).sum(axis=(1, 2)) + _BLANK_CONTRAST**2, (mine**2).sum(axis=1) + _BLANK_CONTRAST**2
    )
    return np.asarray((products / np.sqrt(energies)).max(axis=(0, 2)))


def _unrolled(ink: Array, aims: Array) -> Array:
    """Aims x angles x rings, less the mean, and with each ring weighted by its area."""
    radii, angles = (np.arange(_RINGS) + 0.5) / _RINGS, np.arange(_ANGLES) * 2 * np.pi / _ANGLES
    reach = aims[:, 0, None, None] * _FACE_RADIUS * _COMPARED
    xs, ys = (
        ((_SIDE - 1) / 2 + aims[:, axis, None, None] + reach * np.outer(wave(angles), radii)).astype(
            np.float32
        )
        for axis, wave in ((1, np.cos), (2, np.sin))
    )
    rings = cv2.remap(ink, xs.reshape(-1, _RINGS), ys.reshape(-1, _RINGS), cv2.INTER_LINEAR).reshape(xs.shape)
    weights = (radii / radii.sum() / _ANGLES).astype(np.float32)
    return np.asarray((rings - (rings * weights).sum(axis=(1, 2), keepdims=True)) * np.sqrt(weights))
